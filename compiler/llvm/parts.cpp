// LLVM's time grows faster than a function does, so a large one is emitted as parts that it calls in turn.
// A value that crosses from one part to another goes through an area on the whole function's stack. Such
// values are found as they are used, and the part that made one is then amended to store it.
#include "compiler/llvm/emitter.h"

namespace toco::native {
namespace {

/// In IR nodes.
constexpr std::size_t part_size = 400;
constexpr std::size_t least_part = 12;
constexpr std::size_t call_size = 6;

llvm::Function* function_of(Value* value) {
  if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(value)) return instruction->getFunction();
  auto* argument = llvm::dyn_cast<llvm::Argument>(value);
  return argument != nullptr ? argument->getParent() : nullptr;
}

}  // namespace

std::size_t Emitter::size_of_step(const Step& step) {
  if (const auto known = step_sizes_.find(&step); known != step_sizes_.end()) return known->second;
  std::size_t size = 1;
  std::vector<schedule::RegionId> inside;
  for (const schedule::Arm& arm : step.arms) inside.push_back(arm.region);
  if (step.kind == Step::Kind::Compute && !ir::is_speculable(function_[step.node])) {
    const ir::Node& node = function_[step.node];
    size = node.op == ir::Op::Write ? 1 : call_size + node.operands.size();
    if (node.op == ir::Op::Loop || node.op == ir::Op::Scan)
      inside.push_back(plan_.schedule.bodies.at(node.body));
  }
  for (const schedule::RegionId region : inside) {
    for (const Step& inner : plan_.schedule.regions[region].steps) size += size_of_step(inner);
  }
  return inside.empty() ? size : step_sizes_[&step] = size;
}

void Emitter::run_in_parts(std::span<const Step> steps) {
  while (!steps.empty()) {
    std::size_t count = 0;
    std::size_t size = 0;
    while (count < steps.size() && size + size_of_step(steps[count]) <= part_size)
      size += size_of_step(steps[count++]);
    // A step that is too large by itself stays here, and a branch then has its arms made into parts.
    const std::span<const Step> part = steps.first(std::max<std::size_t>(count, 1));
    steps = steps.subspan(part.size());
    if (size < least_part) {
      for (const Step& step : part) run_step(step, ir::root_body);
      continue;
    }
    llvm::Function* made = unit_.declare(
        "part",
        llvm::FunctionType::get(b_.getVoidTy(), {b_.getPtrTy(), b_.getPtrTy(), b_.getPtrTy()}, false));
    b_.CreateCall(made, {frame_, memory_, area_});
    const auto outer = std::tuple(output_, frame_, memory_, scratch_, scratch_words_, b_.GetInsertBlock());
    std::tie(output_, frame_, memory_, scratch_, scratch_words_) =
        std::tuple(made, made->getArg(0), made->getArg(1), nullptr, 1);
    begin_function();
    for (const Step& step : part) run_step(step, ir::root_body);
    b_.CreateRetVoid();
    llvm::BasicBlock* after = nullptr;
    std::tie(output_, frame_, memory_, scratch_, scratch_words_, after) = outer;
    b_.SetInsertPoint(after);
  }
}

void Emitter::prepare_parts() {
  std::size_t size = 0;
  for (const Step& step : plan_.schedule.regions[plan_.schedule.bodies.at(ir::root_body)].steps)
    size += size_of_step(step);
  if (size > 2 * part_size && lanes_ == 1) area_ = local(b_.getInt64Ty());
}

/// The address of a word of the area, as a function sees it.
Value* Emitter::area_word(llvm::Function* function, std::size_t word) {
  area_words_ = std::max(area_words_, word + 1);
  area_->setOperand(0, b_.getInt64(area_words_));
  llvm::IRBuilder<> entry(function->getEntryBlock().getTerminator());
  return entry.CreateConstGEP1_64(
      b_.getInt64Ty(), function == area_->getFunction() ? static_cast<Value*>(area_) : function->getArg(2),
      word);
}

Value* Emitter::fetch(Value* value) {
  llvm::Function* home = area_ != nullptr ? function_of(value) : nullptr;
  if (home == nullptr || home == output_) return value;
  const auto [entry, added] = crossings_.try_emplace(value, area_words_);
  if (added) {
    Value* word = area_word(home, entry->second);
    auto* made = llvm::dyn_cast<llvm::Instruction>(value);
    llvm::IRBuilder<> after(home->getEntryBlock().getTerminator());
    if (made != nullptr) {
      after.SetInsertPoint(made->getParent(), llvm::isa<llvm::PHINode>(made)
                                                  ? made->getParent()->getFirstInsertionPt()
                                                  : std::next(made->getIterator()));
    }
    after.CreateStore(value, word);
  }
  return b_.CreateLoad(value->getType(), area_word(output_, entry->second));
}

// An owner's slot is null except between its definition and the step that takes or drops it.
Value* Emitter::slot(NodeId id) {
  Slot& found = slots_[id];
  Value* null = llvm::ConstantPointerNull::get(b_.getPtrTy());
  if (found.local == nullptr) {
    found.local = local(b_.getPtrTy());
    found.cleared =
        llvm::IRBuilder<>(output_->getEntryBlock().getTerminator()).CreateStore(null, found.local);
  }
  if (found.cleared != nullptr && found.local->getFunction() == output_) return found.local;
  if (found.cleared != nullptr) {
    std::exchange(found.cleared, nullptr)->eraseFromParent();
    found.word = area_words_;
    found.local->replaceAllUsesWith(area_word(found.local->getFunction(), found.word));
    Value* word = area_word(area_->getFunction(), found.word);
    llvm::IRBuilder<>(area_->getParent()->getTerminator()).CreateStore(null, word);
  }
  return area_word(output_, found.word);
}

}  // namespace toco::native
