// ImGui's fonts, at any size. A glyph is drawn into the atlas only when it is first needed, so starting is
// quick.
#pragma once

#include <imgui.h>

#include <array>
#include <map>
#include <memory>
#include <string_view>
#include <tuple>
#include <vector>

#include "graph-editor/model/scene.h"
#include "runtime/draw/font.h"

namespace toco::editor {

class FontAtlas {
 public:
  /// The one that all ImGui contexts use.
  static FontAtlas& shared();

  /// Makes this the atlas of the current context, if it is not.
  void install();
  /// The font whose em is `em` pixels, in lines `height` pixels high. It lives as long as the program.
  ImFont* font(Face face, float em, int height);
  /// At a font size of 1.
  [[nodiscard]] float width(std::string_view line, Face face) const;

  /// Draws the glyphs that a frame had to leave blank. True if there were any, so that another frame is due.
  bool supply(const ImDrawData& frame);
  /// The rows of `ImFontAtlas::TexPixelsAlpha8` that have changed since the last call: first, and past the
  /// last.
  std::pair<int, int> take_changed_rows();

 private:
  struct Character {
    Font* file = nullptr;
    std::uint32_t glyph = 0;
    float advance = 0;
  };
  struct Sized {
    Face face{};
    float em = 0;
    ImFont font;
  };

  FontAtlas();
  void list_characters(Face face, Font& file);
  void prepare(std::size_t index);
  void draw(Sized& sized, ImWchar character);
  bool find_room(PixelSize size);
  void start_afresh();

  Font regular_;
  Font bold_;
  Font code_;
  std::array<std::map<ImWchar, Character>, 3> characters_;
  std::array<std::array<float, 128>, 3> ascii_advances_{};
  std::vector<std::unique_ptr<Sized>> fonts_;
  std::map<std::tuple<Face, float, int>, ImFont*> by_size_;
  ImFontAtlas* atlas_ = nullptr;
  ImFontAtlasCustomRect room_;
  int x_ = 0;  ///< With `y_`, where the next glyph goes.
  int y_ = 0;
  int shelf_height_ = 0;
  bool full_ = false;
  std::pair<int, int> changed_;
};

}  // namespace toco::editor
