#include "graph-editor/canvas/hit.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_set>

namespace toco::editor::canvas {
namespace {

using Part = Hit::Part;

/// Below this, editors cannot be read.
constexpr float detailed = 0.4F;
constexpr float corner_size = 18;

float dot(Spot a, Spot b) { return a.x * b.x + a.y * b.y; }
float cross(Spot a, Spot b) { return a.x * b.y - a.y * b.x; }

float distance_to_line(Spot at, Spot a, Spot b) {
  const Spot along = b - a;
  return distance(
      at, a + along * std::clamp(dot(at - a, along) / std::max(dot(along, along), 1e-6F), 0.0F, 1.0F));
}

Hit hit_pins(const Box& box, Spot at, float reach) {
  Hit best;
  const auto nearer = [&](Spot pin) {
    const float away = distance(pin, at);
    if (away > reach) return false;
    reach = away;
    return true;
  };
  for (const Socket& socket : box.sockets) {
    if (!socket.box.contains(at) && nearer(socket.pin)) best = {Part::Pin, &box, &socket};
  }
  for (const Plug& plug : box.plugs) {
    if (nearer(plug.pin)) best = {Part::Plug, &box, nullptr, &plug};
  }
  return best;
}

Hit hit_numbers(const std::vector<NumberBox>& numbers, Spot at, Hit otherwise) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i].rect.contains(at))
      return {Part::Number, otherwise.box, otherwise.socket, nullptr, &numbers[i], i};
  }
  return otherwise;
}

Hit hit_inside(const Box& box, Spot at) {
  for (const Socket& socket : box.sockets) {
    if (socket.box.contains(at)) return hit_numbers(socket.numbers, at, {Part::Editor, &box, &socket});
    if (socket.label_box.contains(at)) return {Part::Label, &box, &socket};
  }
  if (box.formula_box.contains(at)) return hit_numbers(box.numbers, at, {Part::Formula, &box});
  for (const Plug& plug : box.plugs) {
    if (plug.label_box.contains(at)) return {Part::Label, &box, nullptr, &plug};
  }
  return {Part::Card, &box};
}

/// The open floor of a frame is not the frame, so that wires there can be hit and boxes drawn.
Hit hit_box(const Box& box, Spot at, float magnification, float reach) {
  if (box.kind == CardKind::Reroute && distance(box.rect.center(), at) < 12) return {Part::Card, &box};
  if (magnification >= detailed / 2) {
    if (const Hit pin = hit_pins(box, at, reach); pin.part != Part::Nothing) return pin;
  }
  if (!box.rect.contains(at)) return {};
  const Hit hit = magnification >= detailed ? hit_inside(box, at) : Hit{Part::Card, &box};
  const bool floor = box.kind == CardKind::Frame && hit.part == Part::Card && !box.header.contains(at);
  return floor ? Hit{} : hit;
}

Hit hit_backdrops(const Scene& scene, Spot at, float magnification) {
  const float corner = corner_size / std::min(magnification, 1.0F);
  for (std::size_t i = scene.backdrops.size(); i-- > 0;) {
    const Backdrop& backdrop = scene.backdrops[i];
    if (Rect{backdrop.rect.max, backdrop.rect.max}.grown(corner).contains(at + Spot{corner, corner} * 0.5F)) {
      return {.part = Part::BackdropCorner, .index = i};
    }
    if (backdrop.header.contains(at)) return {.part = Part::BackdropTitle, .index = i};
  }
  return {};
}

bool is_within(const Scene& scene, const Box& box, const std::unordered_set<StableId>& frames) {
  for (const Box* at = &box; at != nullptr && at->frame; at = scene.find(*at->frame)) {
    if (frames.contains(*at->frame)) return true;
  }
  return false;
}

}  // namespace

Hit hit_test(const Scene& scene, Spot at, float magnification) {
  const float reach = std::clamp(10 / magnification, 8.0F, 16.0F);
  for (const Box& box : scene.boxes | std::views::reverse) {
    if (!box.rect.grown(reach).contains(at)) continue;
    if (const Hit hit = hit_box(box, at, magnification, reach); hit.part != Part::Nothing) return hit;
  }
  if (const Hit hit = hit_backdrops(scene, at, magnification); hit.part != Part::Nothing) return hit;
  const auto index = magnification >= detailed / 2 ? link_near(scene, at, 5 / magnification) : std::nullopt;
  if (!index) return {};
  const Link& link = scene.links[*index];
  return {.part = Part::Link,
          .box = &scene.boxes[link.to_box],
          .socket = &socket_of(scene, link),
          .index = *index};
}

std::optional<std::size_t> link_near(const Scene& scene, Spot at, float reach) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < scene.links.size(); ++i) {
    const Link& link = scene.links[i];
    if (!link.bounds.grown(reach).contains(at)) continue;
    for (std::size_t k = 1; k < link.path.size(); ++k) {
      if (const float away = distance_to_line(at, link.path[k - 1], link.path[k]); away < reach) {
        reach = away;
        best = i;
      }
    }
  }
  return best;
}

std::optional<Spot> crossing(const Link& link, Spot a, Spot b) {
  if (!link.bounds.grown(1).overlaps(Rect{a, a}.joined({b, b}).grown(1))) return std::nullopt;
  for (std::size_t k = 1; k < link.path.size(); ++k) {
    const Spot piece = link.path[k] - link.path[k - 1];
    const float turn = cross(b - a, piece);
    if (turn == 0) continue;
    const float on_line = cross(link.path[k - 1] - a, piece) / turn;
    const float on_piece = cross(link.path[k - 1] - a, b - a) / turn;
    if (on_line >= 0 && on_line <= 1 && on_piece >= 0 && on_piece <= 1) return a + (b - a) * on_line;
  }
  return std::nullopt;
}

const Box* frame_at(const Scene& scene, Spot at, const std::vector<StableId>& except) {
  std::unordered_set<StableId> left_out;
  for (const Box& box : scene.boxes | std::views::reverse) {
    if (box.kind != CardKind::Frame || !box.rect.contains(at)) continue;
    if (left_out.empty()) left_out.insert(except.begin(), except.end());
    if (!left_out.contains(box.id) && !is_within(scene, box, left_out)) return &box;
  }
  return nullptr;
}

std::vector<StableId> outermost(const Scene& scene, const std::vector<StableId>& cards) {
  const std::unordered_set<StableId> all(cards.begin(), cards.end());
  std::vector<StableId> result;
  for (const StableId id : cards) {
    const Box* box = scene.find(id);
    if (box != nullptr && !is_within(scene, *box, all)) result.push_back(box->id);
  }
  return result;
}

const Socket& socket_of(const Scene& scene, const Link& link) {
  return scene.boxes[link.to_box].sockets[link.socket];
}

float distance(Spot a, Spot b) { return std::sqrt(dot(a - b, a - b)); }

Point rounded(Spot at) {
  const auto whole = [](float x) {
    return static_cast<std::int32_t>(std::lround(std::clamp(x, -1e9F, 1e9F)));
  };
  return {whole(at.x), whole(at.y)};
}

Spot spot_of(Point at) { return {static_cast<float>(at.x), static_cast<float>(at.y)}; }

}  // namespace toco::editor::canvas
