#include "compiler/llvm/widen_masks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/llvm/headers.h"

namespace toco::native {
namespace {

using llvm::Instruction;
using llvm::Value;

bool is_mask(const Value* value) {
  return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1);
}

class Widener {
 public:
  Widener(llvm::Function& function, unsigned lane_bits, unsigned register_bits)
      : function_(function),
        lane_bits_(lane_bits),
        register_bits_(register_bits),
        b_(function.getContext()) {}

  void run() {
    std::vector<Instruction*> instructions;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function_)) {
      for (Instruction& instruction : *block) instructions.push_back(&instruction);
    }
    b_.SetInsertPoint(function_.getEntryBlock().getFirstInsertionPt());
    for (llvm::Argument& argument : function_.args()) {
      if (is_mask(&argument)) wide_[&argument] = b_.CreateSExt(&argument, wide_type(&argument));
    }
    for (Instruction* instruction : instructions) visit(*instruction);
    for (llvm::PHINode* phi : phis_) {
      for (unsigned k = 0; k < phi->getNumIncomingValues(); ++k) {
        llvm::cast<llvm::PHINode>(wide_[phi])
            ->addIncoming(wide(phi->getIncomingValue(k)), phi->getIncomingBlock(k));
      }
    }
  }

 private:
  llvm::Type* wide_type(const Value* mask) const { return mask->getType()->getWithNewBitWidth(lane_bits_); }

  Value* wide(Value* mask) {
    if (llvm::isa<llvm::Constant>(mask)) return b_.CreateSExt(mask, wide_type(mask));
    Value* known = wide_.lookup(mask);
    return known != nullptr ? known
                            : llvm::PoisonValue::get(wide_type(mask));  // From a block that never runs.
  }

  Value* any_lane(Value* lanes) {
    for (unsigned count = llvm::cast<llvm::FixedVectorType>(lanes->getType())->getNumElements();
         count * lane_bits_ > register_bits_;) {
      count /= 2;
      Value* low = b_.CreateShuffleVector(lanes, llvm::createSequentialMask(0, count, 0));
      lanes = b_.CreateOr(low, b_.CreateShuffleVector(lanes, llvm::createSequentialMask(count, count, 0)));
    }
    return b_.CreateOrReduce(b_.CreateIsNeg(lanes));
  }

  /// `mask ? a + b : a` of integers, which needs no blend.
  Value* masked_sum(llvm::SelectInst& select) {
    auto* sum = llvm::dyn_cast<llvm::BinaryOperator>(select.getTrueValue());
    if (sum == nullptr || sum->getOpcode() != Instruction::Add ||
        sum->getOperand(0) != select.getFalseValue())
      return nullptr;
    Value* mask = wide(select.getCondition());
    if (mask->getType() != select.getType()) return nullptr;
    auto* step = llvm::dyn_cast<llvm::Constant>(sum->getOperand(1));
    if (step != nullptr && step->isOneValue()) return b_.CreateSub(sum->getOperand(0), mask);
    return b_.CreateAdd(sum->getOperand(0), b_.CreateAnd(sum->getOperand(1), mask));
  }

  void visit(Instruction& instruction) {
    b_.SetInsertPoint(&instruction);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      if (!is_mask(phi)) return;
      wide_[phi] = b_.CreatePHI(wide_type(phi), phi->getNumIncomingValues());
      phis_.push_back(phi);
      return;
    }
    if (is_mask(&instruction) && instruction.isBitwiseLogicOp()) {
      Value* made = b_.CreateBinOp(llvm::cast<llvm::BinaryOperator>(instruction).getOpcode(),
                                   wide(instruction.getOperand(0)), wide(instruction.getOperand(1)));
      wide_[&instruction] = made;
      return;
    }
    auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (intrinsic != nullptr && intrinsic->getIntrinsicID() == llvm::Intrinsic::vector_reduce_or &&
        is_mask(intrinsic->getArgOperand(0))) {
      return instruction.replaceAllUsesWith(any_lane(wide(intrinsic->getArgOperand(0))));
    }
    if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction);
        select != nullptr && is_mask(select->getCondition())) {
      if (Value* sum = masked_sum(*select)) return instruction.replaceAllUsesWith(sum);
    }
    for (llvm::Use& operand : instruction.operands()) {
      auto* compare = llvm::dyn_cast<llvm::CmpInst>(operand.get());
      const bool is_at_hand = compare != nullptr && compare->getParent() == instruction.getParent();
      if (is_mask(operand.get()) && !is_at_hand) operand.set(b_.CreateIsNeg(wide(operand.get())));
    }
    if (!is_mask(&instruction)) return;
    b_.SetInsertPoint(instruction.getNextNode());
    wide_[&instruction] = b_.CreateSExt(&instruction, wide_type(&instruction));
  }

  llvm::Function& function_;
  unsigned lane_bits_;
  unsigned register_bits_;
  llvm::IRBuilder<> b_;
  llvm::DenseMap<Value*, Value*> wide_;
  std::vector<llvm::PHINode*> phis_;
};

}  // namespace

void widen_masks(llvm::Function& function, unsigned register_bits) {
  const auto lane_bits =
      static_cast<unsigned>(function.getFnAttributeAsParsedInteger(lane_bits_attribute, 0));
  if (lane_bits != 0) Widener(function, lane_bits, register_bits).run();
}

}  // namespace toco::native
