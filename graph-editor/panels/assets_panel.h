#pragma once

#include <future>
#include <optional>
#include <string>

#include "graph-editor/assets/portrait.h"
#include "graph-editor/assets/stockroom.h"
#include "graph-editor/canvas/canvas_view.h"

namespace toco::editor {

class Textures;

/// The project's images, fonts, sounds and models, with a look at the chosen one.
class AssetsPanel {
 public:
  /// `wake` is as for `Runner`.
  AssetsPanel(Workspace& workspace, CanvasView& canvas, Textures& textures, std::function<void()> wake);

  /// Its card appears on the canvas once it is imported.
  void import(const std::filesystem::path& file) { stockroom_.import(file); }

  void draw();
  void draw_tools();
  /// How many of the program's assets cannot be used, unless all can.
  [[nodiscard]] std::string badge() const;
  /// Call it in every frame, after the canvas is drawn.
  void end_frame();

 private:
  using Entry = Stockroom::Entry;

  void draw_row(const Entry& entry);
  void draw_details(const Entry& entry);
  void follow_choice(const Entry& entry);

  Workspace* workspace_;
  CanvasView* canvas_;
  Textures* textures_;
  Stockroom stockroom_;
  std::string filter_;
  std::string chosen_;
  std::vector<std::string> to_add_;
  std::optional<std::pair<Entry, std::uint64_t>> portrayed_;  ///< With the version of its source.
  Portrait portrait_;
  std::future<Portrait> coming_;
};

}  // namespace toco::editor
