// The part of `Draft` that knows of cards, and of where definitions stand.
#include <algorithm>
#include <utility>

#include "graph-editor/edit/comments.h"
#include "graph-editor/edit/draft.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

bool has_parameters(const Node& node) {
  return node.kind == NodeKind::Function || node.kind == NodeKind::Lambda;
}
bool lists_definitions(const Node& node) {
  return node.kind == NodeKind::Module || node.kind == NodeKind::Block;
}

}  // namespace

std::optional<Point> Draft::position(NodeIndex node) const {
  const auto found = graph_.placements.find(graph_[node].id);
  return found == graph_.placements.end() ? std::nullopt : found->second.position;
}

bool Draft::is_bypassed(NodeIndex node) const {
  const auto found = graph_.placements.find(graph_[node].id);
  return found != graph_.placements.end() && found->second.bypassed;
}

void Draft::hand_over(NodeIndex from, NodeIndex to) {
  note(from).card = false;
  if (!graph_.placements.contains(graph_[from].id)) return;
  Placement& old = placement(from);
  placement(to).position = std::exchange(old.position, std::nullopt);
  placement(to).references.merge(old.references);
  old.references.clear();
}

bool Draft::is_card(NodeIndex node) const {
  return !is_definition(node) && (notes_[slot(node)].card || position(node));
}

NodeIndex Draft::head_of(NodeIndex node) const {
  while (!is_definition(node) && !is_card(node)) node = parent(node);
  return node;
}

Nodes Draft::parts_of(NodeIndex top) const {
  Nodes parts;
  for (Nodes pending{top}; !pending.empty();) {
    const NodeIndex part = parts.emplace_back(pending.back());
    pending.pop_back();
    const Node& node = graph_[part];
    if (has_parameters(node) || node.kind == NodeKind::Test) continue;
    for (auto wire = node.inputs.rbegin(); wire != node.inputs.rend(); ++wire) {
      if (!is_definition(wire->from) && !is_card(wire->from) && parent(wire->from) == part)
        pending.push_back(wire->from);
    }
  }
  return parts;
}

bool Draft::is_body(NodeIndex node) const {
  const Node& owner = graph_[parent(node)];
  return graph_[node].kind == NodeKind::Block &&
         (owner.kind == NodeKind::Test || (has_parameters(owner) && !position(node)));
}

NodeIndex Draft::room_of(NodeIndex node) const {
  if (graph_[node].kind == NodeKind::Parameter) return parent(node);
  for (;; node = parent(node)) {
    const NodeIndex owner = parent(node);
    if (lists_definitions(graph_[owner])) return is_body(owner) ? parent(owner) : owner;
    // A parameter's default is read in the room around its function.
    if (has_parameters(graph_[owner]) && graph_[node].kind != NodeKind::Parameter) return owner;
  }
}

NodeIndex Draft::room_at(End end) const {
  if (has_parameters(graph_[end.node])) return end.node;
  return room_of(graph_[end.node].kind == NodeKind::Parameter ? parent(end.node) : end.node);
}

bool Draft::encloses(NodeIndex outer, NodeIndex room) const {
  while (room != outer && room != Graph::root) room = room_of(room);
  return room == outer;
}

NodeIndex Draft::canvas_of(NodeIndex room) const {
  while (!is_definition(room)) room = room_of(room);
  return room;
}

std::optional<NodeIndex> Draft::find_block(NodeIndex room) const {
  if (lists_definitions(graph_[room])) return room;
  const NodeIndex body = graph_[room].inputs[0].from;
  return is_body(body) ? std::optional(body) : std::nullopt;
}

NodeIndex Draft::block_of(NodeIndex room) {
  if (const std::optional<NodeIndex> block = find_block(room)) return *block;
  const NodeIndex block = add(NodeKind::Block);
  const NodeIndex result = add(NodeKind::Return);
  graph_[result].inputs = std::exchange(graph_[room].inputs, {});
  link(result, graph_[result].inputs[0].from);
  append(room, block);
  insert_at(result, block, 0);
  returns_[room] = result;
  return block;
}

NodeIndex Draft::hold(NodeIndex expression) {
  const NodeIndex let = add(NodeKind::Let, {}, {expression});
  lifts_[let] = {expression};
  hand_over(expression, let);
  return let;
}

NodeIndex Draft::define(NodeIndex node) {
  if (is_definition(node)) return node;
  if (graph_[parent(node)].kind == NodeKind::Let && !is_card(node)) return parent(node);
  const End end = end_of(node);
  const bool parenthesized = wire(end).parenthesized;
  const NodeIndex let = hold(node);
  lifts_[let] = {node, end.node, parenthesized};
  put(end, let);
  place_before(let, end);
  return let;
}

void Draft::place_before(NodeIndex member, End end) {
  const NodeIndex block = block_of(room_at(end));
  NodeIndex next = follow(end).node;
  // A bare body may just have been replaced by a block.
  if (next == parent(block) && is_body(block)) return insert_at(member, block, 0);
  while (parent(next) != block) next = parent(next);
  insert_before(member, next);
}

Gap& Draft::gap_at(NodeIndex owner, std::size_t index) {
  Node& node = graph_[owner];
  return index < node.members.size() ? graph_[node.members[index]].gap : node.closing;
}

std::size_t Draft::place_of(NodeIndex member) const {
  const Nodes& members = graph_[parent(member)].members;
  return static_cast<std::size_t>(std::ranges::find(members, member) - members.begin());
}

void Draft::insert_before(NodeIndex member, NodeIndex next) {
  Gap heading = take_heading(graph_[next].gap);
  insert_at(member, parent(next), place_of(next));
  prepend(graph_[member].gap, std::move(heading));
}

void Draft::insert_at(NodeIndex member, NodeIndex owner, std::size_t index) {
  prepend(graph_[member].gap, take_trailing(gap_at(owner, index)));
  graph_[member].gap.line_break |= lists_definitions(graph_[owner]);
  Nodes& members = graph_[owner].members;
  members.insert(members.begin() + static_cast<std::ptrdiff_t>(index), member);
  note(member).parent = owner;
  touch(owner);
}

void Draft::detach(NodeIndex member) {
  const NodeIndex owner = parent(member);
  const std::size_t index = place_of(member);
  Nodes& members = graph_[owner].members;
  if (index == members.size()) return;
  members.erase(members.begin() + static_cast<std::ptrdiff_t>(index));
  Gap& own = graph_[member].gap;
  Gap& next = gap_at(owner, index);
  Gap heading = take_heading(own);
  for (std::string& line : take_trailing(next).lines) own.lines.push_back(std::move(line));
  prepend(next, std::move(heading));
  note(member).parent = Graph::root;
  note(member).moved = true;
  touch(member);
  touch(owner);
}

bool Draft::has_comment(NodeIndex member) const {
  const Node& owner = graph_[parent(member)];
  const std::size_t next = place_of(member) + 1;
  Gap own = graph_[member].gap;
  take_heading(own);
  return !own.lines.empty() ||
         (next < owner.members.size() ? graph_[owner.members[next]].gap : owner.closing).trailing;
}

}  // namespace toco::editor::edit
