#include "compiler/passes/terms.h"

#include <algorithm>

namespace toco::passes {

using ir::NodeId;
using ir::Op;

std::set<NodeId> carried(const ir::Usage& usage, NodeId loop, const ir::Body& body) {
  std::set<NodeId> found(body.params.begin() + 1, body.params.end());
  for (ir::Nodes open(found.begin(), found.end()); !open.empty();) {
    const NodeId id = open.back();
    open.pop_back();
    for (const NodeId user : usage.users[id]) {
      if (user != loop && found.insert(user).second) open.push_back(user);
    }
  }
  return found;
}

Term peel_choices(const ir::Function& function, const std::set<NodeId>& carried, NodeId accumulator,
                  NodeId next) {
  Term found{.term = next};
  while (function[found.term].op == Op::Select) {
    const ir::Nodes& operands = function[found.term].operands;
    const bool changes_if = operands[2] == accumulator;
    if ((!changes_if && operands[1] != accumulator) || carried.contains(operands[0])) break;
    found.conditions.emplace_back(operands[0], changes_if);
    found.term = operands[changes_if ? 1 : 2];
  }
  return found;
}

std::optional<Term> match_term(const ir::Function& function, const std::set<NodeId>& carried,
                               NodeId accumulator, NodeId next) {
  Term found = peel_choices(function, carried, accumulator, next);
  const ir::Node& step = function[found.term];
  if (!ir::identity_of(step.op, step.type) || std::ranges::count(step.operands, accumulator) != 1)
    return std::nullopt;
  found.op = step.op;
  found.term = step.operands[step.operands[0] == accumulator ? 1 : 0];
  return carried.contains(found.term) ? std::nullopt : std::optional(found);
}

std::optional<std::vector<Term>> terms_of(const ir::Function& function, const ir::Usage& usage, NodeId loop) {
  const ir::Body& body = function[function[loop].body];
  if (!always_goes_on(function, body)) return std::nullopt;
  const std::set<NodeId> dependent = carried(usage, loop, body);
  std::vector<Term> terms;
  for (std::size_t k = 1; k < body.params.size(); ++k) {
    const std::optional<Term> term = match_term(function, dependent, body.params[k], body.results[k]);
    if (!term) return std::nullopt;
    terms.push_back(*term);
  }
  return terms;
}

}  // namespace toco::passes
