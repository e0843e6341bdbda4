#include "graph-editor/edit/placing.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "graph-editor/edit/inlets.h"
#include "graph-editor/edit/names.h"
#include "graph-editor/edit/typed_text.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

/// The nearest that a card comes to a frame's corner when a wire brings it in.
constexpr Point frame_inset{120, 48};

std::int32_t narrow(std::int64_t value) {
  using Limits = std::numeric_limits<std::int32_t>;
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(value, Limits::min(), Limits::max()));
}

void define_feeders(Draft& draft, NodeIndex definition) {
  for (const NodeIndex part : draft.parts_of(definition)) {
    const NodeKind kind = draft[part].kind;
    if (kind == NodeKind::Lambda || kind == NodeKind::Function || kind == NodeKind::Test) continue;
    for (std::size_t k = 0; k < draft[part].inputs.size(); ++k) {
      const NodeIndex source = draft[part].inputs[k].from;
      if (draft.is_card(source)) draft.define(source);
    }
  }
}

void require_movable(const Draft& draft, NodeIndex definition, NodeIndex room) {
  const Node& node = draft[definition];
  const bool movable = node.kind == NodeKind::Let || node.kind == NodeKind::State ||
                       node.kind == NodeKind::Next || node.kind == NodeKind::Function;
  if (!movable)
    refuse(
        fmt::format("Inputs, outputs, types and tests stay where they are, and so {} does.", describe(node)));
  if (draft.holds(definition, room)) refuse("A frame cannot go inside itself.");
}

void relocate(Draft& draft, NodeIndex definition, NodeIndex room) {
  draft.detach(definition);
  add_definition(draft, room, definition);
  for (const NodeIndex part : draft.parts_of(definition)) {
    for (const Wire& wire : draft[part].inputs) {
      if (is_unnamed_let(draft[wire.from])) draft.touch(wire.from);
    }
  }
}

}  // namespace

Point operator+(Point a, Point b) {
  return {narrow(std::int64_t{a.x} + b.x), narrow(std::int64_t{a.y} + b.y)};
}
Point operator-(Point a, Point b) {
  return {narrow(std::int64_t{a.x} - b.x), narrow(std::int64_t{a.y} - b.y)};
}
Point middle(Point a, Point b) {
  return {narrow((std::int64_t{a.x} + b.x) / 2), narrow((std::int64_t{a.y} + b.y) / 2)};
}

Nodes isolate(Draft& draft, const Nodes& cards) {
  Nodes definitions;
  std::unordered_set<NodeIndex> seen;
  const auto add = [&](NodeIndex definition) {
    if (seen.insert(definition).second) definitions.push_back(definition);
  };
  for (const NodeIndex card : cards) {
    add(draft.define(card));
    if (draft[card].kind != NodeKind::State) continue;
    for (const NodeIndex next : nexts_of(draft, card)) {
      if (draft.parent(next) == draft.parent(card)) add(next);
    }
  }
  for (const NodeIndex definition : definitions) define_feeders(draft, definition);
  return definitions;
}

Point origin_of(const Draft& draft, NodeIndex room) {
  Point origin;
  for (; !draft.is_definition(room); room = draft.room_of(room))
    origin = origin + draft.position(draft.head_of(room)).value_or(Point{});
  return origin;
}

Nodes placed_in(const Draft& draft, NodeIndex definition) {
  Nodes placed;
  for (Nodes pending{definition}; !pending.empty();) {
    const NodeIndex index = pending.back();
    pending.pop_back();
    if (draft.position(index)) placed.push_back(index);
    const Node& node = draft[index];
    if (node.kind == NodeKind::Lambda || node.kind == NodeKind::Function || node.kind == NodeKind::Test)
      continue;
    for (const Wire& wire : node.inputs) {
      if (!draft.is_definition(wire.from)) pending.push_back(wire.from);
    }
  }
  return placed;
}

std::optional<std::pair<Point, Point>> bounds_of(const Draft& draft, const Nodes& definitions) {
  std::optional<std::pair<Point, Point>> bounds;
  for (const NodeIndex definition : definitions) {
    for (const NodeIndex node : placed_in(draft, definition)) {
      const Point at = draft.position(node).value_or(Point{});
      const auto [low, high] = bounds.value_or(std::pair(at, at));
      bounds = {{std::min(low.x, at.x), std::min(low.y, at.y)},
                {std::max(high.x, at.x), std::max(high.y, at.y)}};
    }
  }
  return bounds;
}

void shift(Draft& draft, NodeIndex definition, Point by) {
  for (const NodeIndex node : placed_in(draft, definition))
    draft.placement(node).position = draft.position(node).value_or(Point{}) + by;
}

void bring_inside(Draft& draft, NodeIndex card, NodeIndex frame) {
  Nodes moving;
  std::unordered_set<NodeIndex> seen;
  for (Nodes pending{card}; !pending.empty();) {
    const NodeIndex head = pending.back();
    pending.pop_back();
    const NodeIndex room = draft.room_of(head);
    const bool is_value = !draft.is_definition(head) || draft[head].kind == NodeKind::Let;
    if (!is_value || draft.holds(head, frame) || !draft.encloses(room, frame) ||
        draft.canvas_of(room) != draft.canvas_of(frame)) {
      refuse("A wire can leave a frame or a function only as its result.");
    }
    const NodeIndex let = draft.define(head);
    if (!seen.insert(let).second) continue;
    moving.push_back(let);
    for (const End use : draft.uses(let)) {
      if (!draft.encloses(frame, draft.room_at(use))) pending.push_back(draft.head_of(use.node));
    }
  }
  for (const NodeIndex let : isolate(draft, moving)) {
    if (const std::optional<Point> old = draft.position(let)) {
      const Point at = *old + origin_of(draft, draft.room_of(let)) - origin_of(draft, frame);
      draft.placement(let).position = {std::max(at.x, frame_inset.x), std::max(at.y, frame_inset.y)};
    }
    relocate(draft, let, frame);
  }
}

void apply(Edit& edit, const Move& command) {
  Draft& draft = edit.draft();
  std::vector<StableId> moved;
  for (const auto& [id, at] : command.cards) {
    const NodeIndex card = edit.card(id);
    const bool is_result = id == command.canvas && draft[card].kind == NodeKind::Function;
    (is_result ? draft.placement(card).result : draft.placement(card).position) = at;
    if (!is_result && draft[card].kind != NodeKind::Parameter) moved.push_back(id);
  }
  if (!command.into) return;
  const NodeIndex room = edit.room(*command.into);
  Nodes cards = edit.cards(moved);
  std::erase_if(cards, [&](NodeIndex card) { return draft.room_of(card) == room; });
  for (const NodeIndex definition : isolate(draft, cards)) {
    require_movable(draft, definition, room);
    relocate(draft, definition, room);
  }
}

void apply(Edit& edit, const SetBackdrops& command) {
  edit.draft().placement(edit.room(command.canvas)).frames = command.frames;
}

}  // namespace toco::editor::edit
