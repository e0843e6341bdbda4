#include "compiler/schedule/conditions.h"

#include <algorithm>
#include <bit>

#include "compiler/ir/deep_stack.h"

namespace toco::schedule {

using ir::NodeId;
using ir::Op;

namespace {

bool tests_integer(const ir::Function& function, const ir::Node& node) {
  return node.op == Op::Equal && is_integer(function[node.operands[0]].type) &&
         function[node.operands[1]].op == Op::Const;
}

}  // namespace

Conditions::Conditions(const ir::Function& function, const ir::Usage& usage, Budget budget)
    : function_(function),
      size_limit_(budget.formula_nodes),
      variables_(find_integers(function, usage)),
      bdds(count_bits(function, usage), budget.total_nodes) {}

std::map<NodeId, Conditions::Variable> Conditions::find_integers(const ir::Function& function,
                                                                 const ir::Usage& usage) {
  std::map<NodeId, Variable> integers;
  for (const NodeId id : usage.live) {
    const ir::Node& node = function[id];
    if (tests_integer(function, node))
      integers[node.operands[0]].values.push_back(function[node.operands[1]].imm);
  }
  std::erase_if(integers, [](const auto& entry) { return entry.second.values.size() < 2; });
  for (auto& [id, integer] : integers) {
    std::ranges::sort(integer.values);
    integer.bits = static_cast<int>(std::bit_width(integer.values.size()));
  }
  return integers;
}

// No bool needs more than one BDD variable, and no integer more than it has tests.
int Conditions::count_bits(const ir::Function& function, const ir::Usage& usage) {
  return static_cast<int>(std::ranges::count_if(usage.live, [&](NodeId id) {
    return function[id].type == Scalar::Bool && function[id].op != Op::Write;
  }));
}

Conditions::Variable& Conditions::variable(NodeId id) {
  Variable& found = variables_[id];
  if (found.first_bit < 0) {
    found.first_bit = static_cast<int>(owners_.size());
    owners_.insert(owners_.end(), static_cast<std::size_t>(found.bits), id);
  }
  return found;
}

Bdd Conditions::has_code(const Variable& variable, std::size_t code) {
  Bdd cube = Bdd::True;
  for (int bit = variable.bits; bit-- > 0;) {
    const Bdd set = bdds.variable(variable.first_bit + bit);
    cube = bdds.both((code >> bit & 1) != 0 ? set : bdds.negate(set), cube);
  }
  return cube;
}

Bdd Conditions::is(NodeId id, Word value) {
  const Variable& found = variable(id);
  if (found.values.empty()) return has_code(found, value);
  return has_code(found, 1 + static_cast<std::size_t>(std::ranges::lower_bound(found.values, value) -
                                                      found.values.begin()));
}

Bdd Conditions::of(NodeId condition) {
  if (const auto found = known_.find(condition); found != known_.end()) return found->second;
  ir::check_stack();
  const Bdd exact = translate(condition);
  const bool is_logic = ir::is_choice(function_[condition].op);
  return known_[condition] = is_logic && bdds.size(exact) > size_limit_ ? is(condition, 1) : exact;
}

Bdd Conditions::translate(NodeId id) {
  const ir::Node& node = function_[id];
  if (node.op == Op::Const) return node.imm != 0 ? Bdd::True : Bdd::False;
  if (tests_integer(function_, node) && variables_.contains(node.operands[0])) {
    return is(node.operands[0], function_[node.operands[1]].imm);
  }
  if (!ir::is_choice(node.op)) return is(id, 1);
  const Bdd first = of(node.operands[0]);
  if (node.op == Op::Not) return bdds.negate(first);
  const Bdd second = of(node.operands[1]);
  if (node.op == Op::Select) return bdds.choose(first, second, of(node.operands[2]));
  return node.op == Op::And ? bdds.both(first, second) : bdds.either(first, second);
}

const ir::Nodes& Conditions::variables(Bdd a) {
  const auto [entry, added] = supports_.try_emplace(a);
  if (added) {
    for (const int bit : bdds.support(a)) {
      const NodeId owner = owners_[static_cast<std::size_t>(bit)];
      if (entry->second.empty() || entry->second.back() != owner) entry->second.push_back(owner);
    }
  }
  return entry->second;
}

Bdd Conditions::without(Bdd a, const ir::Nodes& variables) {
  std::vector<int> bits;
  for (const NodeId id : variables) {
    const Variable& found = variable(id);
    for (int bit = 0; bit < found.bits; ++bit) bits.push_back(found.first_bit + bit);
  }
  return bits.empty() ? a : bdds.exists(a, bits);
}

Bdd Conditions::bounded(Bdd a) {
  if (bdds.size(a) <= size_limit_) return a;
  // The last tests of a long chain are the ones that tell its arms apart.
  Bdd cube = Bdd::True;
  const auto fixed = literals(a);
  for (std::size_t k = fixed.size(); k-- > 0 && bdds.size(cube) < size_limit_ / 4;) {
    cube = bdds.both(is(fixed[k].first, fixed[k].second), cube);
  }
  return cube;
}

std::vector<std::pair<NodeId, Word>> Conditions::literals(Bdd a) {
  std::vector<std::pair<NodeId, Word>> fixed;
  const std::vector<int> ones = bdds.example(a);
  const bool is_cube = bdds.is_cube(a);
  for (const NodeId id : variables(a)) {
    const Variable& found = variable(id);
    std::size_t code = 0;
    for (int bit = 0; bit < found.bits; ++bit)
      code |= std::size_t{std::ranges::binary_search(ones, found.first_bit + bit)} << bit;
    if (!found.values.empty() && (code == 0 || code > found.values.size())) continue;
    if ((is_cube && found.bits == 1) || bdds.implies(a, has_code(found, code)))
      fixed.emplace_back(id, found.values.empty() ? code : found.values[code - 1]);
  }
  return fixed;
}

std::vector<Decision> Conditions::to_decisions(Bdd a) {
  std::vector<Decision> decisions;
  std::map<Bdd, std::size_t> targets{{Bdd::False, 0}, {Bdd::True, 1}};
  const auto convert = [&](const auto& self, Bdd part) -> std::size_t {
    if (const auto found = targets.find(part); found != targets.end()) return found->second;
    Decision decision{variables(part).front()};
    const Variable& tested = variable(decision.variable);
    decision.otherwise = self(self, bdds.given(part, has_code(tested, 0)));
    for (std::size_t code = 1; code <= std::max<std::size_t>(tested.values.size(), 1); ++code) {
      const std::size_t target = self(self, bdds.given(part, has_code(tested, code)));
      if (target != decision.otherwise)
        decision.cases.emplace_back(tested.values.empty() ? 1 : tested.values[code - 1], target);
    }
    decisions.push_back(std::move(decision));
    return targets[part] = decisions.size() + 1;
  };
  convert(convert, a);
  return decisions;
}

Bdd Conditions::from_decisions(const std::vector<Decision>& decisions) {
  std::vector<Bdd> targets{Bdd::False, Bdd::True};
  for (const Decision& decision : decisions) {
    Bdd value = targets[decision.otherwise];
    for (const auto& [constant, target] : decision.cases)
      value = bdds.choose(is(decision.variable, constant), targets[target], value);
    targets.push_back(value);
  }
  return targets.back();
}

}  // namespace toco::schedule
