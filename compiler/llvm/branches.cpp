// A uniform test is a jump. A varying one narrows the mask, and its arm is skipped if no lane is left.
#include <algorithm>

#include "compiler/llvm/emitter.h"

namespace toco::native {
namespace {

using schedule::Arm;
using schedule::RegionId;

constexpr Word max_table_entries = 4096;

}  // namespace

Value* Emitter::evaluate(const std::vector<schedule::Decision>& formula) {
  Values targets{b_.getFalse(), b_.getTrue()};
  for (const schedule::Decision& decision : formula) {
    Value* tested = value(decision.variable);
    Value* result = targets[decision.otherwise];
    for (const auto& [constant, target] : decision.cases) {
      Value* matches = b_.CreateICmpEQ(tested, llvm::ConstantInt::get(tested->getType(), constant));
      result = arithmetic({.op = ir::Op::Select}, {matches, targets[target], result});
    }
    targets.push_back(result);
  }
  return targets.back();
}

void Emitter::run_arms(const ir::Nodes& exports, std::span<const std::pair<llvm::BasicBlock*, RegionId>> arms,
                       ir::BodyId body, llvm::BasicBlock* merge) {
  const std::set<NodeId> exported(exports.begin(), exports.end());
  std::vector<std::tuple<NodeId, Value*, llvm::BasicBlock*>> made;
  for (const auto& [start, region] : arms) {
    b_.SetInsertPoint(start);
    const std::size_t mark = shadowed_.size();
    run_region(region, body);
    for (const auto& [id, before] : std::span(shadowed_).subspan(mark)) {
      if (exported.contains(id)) made.emplace_back(id, value(id), b_.GetInsertBlock());
    }
    unbind_to(mark);
    b_.CreateBr(merge);
  }
  b_.SetInsertPoint(merge);
  for (const auto& [id, result, end] : made) {
    llvm::PHINode* merged = b_.CreatePHI(result->getType(), 2);
    for (llvm::BasicBlock* from : llvm::predecessors(merge)) {
      merged->addIncoming(from == end ? result : llvm::Constant::getNullValue(result->getType()), from);
    }
    bind(id, {merged});
  }
}

void Emitter::varying_branch(const Step& step, ir::BodyId body, Value* tested) {
  for (const Arm& arm : step.arms) {
    Value* lanes = masked(b_.CreateICmpEQ(tested, llvm::ConstantInt::get(tested->getType(), arm.value)));
    const std::pair taken{block("some"), arm.region};
    llvm::BasicBlock* merge = block("merge");
    b_.CreateCondBr(any_lane(lanes), taken.first, merge);
    Value* outer = std::exchange(mask_, lanes);
    run_arms(step.exports, {&taken, 1}, body, merge);
    mask_ = outer;
  }
}

// A switch whose arms all switch on one other integer becomes a single jump table, which the processor has to
// guess once and not twice.
bool Emitter::branch_on_pair(const Step& step, ir::BodyId body) {
  const auto is_switch = [&](const Step& test) {
    return test.kind == Step::Kind::Branch && test.node != ir::no_node &&
           function_[test.node].type != Scalar::Bool && test.arms.back().value < max_table_entries;
  };
  if (!is_switch(step) || unit_.probes != nullptr) return false;
  const auto inner = [&](const Arm& arm) -> const std::vector<Step>& {
    return plan_.schedule.regions[arm.region].steps;
  };
  const NodeId second = inner(step.arms[0])[0].node;
  Word width = 0;
  std::size_t cases = 0;
  for (const Arm& arm : step.arms) {
    if (inner(arm).size() != 1 || !is_switch(inner(arm)[0]) || inner(arm)[0].node != second) return false;
    width = std::max(width, inner(arm)[0].arms.back().value + 1);
    cases += inner(arm)[0].arms.size();
  }
  const Word height = step.arms.back().value + 1;
  if (width * height > std::min<Word>(max_table_entries, 4 * cases) || is_varying(value(second)))
    return false;

  Value* row = b_.CreateZExt(value(step.node), b_.getInt64Ty());
  Value* column = b_.CreateZExt(value(second), b_.getInt64Ty());
  Value* listed =
      b_.CreateAnd(b_.CreateICmpULT(row, b_.getInt64(height)), b_.CreateICmpULT(column, b_.getInt64(width)));
  Value* entry = b_.CreateSelect(listed, b_.CreateAdd(b_.CreateMul(row, b_.getInt64(width)), column),
                                 b_.getInt64(width * height));
  llvm::BasicBlock* merge = block("merge");
  llvm::SwitchInst* jump = b_.CreateSwitch(entry, merge);
  std::vector<std::pair<llvm::BasicBlock*, RegionId>> arms;
  for (const Arm& outer : step.arms) {
    for (const Arm& arm : inner(outer)[0].arms) {
      arms.emplace_back(block("case"), arm.region);
      jump->addCase(b_.getInt64(outer.value * width + arm.value), arms.back().first);
    }
  }
  run_arms(step.exports, arms, body, merge);
  return true;
}

void Emitter::branch(const Step& step, ir::BodyId body) {
  Value* tested = step.node != ir::no_node ? value(step.node) : evaluate(step.formula);
  if (is_varying(tested)) return varying_branch(step, body, tested);
  if (branch_on_pair(step, body)) return;
  llvm::BasicBlock* merge = block("merge");
  std::vector<std::pair<llvm::BasicBlock*, RegionId>> arms;
  for (const Arm& arm : step.arms) arms.emplace_back(block("case"), arm.region);
  if (tested->getType()->isIntegerTy(1)) {
    std::array targets{merge, merge};
    for (std::size_t k = 0; k < arms.size(); ++k) targets[step.arms[k].value] = arms[k].first;
    b_.CreateCondBr(tested, targets[1], targets[0]);
  } else {
    llvm::SwitchInst* jump = b_.CreateSwitch(tested, merge);
    for (std::size_t k = 0; k < arms.size(); ++k) {
      jump->addCase(b_.getIntN(tested->getType()->getIntegerBitWidth(), step.arms[k].value), arms[k].first);
    }
  }
  run_arms(step.exports, arms, body, merge);
}

}  // namespace toco::native
