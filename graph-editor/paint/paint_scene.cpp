#include "graph-editor/paint/paint_scene.h"

#include <cmath>

#include "graph-editor/model/arrange.h"
#include "graph-editor/model/geometry.h"
#include "graph-editor/paint/brush.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor {
namespace {

constexpr float wire_width = 2;
constexpr std::size_t most_smooth_wires = 1500;
constexpr std::size_t most_titles = 1200;
constexpr std::size_t most_ghosts = 64;

/// Dots, which thin out by fours as they get close.
void paint_grid(const Brush& brush) {
  const Camera& camera = brush.camera;
  const float closest = 14 * theme::scale();
  float step = 24;
  while (step * camera.zoom < closest) step *= 4;
  const float fade = std::clamp((step * camera.zoom - closest) / closest, 0.0F, 1.0F);
  const ImU32 strong = blend(theme::canvas, theme::border, 0.75F);
  const ImU32 weak = blend(theme::canvas, strong, 0.35F + 0.65F * fade);
  const float size = std::round(theme::scale() * 1.6F);
  const auto first = [&](float at) { return static_cast<std::int64_t>(std::floor(at / step)); };
  for (std::int64_t y = first(brush.view.min.y); y <= first(brush.view.max.y); ++y) {
    for (std::int64_t x = first(brush.view.min.x); x <= first(brush.view.max.x); ++x) {
      const ImVec2 at = brush.snapped(Spot{static_cast<float>(x), static_cast<float>(y)} * step);
      brush.list.PrimReserve(6, 4);
      brush.list.PrimRect(at, {at.x + size, at.y + size}, x % 4 == 0 && y % 4 == 0 ? strong : weak);
    }
  }
}

void paint_backdrop(const Brush& brush, const Backdrop& backdrop, bool selected) {
  constexpr float radius = 8;
  brush.fill(backdrop.rect, theme::faded(theme::dim_text, 0.07F), radius);
  brush.fill(backdrop.header, theme::faded(theme::dim_text, 0.1F), radius, ImDrawFlags_RoundCornersTop);
  brush.outline(backdrop.rect, selected ? theme::selected : theme::faded(theme::dim_text, 0.25F), radius);
  if (brush.pixels(backdrop.rect.size().x) < 32) return;
  const float size = std::max(1.15F, 11 * theme::scale() / brush.pixels(card_text_size));
  const float middle = std::max(backdrop.header.size().y, size * card_text_size) / 2;
  brush.large_text(backdrop.title, backdrop.rect.min + Spot{metrics::margin, middle},
                   backdrop.rect.size().x - 2 * metrics::margin, theme::faded(theme::text, 0.85F), size);
}

/// Leaves out points that are too close to tell apart.
void stroke_solid(const Brush& brush, const std::vector<Spot>& path, ImU32 color, float width) {
  const float least = 4 / brush.camera.zoom;
  Spot last = path[0];
  brush.list.PathLineTo(brush.camera.to_screen(last));
  for (std::size_t i = 1; i < path.size(); ++i) {
    const auto distance = [](Spot a, Spot b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); };
    if (i + 1 < path.size() && distance(path[i + 1], last) < least) continue;
    if (distance(path[i], last) == 0) continue;
    last = path[i];
    brush.list.PathLineTo(brush.camera.to_screen(last));
  }
  brush.list.PathStroke(color, 0, width);
}

/// Dashes count from the start of the path, so they stand still while the view moves.
void stroke_dashed(const Brush& brush, const std::vector<Spot>& path, ImU32 color, float width) {
  const float period = std::max(12.0F, 7 * theme::scale() / brush.camera.zoom);
  const float dash = period * 0.6F;
  const Spot middle = brush.view.center();
  const float radius = std::hypot(brush.view.size().x, brush.view.size().y) / 2;
  const auto finish = [&] { brush.list.PathStroke(color, 0, width); };
  float phase = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Spot from = path[i - 1];
    const float length = std::hypot(path[i].x - from.x, path[i].y - from.y);
    if (length == 0) continue;
    const Spot along = (path[i] - from) * (1 / length);
    const float nearest = (middle.x - from.x) * along.x + (middle.y - from.y) * along.y;
    const float skipped = std::max(0.0F, std::floor((nearest - radius) / period)) * period;
    const int count =
        static_cast<int>(std::ceil((std::min(length, nearest + radius) - skipped + phase) / period));
    if (skipped > 0 || count <= 0) finish();
    for (int k = 0; k < count; ++k) {
      const float start = skipped + static_cast<float>(k) * period - phase;
      if (start + dash > 0) {
        if (brush.list._Path.empty())
          brush.list.PathLineTo(brush.camera.to_screen(from + along * std::max(start, 0.0F)));
        brush.list.PathLineTo(brush.camera.to_screen(from + along * std::min(start + dash, length)));
      }
      if (start + dash <= length) finish();
    }
    if (nearest + radius < length) finish();
    phase = std::fmod(phase + length, period);
  }
  finish();
}

/// A few bare quads, for when there are thousands.
void stroke_roughly(const Brush& brush, const Link& link, ImU32 color) {
  const Spot extent = link.bounds.size() * brush.camera.zoom;
  const std::size_t last = link.path.size() - 1;
  const auto wanted = static_cast<std::size_t>(std::min((extent.x + extent.y) / 24, 7.0F)) + 1;
  const std::size_t pieces = std::min(last, wanted);
  const ImVec2 uv = ImGui::GetFontTexUvWhitePixel();
  brush.list.PrimReserve(static_cast<int>(6 * pieces), static_cast<int>(4 * pieces));
  ImVec2 from = brush.camera.to_screen(link.path[0]);
  for (std::size_t i = 1; i <= pieces; ++i) {
    const ImVec2 to = brush.camera.to_screen(link.path[last * i / pieces]);
    const ImVec2 side = std::abs(to.x - from.x) > std::abs(to.y - from.y) ? ImVec2{0, 1} : ImVec2{1, 0};
    brush.list.PrimQuadUV(from, to, {to.x + side.x, to.y + side.y}, {from.x + side.x, from.y + side.y}, uv,
                          uv, uv, uv, color);
    from = to;
  }
}

void paint_wire(const Brush& brush, const std::vector<Spot>& path, const WireLook& look, ImU32 color,
                float width) {
  const float pixels = brush.pixels(width, 1);
  if (look.dashed && brush.detail != Detail::Blocks) return stroke_dashed(brush, path, color, pixels);
  if (brush.detail == Detail::Full)
    stroke_solid(brush, path, theme::faded(theme::canvas, 0.7F), pixels + brush.pixels(2.5F));
  stroke_solid(brush, path, color, pixels);
}

void paint_links(const Brush& brush, const Scene& scene, const Emphasis& emphasis) {
  std::vector<std::size_t> plain;
  std::vector<std::size_t> lit;
  const auto is_lit = [&](std::size_t box) { return emphasis.selected.contains(scene.boxes[box].id); };
  for (std::size_t i = 0; i < scene.links.size(); ++i) {
    const Link& link = scene.links[i];
    if (!link.bounds.overlaps(brush.view) || emphasis.hidden_links.contains(i)) continue;
    const bool stands_out = emphasis.hovered_link == i ||
                            (!emphasis.selected.empty() && (is_lit(link.from_box) || is_lit(link.to_box)));
    (stands_out ? lit : plain).push_back(i);
  }
  const bool rough = plain.size() + lit.size() > most_smooth_wires;
  for (const auto* group : {&plain, &lit}) {
    for (const std::size_t i : *group) {
      const Link& link = scene.links[i];
      const ImU32 tint = color_of(link.look.tint);
      ImU32 color = group == &lit ? blend(tint, IM_COL32_WHITE, 0.3F)
                                  : blend(theme::canvas, tint, rough ? 0.5F : 0.78F);
      if (const auto glow = emphasis.link_glow.find(i); glow != emphasis.link_glow.end())
        color = blend(color, glow->second < 0 ? theme::canvas : IM_COL32_WHITE, std::abs(glow->second));
      if (rough) {
        stroke_roughly(brush, link, color);
        continue;
      }
      paint_wire(brush, link.path, link.look, color,
                 emphasis.hovered_link == i ? 2 * wire_width : wire_width);
      for (const Spot at : link.crossings) brush.fill({at - Spot{3, 5}, at + Spot{3, 5}}, color, 2);
    }
  }
}

/// Faint wires for the names that go to and from the one selected card.
void paint_ghosts(const Brush& brush, const Scene& scene, const Emphasis& emphasis) {
  const Box* box = emphasis.selected.size() == 1 ? scene.find(*emphasis.selected.begin()) : nullptr;
  if (box == nullptr) return;
  for (std::size_t i = 0; i < std::min(box->references.size(), most_ghosts); ++i) {
    const Link& link = scene.references[box->references[i]];
    stroke_solid(brush, wire_path(start_of(scene, link), end_of(scene, link)),
                 theme::faded(color_of(link.look.tint), 0.25F), brush.pixels(1.5F, 1));
  }
}

}  // namespace

ImU32 color_of(Tint tint) {
  switch (tint) {
    case Tint::Bool: return IM_COL32(0xe8, 0x8f, 0xb8, 0xff);
    case Tint::Integer: return IM_COL32(0x6f, 0xc9, 0x8a, 0xff);
    case Tint::Float: return IM_COL32(0x74, 0xb6, 0xf2, 0xff);
    case Tint::Vector: return IM_COL32(0xa4, 0x95, 0xf5, 0xff);
    case Tint::Color: return IM_COL32(0xe3, 0xd0, 0x5e, 0xff);
    case Tint::Text: return IM_COL32(0xe6, 0xb4, 0x8c, 0xff);
    case Tint::Record: return IM_COL32(0x5f, 0xc8, 0xd6, 0xff);
    case Tint::Enum: return IM_COL32(0xd5, 0x8a, 0xe6, 0xff);
    case Tint::Array: return IM_COL32(0xf0, 0x93, 0x55, 0xff);
    case Tint::Grid: return IM_COL32(0xb4, 0xd0, 0x5c, 0xff);
    case Tint::Drawing: return IM_COL32(0x45, 0xd6, 0xae, 0xff);
    case Tint::Function: return IM_COL32(0xcf, 0xd6, 0xe2, 0xff);
    case Tint::Unknown: break;
  }
  return IM_COL32(0x8a, 0x92, 0xa0, 0xff);
}

void paint_scene(ImDrawList& list, const Scene& scene, const Camera& camera, const Emphasis& emphasis) {
  Brush brush(list, camera);
  const Rect reach{brush.view.min - Spot{360, 32}, brush.view.max + Spot{16, 16}};  // For pins and messages.
  std::vector<const Box*> boxes;
  for (const Box& box : scene.boxes) {
    if (box.rect.overlaps(reach)) boxes.push_back(&box);
  }
  if (boxes.size() > most_titles / 3) brush.detail = std::min(brush.detail, Detail::Titles);
  if (boxes.size() > most_titles) brush.detail = Detail::Blocks;

  list.PushClipRect(camera.view_min, camera.view_max, true);
  list.AddRectFilled(camera.view_min, camera.view_max, theme::canvas);
  paint_grid(brush);
  for (std::size_t i = 0; i < scene.backdrops.size(); ++i) {
    if (scene.backdrops[i].rect.overlaps(reach))
      paint_backdrop(brush, scene.backdrops[i], emphasis.selected_backdrop == i);
  }
  for (const Box* box : boxes) {
    if (box->kind == CardKind::Frame) paint_frame_ground(brush, *box);
  }
  paint_ghosts(brush, scene, emphasis);
  paint_links(brush, scene, emphasis);
  for (const bool selected : {false, true}) {
    for (const Box* box : boxes) {
      if (emphasis.selected.contains(box->id) == selected) paint_box(brush, *box, emphasis);
    }
  }
  if (emphasis.hovered_pin) brush.ring(*emphasis.hovered_pin, 7.5F, IM_COL32_WHITE, 1.5F);
  if (emphasis.focused_pin) brush.ring(*emphasis.focused_pin, 9, theme::selected, 2);
  list.PopClipRect();
}

void paint_loose_wire(ImDrawList& list, const Camera& camera, Spot from, Spot to, const WireLook& look) {
  const Brush brush(list, camera);
  const ImU32 color = blend(color_of(look.tint), IM_COL32_WHITE, 0.2F);
  paint_wire(brush, wire_path(from, to), look, color, wire_width * 1.25F);
  brush.disc(from, 4, color);
  brush.disc(to, 4, color);
}

Camera paint_minimap(ImDrawList& list, const Scene& scene, const Camera& camera, ImVec2 min, ImVec2 max) {
  const Spot extent = scene.bounds.grown(100).size();
  const float margin = theme::px(6);
  Camera map{min, max};
  map.zoom = std::max(
      1e-9F, std::min((max.x - min.x - 2 * margin) / extent.x, (max.y - min.y - 2 * margin) / extent.y));
  map.origin = scene.bounds.center() - Spot{max.x - min.x, max.y - min.y} * (0.5F / map.zoom);
  const Brush brush(list, map);
  list.AddRectFilled(min, max, theme::seam, margin);
  list.PushClipRect({min.x + 1, min.y + 1}, {max.x - 1, max.y - 1}, true);
  for (const Backdrop& backdrop : scene.backdrops)
    brush.block(backdrop.rect, theme::faded(theme::dim_text, 0.15F));
  for (const Box& box : scene.boxes) {
    const bool faulty = !box.problems.empty() && box.problems[0].error;
    const ImU32 color = faulty ? theme::error : header_color(box);
    brush.block(box.rect, box.kind == CardKind::Frame ? theme::faded(color, 0.4F) : color);
  }
  const ImVec2 from = brush.snapped(camera.visible().min);
  const ImVec2 to = brush.snapped(camera.visible().max);
  list.AddRectFilled(from, to, theme::faded(IM_COL32_WHITE, 0.05F));
  list.AddRect(from, to, theme::faded(theme::text, 0.6F));
  list.PopClipRect();
  list.AddRect(min, max, theme::border, margin);
  return map;
}

}  // namespace toco::editor
