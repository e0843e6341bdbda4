// Checks a finished schedule from its steps alone: guards are rebuilt from the branches that are really
// there.
#include <fmt/core.h>

#include <set>
#include <stdexcept>

#include "compiler/ir/print.h"
#include "compiler/schedule/planner.h"
#include "compiler/schedule/print.h"

namespace toco::schedule {
namespace {

using ir::NodeId;
using ir::Op;

class Verifier {
 public:
  explicit Verifier(const Planner& planner)
      : planner_(planner), function_(planner.function), bdds_(planner.conditions.bdds) {}

  void check_body(ir::BodyId body) {
    check_region(body, planner_.schedule.bodies.at(body), Bdd::True);
    for (const NodeId id : function_[body].results) {
      const bool is_sink = function_[id].op == Op::Write && planner_.demand.of(id) != Bdd::False;
      require(!is_sink || ran_.contains(id), id, "is a sink, and never runs");
    }
  }

 private:
  void require(bool holds, NodeId id, std::string_view fault) const {
    if (holds) return;
    throw std::logic_error(fmt::format("compiler bug: in this schedule, `{}` {}\n{}",
                                       ir::print_node(planner_.module, function_, id), fault,
                                       print(planner_.module, function_, planner_.schedule)));
  }

  /// Something reads `id` wherever `when` holds.
  void check_read(ir::BodyId body, NodeId id, Bdd when) {
    const ir::Node& node = function_[id];
    if (node.scope != body) return;
    if (const auto moved = moved_.find(id); moved != moved_.end()) {
      require(bdds_.excludes(moved->second, when), id, "is read after it was taken or dropped");
    }
    if (ir::is_ambient(node.op) || when == Bdd::False) return;
    const auto ran = ran_.find(planner_.definer(id));
    require(ran != ran_.end() && bdds_.implies(when, ran->second), id,
            "is read where it has not been computed");
  }

  void check_needs(ir::BodyId body, const Step& step, const std::vector<Need>& needs, Bdd guard) {
    for (const Need& need : needs) {
      // A captured node that only gives a condition inside the kernel is there as that condition's variables.
      const bool is_read = need.position != Need::captured || function_[need.node].is_ref();
      if (is_read && (need.position != Need::captured || ran_.contains(planner_.definer(need.node)) ||
                      ir::is_ambient(function_[need.node].op))) {
        check_read(body, need.node, bdds_.both(guard, need.when));
      }
    }
    for (const Need& need : needs) {
      if (need.position != Need::captured && step.moves[need.position])
        take(need.node, bdds_.both(guard, need.when));
    }
    for (const NodeId spare : step.spares) {
      if (spare != ir::no_node) take(spare, guard);
    }
  }

  void take(NodeId array, Bdd when) {
    require(is_owner(function_, array), array, "is borrowed, and cannot be taken");
    moved_[array] = bdds_.either(moved_[array], when);
  }

  void check_compute(ir::BodyId body, const Step& step, Bdd guard) {
    const ir::Node& node = function_[step.node];
    require(node.scope == body, step.node, "is in the wrong body");
    require(!tested_.contains(step.node), step.node, "is tested before it is computed");
    require(ir::is_speculable(node) || guard == planner_.demand.of(step.node), step.node,
            "does not run exactly when it is needed");
    require(node.op != Op::Write || guard == planner_.conditions.of(node.operands[0]), step.node,
            "does not follow its condition");
    check_needs(body, step, planner_.demand.needs(step.node), guard);
    require(ran_.emplace(step.node, guard).second, step.node, "is computed twice");
    for (const ir::BodyId inner : node.bodies()) check_body(inner);
  }

  void check_region(ir::BodyId body, RegionId region, Bdd guard) {
    for (const Step& step : planner_.schedule.regions[region].steps) {
      if (step.kind == Step::Kind::Compute) check_compute(body, step, guard);
      if (step.kind == Step::Kind::Yield) check_needs(body, step, planner_.demand.yields(body), guard);
      if (step.kind == Step::Kind::Drop) take(step.node, guard);
      if (step.kind != Step::Kind::Branch) continue;
      if (step.node != ir::no_node) tested_.insert(planner_.definer(step.node));
      for (const Decision& decision : step.formula) tested_.insert(planner_.definer(decision.variable));
      const Bdd formula = step.formula.empty() ? Bdd::True : planner_.conditions.from_decisions(step.formula);
      for (const Arm& arm : step.arms) {
        const Bdd test = step.node != ir::no_node ? planner_.conditions.is(step.node, arm.value)
                         : arm.value != 0         ? formula
                                                  : bdds_.negate(formula);
        check_region(body, arm.region, bdds_.both(guard, test));
      }
    }
  }

  const Planner& planner_;
  const ir::Function& function_;
  Bdds& bdds_;
  std::unordered_map<NodeId, Bdd> ran_;
  std::unordered_map<NodeId, Bdd> moved_;
  std::set<NodeId> tested_;
};

}  // namespace

void verify(const Planner& planner) { Verifier(planner).check_body(ir::root_body); }

}  // namespace toco::schedule
