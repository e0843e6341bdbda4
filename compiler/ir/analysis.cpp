#include "compiler/ir/analysis.h"

#include <algorithm>

namespace toco::ir {

Nodes reachable(const Function& function, const Nodes& roots) {
  Facts<NodeId, bool> seen(function.nodes.size());
  Nodes found;
  const auto reach = [&](NodeId id) {
    if (seen[id]) return;
    seen[id] = true;
    found.push_back(id);
  };
  for (const NodeId root : roots) reach(root);
  for (std::size_t next = 0; next < found.size();) for_each_input(function, function[found[next++]], reach);
  std::ranges::sort(found);
  return found;
}

Usage::Usage(const Function& function)
    : live(reachable(function, function.results())),
      users(function.nodes.size()),
      members(function.bodies.size()),
      kernel_of(function.bodies.size(), no_node) {
  for (const NodeId id : live) {
    const Node& node = function[id];
    members[node.scope].push_back(id);
    for (const BodyId body : node.bodies()) kernel_of[body] = id;
    for_each_input(function, node, [&](NodeId input) { users[input].push_back(id); });
  }
  for (const NodeId result : function.results()) users[result].push_back(no_node);
}

std::int64_t body_cost(const Function& function, const Usage& usage, BodyId body) {
  constexpr std::int64_t usual_steps = 32;
  constexpr std::int64_t ceiling = 1'000'000;
  std::int64_t total = 0;
  for (const NodeId id : usage.members[body]) {
    const Node& node = function[id];
    total += info(node.op).cost;
    if (!is_kernel(node.op)) continue;
    const Node& bound = function[node.operands[0]];
    const std::int64_t steps = bound.op == Op::Const
                                   ? std::clamp<std::int64_t>(from_word<std::int32_t>(bound.imm), 0, 1024)
                                   : usual_steps;
    for (const BodyId inner : node.bodies()) total += steps * body_cost(function, usage, inner);
  }
  return std::min(total, ceiling);
}

bool is_plain(const Function& function, const Usage& usage, BodyId body) {
  const auto is_ref = [&](NodeId id) { return function[id].is_ref(); };
  if (std::ranges::any_of(function[body].params, is_ref)) return false;
  if (std::ranges::any_of(function[body].results, is_ref)) return false;
  return std::ranges::all_of(usage.members[body], [&](NodeId id) {
    const Node& node = function[id];
    if (node.is_ref() || info(node.op).kind == OpClass::Library) return false;
    return std::ranges::all_of(node.bodies(), [&](BodyId inner) { return is_plain(function, usage, inner); });
  });
}

bool is_speculable(const Node& node) {
  const OpClass kind = info(node.op).kind;
  return node.op == Op::Data || ((kind == OpClass::Arithmetic || kind == OpClass::Reader) && !node.is_ref());
}

bool at_own_index(const Function& function, const Node& item, BodyId body) {
  return item.op == Op::Item && item.operands.size() == 1 + function[body].bounds.size() &&
         std::equal(item.operands.begin() + 1, item.operands.end(), function[body].params.begin());
}

bool is_in_range(const Function& function, const Node& item) {
  if (item.op != Op::Item || function[item.operands[1]].op != Op::Param) return false;
  const BodyId body = function[item.operands[1]].body;
  if (!at_own_index(function, item, body)) return false;
  const Nodes& bounds = function[body].bounds;
  for (std::size_t axis = 0; axis < bounds.size(); ++axis) {
    const Node& bound = function[bounds[axis]];
    const bool is_size =
        bounds.size() == 1 ? bound.op == Op::Length : bound.op == Op::Size && bound.imm == axis;
    if (!is_size || bound.operands[0] != item.operands[0]) return false;
  }
  return true;
}

std::optional<Word> identity_of(Op op, Scalar type) {
  if (op == Op::And) return 1;
  if (op == Op::Or) return 0;
  if (!is_integer(type)) return std::nullopt;
  const Word ones = ~Word{0} >> (64 - 8 * size_of(type));
  if (op == Op::Add || op == Op::BitOr || op == Op::BitXor) return 0;
  if (op == Op::Multiply) return 1;
  if (op == Op::BitAnd) return ones;
  if (op == Op::Min) return is_signed(type) ? ones >> 1 : ones;
  if (op == Op::Max) return is_signed(type) ? (ones >> 1) + 1 : 0;
  return std::nullopt;
}

bool is_orderless(const Function& function, const Node& reduce) {
  const Body& combine = function[reduce.combine];
  const std::size_t leaves = combine.results.size();
  for (std::size_t k = 0; k < leaves; ++k) {
    const Node& node = function[combine.results[k]];
    const Nodes pair{combine.params[k], combine.params[leaves + k]};
    if (!identity_of(node.op, node.type) || !std::ranges::is_permutation(node.operands, pair)) return false;
  }
  return true;
}

}  // namespace toco::ir
