#include "graph-editor/paint/brush.h"

#include <cmath>

#include "graph-editor/ui/theme.h"

namespace toco::editor {
namespace {

Detail detail_at(float zoom) {
  return zoom >= 0.42F ? Detail::Full : (zoom >= 0.16F ? Detail::Titles : Detail::Blocks);
}

void add_text(ImDrawList& list, const ImFont* font, float size, ImVec2 left, ImU32 color,
              std::string_view line) {
  const ImVec2 corner{std::round(left.x), std::round(left.y - size / 2)};
  list.AddText(font, size, corner, color, line.data(), line.data() + line.size());
}

}  // namespace

Brush::Brush(ImDrawList& list, const Camera& camera)
    : list(list), camera(camera), view(camera.visible()), detail(detail_at(camera.zoom / theme::scale())) {}

float Brush::pixels(float units, float least) const {
  return std::max(units * camera.zoom, least * theme::scale());
}

ImVec2 Brush::snapped(Spot at) const {
  const ImVec2 pixel = camera.to_screen(at);
  return {std::floor(pixel.x + 0.5F), std::floor(pixel.y + 0.5F)};
}

void Brush::block(const Rect& rect, ImU32 color) const {
  const ImVec2 min = snapped(rect.min);
  const ImVec2 max = snapped(rect.max);
  list.PrimReserve(6, 4);
  list.PrimRect(min, {std::max(max.x, min.x + 1), std::max(max.y, min.y + 1)}, color);
}

void Brush::fill(const Rect& rect, ImU32 color, float radius, ImDrawFlags corners) const {
  const float rounding = pixels(radius);
  list.AddRectFilled(snapped(rect.min), snapped(rect.max), color, rounding < 1.5F ? 0 : rounding, corners);
}

void Brush::outline(const Rect& rect, ImU32 color, float radius, float width) const {
  const float thickness = std::max(1.0F, std::round(pixels(width)));
  const float out = (thickness + 1) / 2;
  const ImVec2 min = snapped(rect.min);
  const ImVec2 max = snapped(rect.max);
  const float rounding = pixels(radius);
  list.AddRect({min.x - out, min.y - out}, {max.x + out, max.y + out}, color,
               rounding < 1.5F ? 0 : rounding + out - 0.5F, 0, thickness);
}

void Brush::disc(Spot center, float radius, ImU32 color) const {
  const float size = pixels(radius);
  list.AddCircleFilled(camera.to_screen(center), size, color, size < 4 ? 8 : (size < 8 ? 16 : 32));
}

void Brush::ring(Spot center, float radius, ImU32 color, float width) const {
  list.AddCircle(camera.to_screen(center), pixels(radius), color, 24, pixels(width, 1));
}

void Brush::stroke(std::span<const Spot> points, ImU32 color, float width) const {
  for (const Spot point : points) list.PathLineTo(camera.to_screen(point));
  list.PathStroke(color, 0, pixels(width, 1));
}

void Brush::text(std::string_view line, Spot at, ImU32 color, Face face) const {
  if (line.empty()) return;
  const float size = pixels(card_text_size);
  ImFont*& font = fonts_[static_cast<std::size_t>(face)];
  if (font == nullptr) font = theme::font(face, size);
  add_text(list, font, size, camera.to_screen(at), color, line);
}

void Brush::centered_text(std::string_view line, const Rect& rect, ImU32 color, Face face) const {
  text(line, rect.center() - Spot{theme::measure(line, face) / 2, 0}, color, face);
}

void Brush::large_text(std::string_view line, Spot at, float width, ImU32 color, float size) const {
  const float height = std::floor(pixels(card_text_size * size) + 0.01F);
  const float room = pixels(width) * card_text_size / height;
  add_text(list, theme::font(Face::Bold, height), height, camera.to_screen(at), color,
           elide(line, room, Face::Bold, theme::measure));
}

ImU32 from_rgba(std::uint32_t color) {
  return IM_COL32(color >> 24U, color >> 16U & 0xffU, color >> 8U & 0xffU, color & 0xffU);
}

ImU32 blend(ImU32 from, ImU32 to, float amount) {
  ImU32 mixed = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    const auto part = [&](ImU32 color) { return static_cast<float>(color >> shift & 0xffU); };
    mixed |= static_cast<ImU32>(part(from) + (part(to) - part(from)) * amount) << shift;
  }
  return mixed;
}

}  // namespace toco::editor
