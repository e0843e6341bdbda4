#include "graph-editor/inspect_views/tag.h"

#include <cmath>

#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::inspect {
namespace {

constexpr float text_scale = 12 / card_text_size;
constexpr float padding = 5;
constexpr float swatch_room = 13;
constexpr float least_magnification = 0.5F;
constexpr std::size_t most_boxes = 300;

}  // namespace

float Tag::width() const {
  return std::ceil(theme::measure(text, Face::Regular) * text_scale) + 2 * padding +
         (swatch ? swatch_room : 0);
}

void Tag::fit(float room) {
  if (width() <= room) return;
  text = elide(text, (room - 2 * padding - (swatch ? swatch_room : 0)) / text_scale, Face::Regular,
               theme::measure);
}

void Tag::paint(const Brush& brush, const Rect& rect) const {
  brush.fill(rect, blend(blend(theme::seam, color, 0.14F), color, glow), 4);
  Spot at{rect.min.x + padding, rect.center().y};
  if (swatch) {
    brush.fill({at - Spot{1, 5}, at + Spot{9, 5}}, *swatch, 2);
    at.x += swatch_room;
  }
  const float size = brush.pixels(card_text_size * text_scale);
  const ImVec2 left = brush.camera.to_screen(at);
  brush.list.AddText(theme::font(Face::Regular, size), size,
                     {std::round(left.x), std::round(left.y - size / 2)},
                     glow > 0.45F ? theme::seam : blend(color, IM_COL32_WHITE, 0.2F), text.data(),
                     text.data() + text.size());
}

Rect above(const Box& box, float left, float width) {
  const Spot corner{left, box.rect.min.y - tag_height - 2};
  return {corner, corner + Spot{width, tag_height}};
}

std::vector<const Box*> legible_boxes(const Scene& scene, const Camera& camera) {
  std::vector<const Box*> boxes;
  if (camera.zoom < least_magnification * theme::scale()) return boxes;
  const Rect view = camera.visible();
  const Rect reach{view.min - Spot{160, 0}, view.max + Spot{0, 2 * tag_height}};
  for (const Box& box : scene.boxes) {
    if (box.rect.overlaps(reach)) boxes.push_back(&box);
    if (boxes.size() > most_boxes) return {};
  }
  return boxes;
}

bool is_pointed_at(const Camera& camera, const Rect& rect) {
  return ImGui::IsWindowHovered() && !ImGui::IsAnyMouseDown() &&
         ImGui::IsMouseHoveringRect(camera.to_screen(rect.min), camera.to_screen(rect.max));
}

void mark(const Camera& camera, const std::string& name, const Rect& rect, std::string_view text) {
  if (wants_landmarks() && camera.visible().contains(rect.center()))
    landmark(name, camera.to_screen(rect.min), camera.to_screen(rect.max), text);
}

}  // namespace toco::editor::inspect
