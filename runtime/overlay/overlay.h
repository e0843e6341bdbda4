#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/draw/picture.h"

namespace toco {

/// What the runtime itself draws over a game. Lengths are in points, which grow with the window.
class Overlay {
 public:
  static constexpr Rgba panel_color = 0x11151fff;
  static constexpr Rgba line_color = 0x3a4358ff;
  static constexpr Rgba dim_color = 0x9aa6bdff;
  static constexpr Rgba text_color = 0xeef2faff;
  static constexpr Rgba accent_color = 0x5aa9ffff;
  static constexpr Rgba warning_color = 0xffc857ff;
  static constexpr Rgba error_color = 0xff7b7bff;
  static constexpr double font_size = 13;

  /// Starts an empty picture for a window.
  void clear(PixelSize window);

  [[nodiscard]] Vec2 size() const { return picture_.canvas * (1 / scale_); }
  [[nodiscard]] Vec2 to_points(Vec2 pixel) const { return pixel * (1 / scale_); }
  [[nodiscard]] const Picture& picture() const { return picture_; }

  void rect(Vec2 at, Vec2 size, Rgba color, double radius = 0);
  void panel(Vec2 at, Vec2 size, Rgba edge = line_color);
  /// One line, whose middle is at the height of `at`. `anchor` is 0 if it starts there and 1 if it ends
  /// there.
  void text(std::string_view line, Vec2 at, Rgba color, double anchor = 0);

  [[nodiscard]] double width_of(std::string_view line) const;
  /// The text as lines of at most `width`, broken at spaces where it has any. Past `most` lines it ends in
  /// "…".
  [[nodiscard]] std::vector<std::string> wrap(std::string_view text, double width, std::size_t most) const;

 private:
  [[nodiscard]] std::size_t fitting_bytes(std::string_view line, double width) const;

  Picture picture_;
  double scale_ = 1;
};

}  // namespace toco
