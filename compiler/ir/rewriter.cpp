#include "compiler/ir/rewriter.h"

#include <utility>

#include "compiler/ir/deep_stack.h"

namespace toco::ir {

Rewriter::Rewriter(const Function& from, Builder& to) : from_(from), to_(to), scopes_(1) {}

Rewriter::Scope& Rewriter::enter(BodyId old_body, Scope& parent, BodyId context,
                                 std::span<const NodeId> arguments) {
  Scope& scope = scopes_.emplace_back(Scope{old_body, &parent, context});
  for (std::size_t k = 0; k < arguments.size(); ++k) scope.copies[from_[old_body].params[k]] = arguments[k];
  return scope;
}

Rewriter::Scope* Rewriter::find(BodyId old_body, Scope& scope) {
  Scope* found = &scope;
  while (found != nullptr && found->old_body != old_body) found = found->parent;
  return found;
}

NodeId Rewriter::rewrite(NodeId old, Scope& scope) {
  Scope* home = find(from_[old].scope, scope);
  if (home == nullptr || (home == &root() && &from_ == &to_.function())) return old;
  if (const auto known = home->copies.find(old); known != home->copies.end()) return known->second;
  check_stack();
  const OriginId outer = std::exchange(to_.origin, from_[old].origin);
  const NodeId made = visit(old, *home);
  to_.origin = outer;
  return home->copies[old] = made;
}

Nodes Rewriter::rewrite(std::span<const NodeId> old, Scope& scope) {
  Nodes made;
  made.reserve(old.size());
  for (const NodeId id : old) made.push_back(rewrite(id, scope));
  return made;
}

NodeId Rewriter::copy(NodeId old, Scope& scope) {
  const Node& node = from_[old];
  Node made{.op = node.op, .type = node.type, .layout = node.layout, .imm = node.imm};
  made.operands = rewrite(node.operands, scope);
  if (is_kernel(node.op)) made.body = copy_body(node.body, scope);
  if (node.op == Op::Reduce) made.combine = copy_body(node.combine, scope);
  return to_.add(std::move(made));
}

BodyId Rewriter::copy_body(BodyId old, Scope& scope) {
  const Body& body = from_[old];
  const BodyId made = to_.open(scope.context, rewrite(body.bounds, scope));
  for (std::size_t k = body.bounds.size(); k < body.params.size(); ++k)
    to_.add_param(made, from_[body.params[k]].type);
  to_.function().bodies[made].fused = body.fused;
  Scope& inside = enter(old, scope, made, to_.function()[made].params);
  to_.close(made, rewrite(body.results, inside), body.layouts);
  return made;
}

void Rewriter::run() {
  for (const NodeId param : from_[root_body].params)
    root().copies[param] = to_.add_param(root_body, from_[param].type);
  Nodes results = rewrite(from_.results(), root());
  std::erase_if(results, [&](NodeId id) {
    const Node& node = to_[id];
    if (node.op != Op::Write) return false;
    const Node& value = to_[node.operands[1]];
    return to_.bits(node.operands[0]) == 0 || (value.op == Op::Read && value.imm == node.imm);
  });
  to_.close(root_body, std::move(results));
}

}  // namespace toco::ir
