#include "compiler/schedule/demand.h"

#include <ranges>
#include <utility>

#include "compiler/ir/deep_stack.h"

namespace toco::schedule {

using ir::NodeId;
using ir::Op;

Demand::Demand(const ir::Module& module, const ir::Function& function, const ir::Usage& usage,
               Conditions& conditions)
    : module_(module),
      function_(function),
      usage_(usage),
      conditions_(conditions),
      demand_(function.nodes.size(), Bdd::False),
      position_(function.nodes.size()),
      order_(function.bodies.size()),
      needs_(function.nodes.size()),
      yields_(function.bodies.size()) {
  for (const NodeId sink : function.results()) enumerate(sink);
  propagate(ir::root_body);
}

void Demand::enumerate(NodeId id) {
  const ir::Node& node = function_[id];
  if (position_[id] != 0 || ir::is_ambient(node.op)) return;
  ir::check_stack();
  bool first = true;
  ir::for_each_input(function_, node, [&](NodeId input) {
    enumerate(input);
    const bool chooses = node.op == Op::Write || ir::is_choice(node.op);
    if (std::exchange(first, false) && chooses) conditions_.of(input);
  });
  position_[id] = ++count_;
  order_[node.scope].push_back(id);
}

bool Demand::precedes(NodeId variable, NodeId id) const {
  const ir::BodyId scope = function_[variable].scope;
  return scope != function_[id].scope || position_[variable] < position_[id];
}

Bdd Demand::wire_condition(const ir::Node& node, std::size_t position) {
  if (node.op == Op::Literal) {
    const std::size_t leaf = position % (1 + module_.columns(node.layout).size());
    return leaf == 0 ? Bdd::True : conditions_.of(node.operands[position - leaf]);
  }
  if (position == 0 || (node.op != Op::And && node.op != Op::Or && node.op != Op::Select)) return Bdd::True;
  const Bdd first = conditions_.of(node.operands[0]);
  return node.op == Op::Or || position == 2 ? conditions_.bdds.negate(first) : first;
}

template <class Keep>
Bdd Demand::widen(Bdd a, Keep keep) {
  ir::Nodes dropped;
  for (const NodeId variable : conditions_.variables(a)) {
    if (!keep(variable)) dropped.push_back(variable);
  }
  return conditions_.without(a, dropped);
}

Demand::Captured Demand::propagate(ir::BodyId body) {
  Bdds& bdds = conditions_.bdds;
  Captured captured;
  const auto ask = [&](NodeId id, Bdd when) {
    if (function_[id].op == Op::Const) return;
    Bdd& total = function_[id].scope == body ? demand_[id] : captured[id];
    if (total != when && total != Bdd::True) total = conditions_.bounded(bdds.either(total, when));
  };
  const auto add_need = [&](std::vector<Need>& list, Need need) {
    if (need.when == Bdd::False || function_[need.node].op == Op::Const) return;
    list.push_back(need);
    ask(need.node, need.when);
  };

  const ir::Nodes& results = function_[body].results;
  const Op kernel = body == ir::root_body ? Op::Call : function_[usage_.kernel_of[body]].op;
  for (std::size_t k = 0; k < results.size(); ++k) {
    const ir::Node& result = function_[results[k]];
    if (result.op == Op::Write) {
      demand_[results[k]] = conditions_.of(result.operands[0]);
      ask(result.operands[0], Bdd::True);
      continue;
    }
    const bool gated = k > 0 && (kernel == Op::Collect || (kernel == Op::Loop && !result.is_ref()));
    add_need(yields_[body], {results[k], gated ? conditions_.of(results[0]) : Bdd::True, k});
  }

  for (const NodeId id : std::views::reverse(order_[body])) {
    const ir::Node& node = function_[id];
    const Bdd guard = demand_[id] =
        widen(demand_[id], [&](NodeId variable) { return precedes(variable, id); });
    if (guard == Bdd::False) continue;
    for (std::size_t k = node.op == Op::Write ? 1 : 0; k < node.operands.size(); ++k) {
      add_need(needs_[id], {node.operands[k], bdds.both(guard, wire_condition(node, k)), k});
    }
    for (const ir::BodyId inner : node.bodies()) {
      for (const auto& [outer, when] : propagate(inner))
        add_need(needs_[id], {outer, bdds.both(guard, when), Need::captured});
    }
    // An unchecked load may run even where it is not needed, so its array must be there throughout.
    if (ir::is_in_range(function_, node)) ask(node.operands[0], Bdd::True);
  }
  for (auto& [id, when] : captured)
    when = widen(when, [&](NodeId variable) { return function_[variable].scope != body; });
  return captured;
}

}  // namespace toco::schedule
