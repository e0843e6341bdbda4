// The part of `Draft` that ends a command.
#include <algorithm>
#include <memory_resource>
#include <utility>

#include "compiler/text/closing_section.h"
#include "compiler/text/lexer.h"
#include "graph-editor/edit/draft.h"
#include "graph-editor/edit/names.h"
#include "graph-editor/edit/printable.h"

namespace toco::editor::edit {

using namespace graph;

std::string Draft::fresh_name(std::string_view base) {
  for (; names_seen_ < graph_.nodes.size(); ++names_seen_) {
    const Node& node = graph_.nodes[names_seen_];
    if (is_member(node.kind) || node.kind == NodeKind::Name || node.kind == NodeKind::TypeName)
      names_.insert(written_name(node));
  }
  const bool placeholder = base == "_";
  std::string stem(base.substr(0, base.find_last_not_of("0123456789") + 1));
  if (stem == "_" && !placeholder) stem = "value";
  std::size_t& number = last_number_.try_emplace(stem, placeholder ? 0 : 1).first->second;
  std::string name(base);
  // `value` is the usual name for a wire that has none, and types are another set of names.
  while (name == "_" || !syntax::is_name(name) || spent_->contains(name) ||
         is_standard_value(*project_, name) || (name != "value" && is_standard_type(*project_, name)) ||
         !names_.insert(name).second) {
    name = stem + std::to_string(++number);
  }
  return name;
}

/// Where the value of an unnamed `Let` can stand in its stead.
std::optional<End> Draft::sole_use(NodeIndex let) const {
  const Note& own = notes_[slot(let)];
  if (own.uses_before == 1 && !own.touched) return std::nullopt;
  const NodeIndex value = at({let, 0});
  if (graph_[let].type || is_definition(value) || position(value)) return std::nullopt;
  const Ends ends = uses(let);
  if (ends.size() != 1 || has_comment(let)) return std::nullopt;
  const End use = ends[0];
  const Node& user = graph_[use.node];
  // With no position, the card would take the place of the reroute point that it feeds.
  if (is_unnamed_let(user) && !position(let) && position(use.node)) return std::nullopt;
  if (user.kind == NodeKind::Next && use.index == 1) return std::nullopt;
  if (room_at(use) != room_of(let) || holds(let, use.node)) return std::nullopt;
  return use;
}

void Draft::fold_lets() {
  for (std::uint32_t k = 0; k < graph_.nodes.size(); ++k) {
    const NodeIndex let{k};
    if (!is_alive(let) || !is_unnamed_let(graph_[let])) continue;
    const std::optional<End> use = sole_use(let);
    if (!use) continue;
    const Wire value = graph_[let].inputs[0];
    put(*use, value.from);
    Wire& wire = this->wire(*use);
    if (const auto lift = lifts_.find(let); lift != lifts_.end())
      wire.parenthesized = lift->second.parenthesized && lift->second.user == use->node;
    wire.gap.lines.insert(wire.gap.lines.end(), value.gap.lines.begin(), value.gap.lines.end());
    hand_over(let, value.from);
    const bool merges = graph_[use->node].kind == NodeKind::Let && !position(value.from);
    folded_[let] = merges ? use->node : value.from;
    discard(let);
  }
}

/// A block has a `return` or `out`s, and a body that has only a `return` is bare.
void Draft::tidy_block(NodeIndex block) {
  const NodeIndex owner = parent(block);
  if (graph_[owner].kind == NodeKind::Test) return;
  const Nodes members = graph_[block].members;
  const auto kind = [&](NodeIndex member) { return graph_[member].kind; };
  const auto result = std::ranges::find(members, NodeKind::Return, kind);
  const bool has_outs = std::ranges::count(members, NodeKind::Output, kind) > 0;
  if (has_outs && result != members.end() && kind(at({*result, 0})) == NodeKind::Hole) discard(*result);
  if (!has_outs && result == members.end())
    insert_at(add(NodeKind::Return, {}, {hole()}), block, members.size());

  if (!is_body(block) || graph_[block].members.size() != 1) return;
  const NodeIndex only = graph_[block].members[0];
  if (kind(only) != NodeKind::Return || holds_comment(graph_[only].gap) ||
      holds_comment(graph_[block].closing))
    return;
  Wire value = graph_[only].inputs[0];
  if (kind(value.from) == NodeKind::Block && !position(value.from)) return;
  const std::vector<std::string>& above = graph_[owner].inputs[0].gap.lines;
  value.gap.lines.insert(value.gap.lines.begin(), above.begin(), above.end());
  link(owner, value.from);
  graph_[owner].inputs[0] = std::move(value);
  returns_.erase(owner);
  discard(block);
}

void Draft::name_lets() {
  const auto lacks_name = [](const Node& node) { return is_unnamed_let(node) && node.text.empty(); };
  if (std::ranges::none_of(graph_.nodes, lacks_name)) return;
  for (const NodeIndex node : preorder(graph_)) {
    if (lacks_name(graph_[node])) graph_[node].text = fresh_name("_");
  }
}

NodeIndex Draft::final_head(NodeIndex head) const {
  for (auto next = folded_.find(head); next != folded_.end(); next = folded_.find(head)) head = next->second;
  return head;
}

void Draft::give_ids(Outcome& outcome) {
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<StableId, StableId> ids(&memory);
  for (std::size_t k = before().nodes.size(); k < graph_.nodes.size(); ++k) {
    const auto node = static_cast<NodeIndex>(k);
    if (graph_[node].id != provisional_id(node)) ids.emplace(provisional_id(node), graph_[node].id);
  }
  renumber(graph_);
  std::vector<StableId> old_ids;
  std::vector<bool> lacks_id;
  for (const Node& node : graph_.nodes) {
    old_ids.push_back(node.id);
    lacks_id.push_back(node.id == provisional_id(static_cast<NodeIndex>(node.id)));
  }
  if (std::ranges::count(lacks_id, true) > 0) syntax::derive_ids(graph_, lacks_id);
  ids.reserve(old_ids.size());
  for (std::size_t k = 0; k < old_ids.size(); ++k) ids.emplace(old_ids[k], graph_.nodes[k].id);

  for (auto& [id, placement] : std::exchange(graph_.placements, {})) {
    if (!ids.contains(id)) continue;
    for (const auto& [source, by_name] : std::exchange(placement.references, {})) {
      if (ids.contains(source)) placement.references[ids.at(source)] = by_name;
    }
    if (placement != Placement{})
      graph_.placements.emplace_hint(graph_.placements.end(), ids.at(id), std::move(placement));
  }
  for (StableId& id : outcome.made) id = ids.at(id);
  for (auto& [old, id] : outcome.renamed) id = ids.at(id);
  std::erase_if(outcome.renamed, [](const auto& entry) { return entry.first == entry.second; });
}

Graph Draft::settle(Outcome& outcome) && {
  fold_lets();
  for (std::uint32_t k = 0; k < graph_.nodes.size(); ++k) {
    const NodeIndex node{k};
    if (graph_[node].kind == NodeKind::Block && note(node).touched && is_alive(node)) tidy_block(node);
  }
  name_lets();
  check_names(*this);
  make_printable(*this);

  const auto report = [&](NodeIndex old, NodeIndex let) {
    const NodeIndex head = final_head(let);
    if (!is_new(old) && is_alive(head)) outcome.renamed[graph_[old].id] = graph_[head].id;
  };
  for (const auto& [let, lift] : lifts_) report(lift.expression, let);
  for (const auto& [let, head] : folded_) report(let, let);
  for (const NodeIndex node : made) {
    if (is_alive(final_head(node))) outcome.made.push_back(graph_[final_head(node)].id);
  }
  give_ids(outcome);
  return std::move(graph_);
}

}  // namespace toco::editor::edit
