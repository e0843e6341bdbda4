#include "graph-editor/version_views/change_marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor {
namespace {

using Kind = versions::Difference::Kind;

constexpr std::size_t most_lines = 3;
constexpr float line_height = 20;
constexpr float widest_line = 320;
constexpr float ghost_height = 34;

struct Line {
  std::string text;
  ImU32 color = 0;
};

struct Mark {
  ImU32 color = 0;
  std::vector<Line> lines;
};

void note(const Brush& brush, const std::string& name, const Rect& rect, const std::string& text) {
  if (wants_landmarks())
    landmark(name, brush.camera.to_screen(rect.min), brush.camera.to_screen(rect.max), text);
}

void paint_mark(const Brush& brush, const Scene& scene, const Box& box, const Mark& mark) {
  if (!brush.view.overlaps(box.rect.grown(widest_line))) return;
  brush.outline(box.rect.grown(4), mark.color, 9, 2);
  note(brush, "change/" + box.name, box.rect, mark.lines.empty() ? "" : mark.lines[0].text);
  if (brush.detail != Detail::Full) return;
  Spot at{box.rect.min.x, box.rect.max.y + 8};
  const Rect below{at, {box.rect.max.x, at.y + line_height}};
  const auto is_in_the_way = [&](const Box& other) {
    return other.children.empty() && other.rect.overlaps(below);
  };
  if (std::ranges::any_of(scene.boxes, is_in_the_way)) at = {box.rect.max.x + 12, box.rect.min.y};
  for (std::size_t k = 0; k < std::min(mark.lines.size(), most_lines); ++k) {
    const bool rest = k + 1 == most_lines && mark.lines.size() > most_lines;
    const std::string text = rest ? fmt::format("and {} more", mark.lines.size() - k)
                                  : elide(mark.lines[k].text, widest_line, Face::Regular, theme::measure);
    const Rect pill{at, at + Spot{theme::measure(text, Face::Regular) + 12, line_height - 2}};
    brush.fill(pill, blend(theme::canvas, mark.lines[k].color, 0.18F), 4);
    brush.text(text, {at.x + 6, pill.center().y}, mark.lines[k].color);
    at.y += line_height;
  }
}

/// Gives its width.
float paint_ghost(const Brush& brush, Spot at, const std::string& what) {
  const std::string text = elide("removed " + what, widest_line, Face::Regular, theme::measure);
  const Rect rect{at, at + Spot{theme::measure(text, Face::Regular) + 20, ghost_height}};
  brush.fill(rect, theme::faded(blend(theme::canvas, theme::error, 0.15F), 0.85F), 6);
  brush.outline(rect, theme::error, 6);
  if (brush.detail != Detail::Blocks) brush.centered_text(text, rect, theme::error);
  note(brush, "change/removed", rect, what);
  return rect.size().x;
}

/// Whether the node is the canvas, or the block that is its body.
bool is_ground(const Scene& scene, const graph::Graph& graph, StableId node) {
  if (node == scene.canvas.id) return true;
  const auto owner = std::ranges::find(graph.nodes, scene.canvas.id, &graph::Node::id);
  return owner != graph.nodes.end() && !owner->inputs.empty() && graph[owner->inputs[0].from].id == node &&
         graph[owner->inputs[0].from].kind == graph::NodeKind::Block;
}

/// The card that shows the change, or holds what does.
const Box* card_of(const Scene& scene, const Comparer::Change& change) {
  for (const StableId node : change.nodes) {
    if (const Box* box = scene.find(node)) return box;
  }
  return nullptr;
}

Spot spot_of(Point point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

}  // namespace

ImU32 color_of(Kind kind) {
  if (kind == Kind::Added) return theme::good;
  if (kind == Kind::Removed) return theme::error;
  return kind < Kind::Commented ? theme::warning : theme::dim_text;
}

void paint_changes(const Brush& brush, const Scene& scene, const Module& module,
                   std::span<const Comparer::Change> changes, std::span<const versions::Conflict> conflicts) {
  std::map<const Box*, Mark> marks;
  // The first reason for a card's outline is the weightiest.
  const auto mark = [&](const Box& box, ImU32 color) -> Mark& {
    return marks.try_emplace(&box, Mark{color}).first->second;
  };
  for (const versions::Conflict& conflict : conflicts) {
    if (const Box* box = conflict.module == module.key ? scene.find(conflict.node) : nullptr)
      mark(*box, theme::error)
          .lines.push_back({fmt::format("conflict: {}", describe(conflict.kind)), theme::error});
  }
  Spot shelf = scene.bounds.min - Spot{0, ghost_height + 16};
  for (const Comparer::Change& change : changes) {
    const versions::Difference& difference = change.difference;
    if (difference.module != module.key) continue;
    const ImU32 color = color_of(difference.kind);
    const Box* box = card_of(scene, change);
    const Box* fresh = nullptr;
    for (const StableId node : difference.added) {
      const Box* shown = scene.find(node);
      if (shown == nullptr || shown->id != node) continue;
      mark(*shown, theme::good);
      fresh = fresh != nullptr ? fresh : shown;
    }
    if (difference.kind == Kind::Added && fresh != nullptr) {
      if (marks[fresh].lines.empty()) marks[fresh].lines.push_back({"added", color});
    } else if (difference.kind == Kind::Removed && is_ground(scene, module.graph, difference.node)) {
      const std::optional<Point> at = difference.old_position;
      const float width = paint_ghost(brush, at ? spot_of(*at) : shelf, difference.what);
      if (!at) shelf.x += width + 12;
    } else if (difference.kind == Kind::Moved) {
      if (box == nullptr || box->id != difference.node || !difference.old_position) continue;
      const Spot from = box->rect.min + spot_of(*difference.old_position) - spot_of(box->position);
      brush.stroke(std::array{from, box->rect.min}, theme::faded(color, 0.6F), 1);
      brush.disc(from, 3, color);
    } else if (box != nullptr) {
      mark(*box, color == theme::dim_text ? color : theme::warning)
          .lines.push_back({fmt::format("{} {}", name_of(difference.kind), difference.what), color});
    }
  }
  for (const auto& [box, each] : marks) paint_mark(brush, scene, *box, each);
}

}  // namespace toco::editor
