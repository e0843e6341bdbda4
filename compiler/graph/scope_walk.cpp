#include "compiler/graph/scope_walk.h"

#include "compiler/graph/walk.h"

namespace toco::graph {

void ScopeWalk::walk() {
  for (const NodeIndex item : (*graph_)[Graph::root].members) {
    const Node& node = (*graph_)[item];
    if (node.kind == NodeKind::TypeAlias) types_.emplace(node.name, item);
    if (node.kind == NodeKind::Use) modules_.emplace(node.name, item);
  }
  follow(Graph::root);
  while (!pending_.empty()) {
    const auto [step, node] = pending_.back();
    pending_.pop_back();
    switch (step) {
      case Step::Visit: visit(node); break;
      case Step::Enter: enter(node); break;
      case Step::Leave: leave(node); break;
    }
  }
}

const std::vector<NodeIndex>& ScopeWalk::values_named(std::string_view name) const {
  static const std::vector<NodeIndex> none;
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : none;
}

std::optional<NodeIndex> ScopeWalk::type_named(std::string_view name) const {
  const auto found = types_.find(name);
  return found != types_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<NodeIndex> ScopeWalk::qualifier_of(std::string_view name) const {
  const std::size_t dot = name.find('.');
  const auto found = dot != std::string_view::npos ? modules_.find(name.substr(0, dot)) : modules_.end();
  return found != modules_.end() ? std::optional(found->second) : std::nullopt;
}

void ScopeWalk::visit(NodeIndex index) {
  const Node& node = (*graph_)[index];
  at_node(index);
  if (node.type) at_wire(index, type_wire);
  if (node.members.empty() || node.kind == NodeKind::EnumType) {
    follow_members(index);
    return visit_inputs(index);
  }
  pending_.emplace_back(Step::Leave, index);
  pending_.emplace_back(Step::Enter, index);
  // The defaults of parameters are read in the scope around the function, so before it is entered.
  if (node.kind == NodeKind::Function) follow_members(index);
}

void ScopeWalk::enter(NodeIndex index) {
  const Node& scope = (*graph_)[index];
  // Backward, so that of two definitions with one name the first is found.
  for (auto member = scope.members.rbegin(); member != scope.members.rend(); ++member) {
    if (defines_value((*graph_)[*member].kind)) values_[written_name((*graph_)[*member])].push_back(*member);
  }
  if (scope.kind != NodeKind::Function) follow_members(index);
  visit_inputs(index);
}

void ScopeWalk::leave(NodeIndex index) {
  for (const NodeIndex member : (*graph_)[index].members) {
    if (defines_value((*graph_)[member].kind)) values_[written_name((*graph_)[member])].pop_back();
  }
}

void ScopeWalk::follow_members(NodeIndex index) {
  for (const NodeIndex member : (*graph_)[index].members) follow(member);
}

void ScopeWalk::visit_inputs(NodeIndex index) {
  for (std::size_t k = 0; k < (*graph_)[index].inputs.size(); ++k) at_wire(index, static_cast<int>(k));
}

}  // namespace toco::graph
