// What the views of one open project share. They draw from it and make requests of it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "graph-editor/document/document.h"
#include "graph-editor/live/runner.h"
#include "graph-editor/model/scene.h"

namespace toco::editor {

/// Something that the user can do. The menus, the keys, the command palette and the sheet of keys read these.
struct Action {
  std::string menu;   ///< `File`, `Edit`, `Node`, `View`, `Game`, `Debug` or `Help`.
  std::string title;  ///< `Group into a function`.
  /// Such as `Ctrl+G`, `Shift+A`, `Delete` or `F2`. They do nothing while text is typed or a popup is open.
  /// While the game has the keyboard, only F keys and those with Ctrl do.
  std::vector<std::string> keys;
  std::function<void()> run;      ///< Empty for a gesture, which only the sheet lists: `Ctrl+right drag`.
  std::function<bool()> enabled;  ///< Empty if it always is.
};

class Workspace {
 public:
  /// @throws Error if the file cannot be opened.
  Workspace(const std::filesystem::path& file, std::function<void()> wake);

  [[nodiscard]] const Revision& revision() const;
  /// May be of an earlier revision, or null. It and `status` stay the same for a frame.
  [[nodiscard]] const Analysis* analysis() const;
  [[nodiscard]] const RunStatus& status() const;
  Document& document();
  Runner& runner();

  /// The canvas on view. If an edit removes it, the nearest one around it takes its place.
  [[nodiscard]] CanvasRef canvas() const;
  /// The canvases that were entered to get here, and then this one.
  [[nodiscard]] const std::vector<CanvasRef>& trail() const;
  /// These take effect between frames. `through` is the call that was entered, if any.
  void enter(CanvasRef canvas, std::optional<StableId> through = {});
  void leave();
  /// Goes to a node's canvas and selects its card, which the canvas then brings into view.
  void reveal(NodeRef node);
  std::optional<StableId> take_revealed();

  /// Of the canvas on view. It is rebuilt between frames, which `scene_version` counts. A drag may `shift`
  /// it.
  Scene& scene();
  [[nodiscard]] std::uint64_t scene_version() const;

  /// Cards of this canvas; the inspector shows the last.
  std::vector<StableId> selection;

  using Done = std::function<void(const Outcome&)>;
  /// Makes a change on this canvas after the frame. Cards that only the layout has placed are fixed where
  /// they are, in the same step. What it makes is selected. A refusal is shown at the pointer, with its
  /// offers.
  void request(std::string title, std::vector<Command> commands, Done done = {});
  /// The same, if it passes `vet`.
  void request_vetted(std::string title, std::vector<Command> commands, Done done = {});

  /// Shows a passing message.
  void tell(std::string message, LogLine::Kind kind = LogLine::Kind::Note);

  std::vector<Action> actions;
};

}  // namespace toco::editor
