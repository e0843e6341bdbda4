// A loop that may run for long goes in strips, and looks at `Frame::cancel` before each; the steps of a strip
// have no test added. A cancelled loop just ends, with rubbish for its results, so that nothing is thrown on
// a worker thread. The machine then throws the tick away.
#include <algorithm>

#include "compiler/llvm/emitter.h"

namespace toco::native {

/// 0 if the kernel is sure to end soon.
std::uint32_t Emitter::steps_between_polls(const ir::Node& kernel) const {
  constexpr Word short_loop = 1024;
  constexpr std::uint32_t light_steps = 1 << 16;
  const auto may_take_long = [&](NodeId id) {
    const ir::Op op = function_[id].op;
    return ir::is_tuple(op) || (info(op).kind == ir::OpClass::Library && op != ir::Op::Set);
  };
  for (const ir::BodyId body : kernel.bodies()) {
    if (std::ranges::any_of(plan_.usage.members[body], may_take_long)) return 1;
  }
  const ir::Node& limit = function_[kernel.operands[0]];
  const bool runs_once = kernel.scope == ir::root_body && function_[ir::root_body].params.empty();
  if (runs_once && limit.op == ir::Op::Length) return 0;  // One pass over an array, like a `map`.
  return limit.op == ir::Op::Const && limit.imm <= short_loop ? 0 : light_steps;
}

/// Goes to `stopped` if the tick is cancelled. The accesses are volatile: atomic ones would keep LLVM from
/// moving any other load across them, and are the same instructions.
void Emitter::poll(llvm::BasicBlock* stopped) {
  llvm::MDNode* tag = unit_.alias_tags[ir::index_of(Memory::Frame)];
  Value* place = b_.CreateConstGEP1_64(b_.getInt8Ty(), frame_, offsetof(Frame, cancel));
  llvm::LoadInst* wish = b_.CreateLoad(b_.getInt32Ty(), place, true);
  wish->setMetadata(llvm::LLVMContext::MD_tbaa, tag);
  llvm::BasicBlock* cancelled = block("cancelled");
  llvm::BasicBlock* running = block("running");
  b_.CreateCondBr(b_.CreateIsNotNull(wish), cancelled, running,
                  llvm::MDBuilder(b_.getContext()).createUnlikelyBranchWeights());
  b_.SetInsertPoint(cancelled);
  b_.CreateStore(b_.getInt32(static_cast<std::uint32_t>(Cancel::Obeyed)), place, true)
      ->setMetadata(llvm::LLVMContext::MD_tbaa, tag);
  b_.CreateBr(stopped);
  b_.SetInsertPoint(running);
}

Value* Emitter::end_of_strip(Value* from, Value* limit, std::uint32_t steps) {
  // LLVM does not see this through the two loops, and needs it to count in a whole register.
  b_.CreateAssumption(b_.CreateIsNotNeg(from));
  return b_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, b_.CreateAdd(from, b_.getInt32(steps)), limit);
}

/// As `count`, from 0 to `steps`.
void Emitter::count_and_poll(const ir::Node& kernel, Value* steps, const std::function<void(Value*)>& body) {
  const std::uint32_t strip_steps = steps_between_polls(kernel);
  if (strip_steps == 0) return count(b_.getInt32(0), steps, 1, body);
  const Variable from = variable(b_.getInt32(0));
  llvm::BasicBlock* strip = block("strip");
  llvm::BasicBlock* done = block("strips_done");
  b_.CreateCondBr(b_.CreateICmpSGT(steps, b_.getInt32(0)), strip, done);
  b_.SetInsertPoint(strip);
  poll(done);
  Value* to = end_of_strip(get(from), steps, strip_steps);
  count(get(from), to, 1, body);
  set(from, to);
  b_.CreateCondBr(b_.CreateICmpSLT(to, steps), strip, done);
  b_.SetInsertPoint(done);
}

}  // namespace toco::native
