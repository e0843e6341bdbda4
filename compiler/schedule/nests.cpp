#include "compiler/schedule/nests.h"

#include <algorithm>

namespace toco::schedule {
namespace {

using ir::NodeId;

/// How many of its siblings a formula is compared with, to find one that it implies.
constexpr std::size_t max_comparisons = 32;

struct Remainder {
  Bdd guard;
  Bdd rest;  ///< What its literals leave of it.
};

}  // namespace

Nests::Nests(Conditions& conditions, const Demand& demand, const std::vector<Bdd>& guards) {
  Bdds& bdds = conditions.bdds;
  nests_.add({});
  std::vector<std::vector<std::pair<NodeId, Word>>> literals;
  std::map<NodeId, int> popularity;
  for (const Bdd guard : guards) {
    literals.push_back(conditions.literals(guard));
    for (const auto& [variable, value] : literals.back()) ++popularity[variable];
  }

  std::map<NestId, std::vector<Remainder>> remainders;
  for (std::size_t k = 0; k < guards.size(); ++k) {
    std::ranges::sort(literals[k], {}, [&](const auto& literal) {
      return std::tuple(-popularity[literal.first], demand.position(literal.first), literal.first);
    });
    NestId nest = root;
    const bool is_conjunction = literals[k].size() == conditions.variables(guards[k]).size();
    Bdd rest = is_conjunction ? Bdd::True : guards[k];
    for (const auto& [variable, value] : literals[k]) {
      nest = child({.parent = nest, .variable = variable, .value = value, .variables = {variable}});
      rest = bdds.given(rest, conditions.is(variable, value));
    }
    by_guard_[guards[k]] = nest;
    if (rest != Bdd::True) remainders[nest].push_back({guards[k], rest});
  }

  for (auto& [nest, siblings] : remainders) {
    // A weaker formula can only be a parent if it reads no variable that the stronger one does not.
    std::ranges::stable_sort(
        siblings, {}, [&](const Remainder& sibling) { return conditions.variables(sibling.rest).size(); });
    for (std::size_t k = 0; k < siblings.size(); ++k) {
      NestId parent = nest;
      Bdd test = siblings[k].rest;
      for (std::size_t other = k; other-- > 0 && k - other <= max_comparisons;) {
        const ir::Nodes& mine = conditions.variables(test);
        const auto shared = [&](NodeId variable) { return std::ranges::count(mine, variable) != 0; };
        if (!std::ranges::all_of(conditions.variables(siblings[other].rest), shared) ||
            !bdds.implies(test, siblings[other].rest))
          continue;
        parent = by_guard_[siblings[other].guard];
        test = bdds.simplify(test, siblings[other].rest);
        break;
      }
      // A formula and its negation are the two arms of one branch.
      const Bdd formula = std::min(test, bdds.negate(test));
      by_guard_[siblings[k].guard] = test == Bdd::True ? parent
                                                       : child({.parent = parent,
                                                                .formula = formula,
                                                                .value = formula == test ? 1U : 0U,
                                                                .variables = conditions.variables(test)});
    }
  }
}

NestId Nests::child(Nest nest) {
  const auto [entry, added] = children_.try_emplace({nest.parent, nest.variable, nest.formula, nest.value});
  nest.depth = nests_[nest.parent].depth + 1;
  if (added) entry->second = nests_.add(std::move(nest));
  return entry->second;
}

NestId Nests::common(NestId a, NestId b) const {
  while (a != b) {
    NestId& deeper = nests_[a].depth > nests_[b].depth ? a : b;
    deeper = nests_[deeper].parent;
  }
  return a;
}

std::vector<NestId> Nests::path(NestId id) const {
  std::vector<NestId> steps;
  for (; id != root; id = nests_[id].parent) steps.push_back(id);
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace toco::schedule
