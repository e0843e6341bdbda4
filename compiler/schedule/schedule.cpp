#include "compiler/schedule/schedule.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "compiler/ir/deep_stack.h"
#include "compiler/schedule/planner.h"

namespace toco::schedule {
namespace {

using ir::NodeId;
using ir::Op;

// Up to these costs, the nodes of one guard run unguarded. A branch in a kernel first has to test its lanes.
constexpr int cheap_in_function = 10;
constexpr int cheap_in_kernel = 24;

/// The guards whose nodes are worth a region of their own.
std::set<Bdd> costly_guards(Planner& planner, ir::BodyId body) {
  const auto is_outer = [&](NodeId variable) { return planner.function[variable].scope != body; };
  const auto has_outer_test = [&](Bdd guard) {
    return std::ranges::all_of(planner.conditions.variables(guard), is_outer) ||
           std::ranges::any_of(std::views::keys(planner.conditions.literals(guard)), is_outer);
  };
  std::map<Bdd, int> costs;
  std::set<Bdd> costly;
  for (const NodeId id : planner.demand.order(body)) {
    const ir::Node& node = planner.function[id];
    const Bdd guard = planner.demand.of(id);
    if (guard == Bdd::False || node.op == Op::Result) continue;
    // A test that is the same for every item is foreseen by the processor, and spares the memory traffic.
    const bool spares_loads = node.op == Op::Item && body != ir::root_body && has_outer_test(guard);
    const int cost = costs[guard] += info(node.op).cost;
    if (!ir::is_speculable(node) || spares_loads ||
        cost > (body == ir::root_body ? cheap_in_function : cheap_in_kernel))
      costly.insert(guard);
  }
  return costly;
}

/// Gives each needed node of a body its nest, going backward. A costly node gets that of its guard, and a
/// cheap one the innermost that holds all its users.
class Placer {
 public:
  Placer(Planner& planner, ir::BodyId body, const std::set<Bdd>& costly, const Nests& nests)
      : planner_(planner),
        function_(planner.function),
        body_(body),
        costly_(costly),
        nests_(nests),
        tested_(nests.size()) {}

  std::vector<Task> run() {
    for (const Need& need : planner_.demand.yields(body_)) use(need.node, Nests::root);
    std::vector<Task> tasks;
    for (const NodeId id : std::views::reverse(planner_.demand.order(body_))) {
      const ir::Node& node = function_[id];
      const Bdd guard = planner_.demand.of(id);
      if (guard == Bdd::False || (node.op != Op::Write && !wanted_.contains(id))) continue;
      if (node.op == Op::Result) {
        planner_.schedule.results[node.operands[0]].push_back(id);
        use(node.operands[0], Nests::root);
      } else {
        tasks.push_back(place(id, costly_.contains(guard) ? nests_.of(guard) : latest_nest(id)));
      }
    }
    planner_.schedule.captures[body_].assign(captures_.begin(), captures_.end());
    std::ranges::reverse(tasks);
    return tasks;
  }

 private:
  void use(NodeId id, NestId nest) {
    if (function_[id].scope != body_) {
      captures_.insert(id);
    } else if (const auto [entry, added] = wanted_.try_emplace(id, nest); !added) {
      entry->second = nests_.common(entry->second, nest);
    }
  }

  [[nodiscard]] NestId latest_nest(NodeId id) const {
    const auto is_known = [&](NodeId variable) { return planner_.demand.precedes(variable, id); };
    NestId nest = Nests::root;
    for (const NestId inner : nests_.path(wanted_.at(id))) {
      if (!std::ranges::all_of(nests_[inner].variables, is_known)) break;
      nest = inner;
    }
    return nest;
  }

  Task place(NodeId id, NestId nest) {
    Task task{id, nest};
    std::map<NodeId, Bdd> captured;
    for (const ir::BodyId inner : function_[id].bodies()) {
      plan_body(planner_, inner);
      for (const NodeId outer : planner_.schedule.captures[inner]) captured[outer] = planner_.demand.of(id);
    }
    for (const Need& need : planner_.demand.needs(id)) {
      if (need.position != Need::captured) task.inputs.push_back(need);
    }
    // An array is needed only where the body reads it; a variable, wherever the body may test it.
    std::map<NodeId, Bdd> read;
    for (const Need& need : planner_.demand.needs(id)) {
      if (need.position == Need::captured && function_[need.node].is_ref())
        read[need.node] = planner_.conditions.bdds.either(read[need.node], need.when);
    }
    for (const auto& [outer, when] : captured)
      task.inputs.push_back({outer, function_[outer].is_ref() ? read[outer] : when, Need::captured});
    for (const Need& input : task.inputs) use(input.node, nest);
    std::erase_if(task.inputs, [&](const Need& input) { return function_[input.node].scope != body_; });

    for (const NestId step : nests_.path(nest)) {
      for (const NodeId variable : nests_[step].variables) {
        if (!tested_[step]) use(variable, nests_[step].parent);
        if (function_[variable].scope != body_) continue;
        task.inputs.push_back({variable, Bdd::True, Need::captured});
        ++task.tests;
      }
      tested_[step] = true;
    }
    return task;
  }

  Planner& planner_;
  const ir::Function& function_;
  ir::BodyId body_;
  const std::set<Bdd>& costly_;
  const Nests& nests_;
  ir::Facts<NestId, bool> tested_;
  std::unordered_map<NodeId, NestId> wanted_;
  std::set<NodeId> captures_;
};

/// Runs `work` with ever smaller formulas until it stays within the budget.
template <class Work>
auto within_budget(const ir::Module& module, const ir::Function& function, Budget budget, Work work) {
  const ir::Usage usage(function);
  while (true) {
    try {
      Conditions conditions(function, usage, budget);
      return work(usage, conditions, Demand(module, function, usage, conditions));
    } catch (const OverBudget&) {
      if (budget.total_nodes > 1 << 28) throw ir::TooLarge("the program has too many conditions to schedule");
      // With formulas of one variable, the nodes needed grow only as the program does.
      if (budget.formula_nodes <= 1) budget.total_nodes *= 4;
      budget.formula_nodes = std::max(budget.formula_nodes / 8, 1);
    }
  }
}

}  // namespace

bool is_owner(const ir::Function& function, NodeId id) {
  const ir::Node& node = function[id];
  if (!node.is_ref() || node.op == Op::Const || node.op == Op::Read || node.op == Op::Data) return false;
  if (node.op == Op::Param) return node.body != ir::root_body;
  return node.op != Op::Result || function[node.operands[0]].op != Op::Once;
}

void plan_body(Planner& planner, ir::BodyId body) {
  const std::set<Bdd> costly = costly_guards(planner, body);
  const Nests nests(planner.conditions, planner.demand, {costly.begin(), costly.end()});
  std::vector<Task> tasks = Placer(planner, body, costly, nests).run();
  order_tasks(planner, tasks);
  const RegionId region = planner.schedule.bodies[body] = build_regions(planner, nests, tasks);
  planner.schedule.regions[region].steps.push_back({.kind = Step::Kind::Yield});
  route_values(planner, body, tasks);
}

Schedule plan(const ir::Module& module, const ir::Function& function, Budget budget) {
  return within_budget(module, function, budget,
                       [&](const ir::Usage& usage, Conditions& conditions, const Demand& demand) {
                         Schedule schedule;
                         Planner planner{module, function, usage, conditions, demand, schedule};
                         plan_body(planner, ir::root_body);
                         verify(planner);
                         return schedule;
                       });
}

static_assert(always_demanded == static_cast<int>(Bdd::True));

ir::Facts<NodeId, int> demand_classes(const ir::Module& module, const ir::Function& function) {
  return within_budget(module, function, {}, [&](const ir::Usage& usage, Conditions&, const Demand& demand) {
    ir::Facts<NodeId, int> classes(function.nodes.size());
    for (const NodeId id : usage.live) classes[id] = static_cast<int>(demand.of(id));
    return classes;
  });
}

}  // namespace toco::schedule
