// How many items a kernel handles at once.
#include <algorithm>
#include <bit>

#include "compiler/llvm/emitter.h"

namespace toco::native {
namespace {

using ir::NodeId;
using ir::Op;

constexpr std::int64_t short_step = 20;

struct Survey {
  int narrow = 0;         ///< Operations on bytes.
  int wide = 0;           ///< Operations on wider numbers, but for those that only form addresses.
  bool iterates = false;  ///< A loop whose every step waits for the last.
  bool gathers_in_loop = false;
  std::int64_t exit_cost = 0;  ///< Of a step of the costliest loop that waits for its own result to go on.
};

bool only_addresses(const Plan& plan, NodeId id) {
  const Op op = plan.function[id].op;
  return (op == Op::Add || op == Op::Subtract || op == Op::Multiply) &&
         std::ranges::all_of(plan.usage.users[id], [&](NodeId user) {
           const Op use = plan.function[user].op;
           return use == Op::Item ||
                  (use == Op::Add && std::ranges::all_of(plan.usage.users[user], [&](NodeId next) {
                     return plan.function[next].op == Op::Item;
                   }));
         });
}

void survey(const Plan& plan, ir::BodyId body, ir::BodyId kernel, Survey& found) {
  for (const NodeId id : plan.usage.members[body]) {
    const ir::Node& node = plan.function[id];
    for (const ir::BodyId inner : node.bodies()) survey(plan, inner, kernel, found);
    if (node.op == Op::Loop) found.iterates = true;
    if (node.op == Op::Loop && plan.function[plan.function[node.body].results[0]].op != Op::Const) {
      found.exit_cost = std::max(found.exit_cost, ir::body_cost(plan.function, plan.usage, node.body));
    }
    if (node.op == Op::Item && body != kernel && !ir::at_own_index(plan.function, node, body))
      found.gathers_in_loop = true;
    if (ir::is_tuple(node.op) || node.op == Op::Param || node.type == Scalar::Bool) continue;
    if (size_of(node.type) == 1) {
      ++found.narrow;
    } else if (!only_addresses(plan, id)) {
      ++found.wide;
    }
  }
}

}  // namespace

bool works_on_bytes(const Plan& plan, const ir::Node& kernel) {
  Survey found;
  survey(plan, kernel.body, kernel.body, found);
  return kernel.op == Op::Generate && found.wide == 0 && found.narrow > 0;
}

int choose_lanes(const Plan& plan, const Unit& unit, const ir::Node& kernel) {
  const Target& target = unit.target;
  const auto plain = [&](ir::BodyId body) { return ir::is_plain(plan.function, plan.usage, body); };
  if (unit.one_lane || !std::ranges::all_of(kernel.bodies(), plain)) return 1;
  Survey found;
  survey(plan, kernel.body, kernel.body, found);
  int lanes = target.vector_bytes() / 4;
  if (works_on_bytes(plan, kernel)) {
    lanes = target.vector_bytes();
  } else if (kernel.op != Op::Collect && found.iterates && !found.gathers_in_loop) {
    // One vector would leave the processor waiting on a single chain of results.
    // With 16 registers, four vectors of a short step would spend it on spills.
    lanes *= found.exit_cost > (target.simd == Simd::Avx512 ? 0 : short_step) ? 4 : 2;
  }
  const ir::Node& width = plan.function[kernel.operands[0]];
  if (width.op != Op::Const) return lanes;
  if (kernel.op == Op::Reduce && width.imm <= 4) return 1;
  return std::min(lanes, static_cast<int>(std::bit_ceil(std::min<Word>(width.imm, 1024))));
}

}  // namespace toco::native
