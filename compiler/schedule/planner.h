// The stages that make a schedule from the demand, one body at a time. Each has a file of its own.
#pragma once

#include <unordered_map>

#include "compiler/schedule/nests.h"

namespace toco::schedule {

/// What all the stages share.
struct Planner {
  const ir::Module& module;
  const ir::Function& function;
  const ir::Usage& usage;
  Conditions& conditions;
  const Demand& demand;
  Schedule& schedule;

  /// The node whose step gives `id` its value: for a `Result`, its tuple.
  [[nodiscard]] ir::NodeId definer(ir::NodeId id) const {
    return function[id].op == ir::Op::Result ? function[id].operands[0] : id;
  }
};

/// A node that will run.
struct Task {
  ir::NodeId node{};
  NestId nest{};
  std::vector<Need> inputs;  ///< The values of this body that it reads, ambient ones too.
  std::size_t tests = 0;     ///< How many of those, at the end, only the branches around it read.
  ir::Nodes after;           ///< The tasks that must come before it.
};

/// Schedules a body and those inside it.
void plan_body(Planner& planner, ir::BodyId body);

/// How strongly a node wants to be the last to use one of its inputs: 0 if it only reads it, 1 if it can make
/// use of it, and 2 if it would otherwise cause a copy.
int claim(const Planner& planner, ir::NodeId user, const Need& input);

/// Sorts tasks so that readers of an array, or of a state, come before its update wherever that can be.
void order_tasks(Planner& planner, std::vector<Task>& tasks);

/// Puts sorted tasks into regions, with as few branches as their dependencies allow.
RegionId build_regions(Planner& planner, const Nests& nests, const std::vector<Task>& tasks);

/// Fills in how values travel among a body's regions: exports, moves, spares, drops and early reads.
void route_values(Planner& planner, ir::BodyId body, const std::vector<Task>& tasks);

/// Checks a schedule against the demand. @throws std::logic_error with the fault and the schedule.
void verify(const Planner& planner);

}  // namespace toco::schedule
