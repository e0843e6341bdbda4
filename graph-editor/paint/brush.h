// Drawing in canvas units, snapped to pixels.
#pragma once

#include <array>
#include <span>

#include "graph-editor/paint/paint_scene.h"

namespace toco::editor {

/// How much of each card is drawn.
enum class Detail : std::uint8_t {
  Blocks,  ///< Plain rectangles.
  Titles,  ///< Shapes and titles.
  Full,
};

class Brush {
 public:
  Brush(ImDrawList& list, const Camera& camera);

  ImDrawList& list;
  const Camera& camera;
  Rect view;
  Detail detail;

  /// So many canvas units in pixels, but at least `least` points.
  [[nodiscard]] float pixels(float units, float least = 0) const;
  [[nodiscard]] ImVec2 snapped(Spot at) const;

  /// The cheapest rectangle, of a pixel at least.
  void block(const Rect& rect, ImU32 color) const;
  void fill(const Rect& rect, ImU32 color, float radius, ImDrawFlags corners = 0) const;
  void outline(const Rect& rect, ImU32 color, float radius, float width = 1) const;
  void disc(Spot center, float radius, ImU32 color) const;
  void ring(Spot center, float radius, ImU32 color, float width) const;
  void stroke(std::span<const Spot> points, ImU32 color, float width) const;

  /// `at` is the middle of its left edge.
  void text(std::string_view line, Spot at, ImU32 color, Face face = Face::Regular) const;
  void centered_text(std::string_view line, const Rect& rect, ImU32 color, Face face = Face::Regular) const;
  /// At `size` times the usual size, and cut to `width`.
  void large_text(std::string_view line, Spot at, float width, ImU32 color, float size) const;

 private:
  mutable std::array<ImFont*, 3> fonts_{};
};

/// 0xRRGGBBAA as ImGui has it.
ImU32 from_rgba(std::uint32_t color);

/// `amount` of the way from one colour to the other.
ImU32 blend(ImU32 from, ImU32 to, float amount);

ImU32 header_color(const Box& box);

/// A card, or what a frame has above the wires.
void paint_box(const Brush& brush, const Box& box, const Emphasis& emphasis);
/// What a frame has below the wires.
void paint_frame_ground(const Brush& brush, const Box& frame);
/// The inline editor or name that stands in a socket.
void paint_contents(const Brush& brush, const Box& box, const Socket& socket, const Emphasis& emphasis);
/// A number within a line of code.
void paint_code_number(const Brush& brush, const NumberBox& number, const Emphasis& emphasis);

}  // namespace toco::editor
