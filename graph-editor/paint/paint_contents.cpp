// What stands in sockets.
#include <fmt/core.h>

#include <cmath>

#include "graph-editor/model/geometry.h"
#include "graph-editor/paint/brush.h"
#include "graph-editor/paint/inks.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor {
namespace {

using metrics::inset;
using Shows = Socket::Shows;

constexpr float radius = 4;
constexpr ImU32 lit_field = IM_COL32(0x3b, 0x42, 0x50, 0xff);
constexpr ImU32 number_color = IM_COL32(0x8e, 0xc8, 0xff, 0xff);

bool is_hovered(const Rect& rect, const Emphasis& emphasis) {
  return emphasis.hovered_part && emphasis.hovered_part->min == rect.min &&
         emphasis.hovered_part->max == rect.max;
}

double value_of(const NumberBox& number, const Emphasis& emphasis) {
  const auto dragged = emphasis.dragged_numbers.find(number.literal);
  return dragged == emphasis.dragged_numbers.end() ? number.value : dragged->second;
}

/// Draws the value that a number is being dragged to over it, if it is.
bool paint_dragged(const Brush& brush, const NumberBox& number, const Emphasis& emphasis, Face face) {
  if (!emphasis.dragged_numbers.contains(number.literal)) return false;
  const double value = value_of(number, emphasis);
  const std::string text = number.integer ? fmt::format("{:.0f}", value) : fmt::format("{:.7g}", value);
  const float more = std::max(0.0F, theme::measure(text, face) + 4 - number.rect.size().x) / 2;
  const Rect rect{number.rect.min - Spot{more, 0}, number.rect.max + Spot{more, 0}};
  brush.fill(rect, blend(theme::field, theme::accent, 0.45F), radius);
  brush.centered_text(text, rect, IM_COL32_WHITE, face);
  return true;
}

Spot text_start(const Socket& socket) { return {socket.box.min.x + inset, socket.box.center().y}; }

void paint_numbers(const Brush& brush, const Socket& socket, const Emphasis& emphasis) {
  for (const NumberBox& number : socket.numbers) {
    const Rect& cell = number.rect;
    if (is_hovered(cell, emphasis)) brush.fill(cell, lit_field, radius);
    if (&number != socket.numbers.data()) brush.block({cell.min, {cell.min.x + 1, cell.max.y}}, theme::card);
    if (!paint_dragged(brush, number, emphasis, Face::Regular))
      brush.centered_text(number.text, cell, theme::text);
  }
}

void paint_chip(const Brush& brush, const Socket& socket, bool hovered) {
  const ImU32 tint = color_of(socket.look.tint);
  const bool chip = socket.shows == Shows::Reference;
  if (chip) brush.fill(socket.box, blend(theme::card, tint, hovered ? 0.36F : 0.2F), 10);
  Spot at = text_start(socket);
  if (socket.color != 0 && !socket.shown.empty()) {
    brush.disc(at + Spot{4, 0}, 5.5F, theme::faded(IM_COL32_WHITE, 0.4F));
    brush.disc(at + Spot{4, 0}, 4.5F, from_rgba(socket.color | 0xffU));
    at.x += metrics::swatch;
  }
  const ImU32 plain = socket.label_box.size().x == 0 ? theme::text : theme::dim_text;
  brush.text(socket.shown, at, chip ? blend(tint, IM_COL32_WHITE, 0.55F) : plain);
}

void paint_bool(const Brush& brush, const Socket& socket, bool hovered) {
  const Spot middle{socket.box.min.x + 8, socket.box.center().y};
  const bool on = socket.text == "true";
  brush.fill(Rect{middle, middle}.grown(8),
             on ? blend(theme::field, theme::accent, 0.8F) : (hovered ? lit_field : theme::field), radius);
  const Spot check[] = {middle + Spot{-4, 0}, middle + Spot{-1, 3}, middle + Spot{4, -3.5F}};
  if (on) brush.stroke(check, IM_COL32_WHITE, 1.8F);
  brush.text(socket.shown, middle + Spot{14, 0}, theme::dim_text);
}

void paint_color(const Brush& brush, const Socket& socket, const Emphasis& emphasis) {
  std::uint32_t rgba = socket.color;
  for (std::size_t i = 0; i < socket.numbers.size() && !emphasis.dragged_numbers.empty(); ++i) {
    const double value = value_of(socket.numbers[i], emphasis);
    if (socket.numbers.size() == 1) {
      rgba = static_cast<std::uint32_t>(std::fmod(std::abs(value), 0x1000000)) << 8U | 0xffU;
      continue;
    }
    const std::size_t shift = 24 - 8 * i;
    rgba = (rgba & ~(0xffU << shift)) |
           static_cast<std::uint32_t>(std::lround(std::clamp(value, 0.0, 1.0) * 255)) << shift;
  }
  const ImU32 color = blend(theme::field, from_rgba(rgba | 0xffU), static_cast<float>(rgba & 0xffU) / 255);
  const bool light = (color & 0xffU) * 3 + (color >> 8U & 0xffU) * 6 + (color >> 16U & 0xffU) > 1400;
  brush.fill(socket.box, theme::faded(IM_COL32_WHITE, 0.16F), radius);
  brush.fill(socket.box.grown(-1), color, radius - 1);
  brush.centered_text(fmt::format("#{:06X}", rgba >> 8U), socket.box,
                      theme::faded(light ? IM_COL32_BLACK : IM_COL32_WHITE, 0.8F), Face::Code);
}

void paint_curve(const Brush& brush, const Socket& socket, const Emphasis& emphasis) {
  std::vector<Spot> points;
  for (std::size_t i = 0; i + 1 < socket.numbers.size(); i += 2) {
    const auto part = [&](std::size_t at) {
      return static_cast<float>(std::clamp(value_of(socket.numbers[at], emphasis), -1e30, 1e30));
    };
    points.push_back({part(i), part(i + 1)});
  }
  Rect range{points[0], points[0]};
  for (const Spot point : points) range = range.joined({point, point});
  const Rect area = socket.box.grown(-8);
  for (const float part : {0.25F, 0.5F, 0.75F}) {
    const Spot at = socket.box.min + socket.box.size() * part;
    brush.block({{at.x, socket.box.min.y}, {at.x, socket.box.max.y}}, theme::card);
    brush.block({{socket.box.min.x, at.y}, {socket.box.max.x, at.y}}, theme::card);
  }
  const auto along = [](float at, float length) { return length > 0 ? at / length : 0.5F; };
  for (Spot& point : points) {
    point = {area.min.x + along(point.x - range.min.x, range.size().x) * area.size().x,
             area.max.y - along(point.y - range.min.y, range.size().y) * area.size().y};
  }
  points.resize(std::min<std::size_t>(points.size(), 1000));
  brush.stroke(points, theme::accent, 1.5F);
  if (points.size() > 24) return;
  for (const Spot point : points) brush.disc(point, 2.5F, theme::text);
}

/// A large grid is sampled.
void paint_grid(const Brush& brush, const Socket& socket, const Emphasis& emphasis) {
  const auto columns = static_cast<std::size_t>(socket.columns);
  const std::size_t rows = socket.numbers.size() / columns;
  const std::size_t step = std::max(columns, rows) / 48 + 1;
  const Spot count{static_cast<float>(columns), static_cast<float>(rows)};
  const Spot room = socket.box.grown(-4).size();
  const float side = std::min(room.x / count.x, room.y / count.y);
  const Spot corner = socket.box.center() - count * (side / 2);
  const float filled =
      side * static_cast<float>(step) - (brush.pixels(side) >= 5 ? 1 / brush.camera.zoom : 0);
  for (std::size_t y = 0; y + step <= std::max(rows, step); y += step) {
    for (std::size_t x = 0; x + step <= std::max(columns, step); x += step) {
      const auto value = static_cast<std::size_t>(
          std::fmod(std::abs(value_of(socket.numbers[y * columns + x], emphasis)), 7e6));
      const Spot at = corner + Spot{static_cast<float>(x), static_cast<float>(y)} * side;
      brush.block({at, at + Spot{filled, filled}}, value == 0 ? theme::card : ink_of(value));
    }
  }
}

void paint_empty(const Brush& brush, const Socket& socket, bool hovered) {
  if (socket.missing) {
    brush.fill(socket.box, blend(hovered ? lit_field : theme::field, theme::error, 0.12F), radius);
    brush.centered_text("?", socket.box, theme::faded(theme::error, 0.9F));
    return;
  }
  if (hovered) brush.fill(socket.box, theme::field, radius);
  brush.text(socket.shown, text_start(socket), theme::faded(theme::dim_text, 0.7F));
}

}  // namespace

void paint_code_number(const Brush& brush, const NumberBox& number, const Emphasis& emphasis) {
  if (paint_dragged(brush, number, emphasis, Face::Code)) return;
  if (is_hovered(number.rect, emphasis)) brush.fill(number.rect, lit_field, radius);
  brush.centered_text(number.text, number.rect, number_color, Face::Code);
}

void paint_contents(const Brush& brush, const Box& box, const Socket& socket, const Emphasis& emphasis) {
  const bool hovered = is_hovered(socket.box, emphasis);
  if (socket.inlet.kind == Inlet::Kind::Append) {
    const ImU32 color = hovered ? theme::text : theme::faded(theme::dim_text, 0.6F);
    return brush.text("+ " + socket.label, {socket.label_box.min.x, socket.pin.y}, color);
  }
  if (socket.label_box.size().x > 0) {
    const bool unused = socket.shows == Shows::Nothing && !socket.missing;
    brush.text(socket.label, {socket.label_box.min.x, socket.pin.y}, unused ? theme::dim_text : theme::text);
  }
  if (socket.source) return paint_chip(brush, socket, hovered);
  if (socket.shows == Shows::Nothing) return paint_empty(brush, socket, hovered);
  if (socket.shows == Shows::Bool) return paint_bool(brush, socket, hovered);
  if (socket.shows == Shows::Color) return paint_color(brush, socket, emphasis);
  brush.fill(socket.box, hovered ? blend(theme::field, lit_field, 0.6F) : theme::field, radius);
  switch (socket.shows) {
    case Shows::Numbers: return paint_numbers(brush, socket, emphasis);
    case Shows::Curve: return paint_curve(brush, socket, emphasis);
    case Shows::Grid: return paint_grid(brush, socket, emphasis);
    case Shows::Text:
      return brush.text(socket.shown, text_start(socket), blend(color_of(Tint::Text), IM_COL32_WHITE, 0.4F));
    case Shows::Case: {
      const Spot at{socket.box.max.x - 10, socket.box.center().y};
      const Spot arrow[] = {at + Spot{-3.5F, -1.5F}, at + Spot{0, 2}, at + Spot{3.5F, -1.5F}};
      brush.stroke(arrow, theme::dim_text, 1.4F);
      return brush.text(socket.shown, text_start(socket), theme::text);
    }
    default:
      if (box.kind == CardKind::Frame) brush.text(socket.shown, text_start(socket), theme::text, Face::Code);
      for (const NumberBox& number : socket.numbers) paint_code_number(brush, number, emphasis);
  }
}

}  // namespace toco::editor
