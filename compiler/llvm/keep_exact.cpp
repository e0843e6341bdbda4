#include "compiler/llvm/keep_exact.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace toco::native {
namespace {

bool is_fma(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::fma;
}

bool narrows_lanes(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(instruction) && instruction.getType()->isVectorTy() &&
         instruction.getType()->getScalarSizeInBits() <
             instruction.getOperand(0)->getType()->getScalarSizeInBits();
}

llvm::Value* convert_each_lane(llvm::IRBuilder<>& b, llvm::CastInst& cast) {
  auto* type = llvm::cast<llvm::FixedVectorType>(cast.getType());
  llvm::Value* result = llvm::PoisonValue::get(type);
  for (std::uint64_t lane = 0; lane < type->getNumElements(); ++lane) {
    llvm::Value* one = b.CreateCast(cast.getOpcode(), b.CreateExtractElement(cast.getOperand(0), lane),
                                    type->getElementType());
    result = b.CreateInsertElement(result, b.CreateArithmeticFence(one, one->getType()), lane);
  }
  return result;
}

}  // namespace

void keep_exact(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    llvm::IRBuilder<> b(&instruction);
    if (llvm::isa<llvm::FCmpInst>(instruction)) {
      for (llvm::Use& operand : instruction.operands()) {
        if (!llvm::isa<llvm::Constant>(operand)) operand.set(b.CreateFreeze(operand));
      }
    } else if (is_fma(instruction)) {
      b.SetInsertPoint(instruction.getNextNode());
      llvm::Value* fence = b.CreateArithmeticFence(&instruction, instruction.getType());
      instruction.replaceUsesWithIf(fence, [&](const llvm::Use& use) { return use.getUser() != fence; });
    } else if (narrows_lanes(instruction)) {
      instruction.replaceAllUsesWith(convert_each_lane(b, llvm::cast<llvm::CastInst>(instruction)));
      instruction.eraseFromParent();
    }
  }
}

}  // namespace toco::native
