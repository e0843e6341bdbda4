// References, the machine's memory, and the calls to the VM.
#include "compiler/llvm/emitter.h"

namespace toco::native {

using ir::Op;

Value* Emitter::load(llvm::Type* type, Value* base, std::size_t offset, Memory memory) {
  llvm::LoadInst* made = b_.CreateLoad(type, b_.CreateConstGEP1_64(b_.getInt8Ty(), base, offset));
  made->setMetadata(llvm::LLVMContext::MD_tbaa, unit_.alias_tags[ir::index_of(memory)]);
  return made;
}

void Emitter::store(Value* value, Value* base, std::size_t offset, Memory memory) {
  b_.CreateStore(value, b_.CreateConstGEP1_64(b_.getInt8Ty(), base, offset))
      ->setMetadata(llvm::LLVMContext::MD_tbaa, unit_.alias_tags[ir::index_of(memory)]);
}

Value* Emitter::read_word(Scalar type, std::size_t offset) {
  if (type != Scalar::Bool) return load(type_of(type), memory_, offset * sizeof(Word), Memory::Slots);
  return b_.CreateIsNotNull(read_word(Scalar::U8, offset));
}

// A word only ever holds one type, so the bytes above it stay zero.
void Emitter::write_word(Value* value, std::size_t offset) {
  if (value->getType()->isIntegerTy(1)) value = b_.CreateZExt(value, b_.getInt8Ty());
  store(value, memory_, offset * sizeof(Word), Memory::Slots);
}

Value* Emitter::layout(ir::LayoutId id) {
  Value* layouts = load(b_.getPtrTy(), frame_, offsetof(Frame, layouts), Memory::Frame);
  return load(b_.getPtrTy(), layouts, ir::index_of(id) * sizeof(void*), Memory::Frame);
}

Value* Emitter::call(const char* name, llvm::Type* result, const Values& arguments) {
  std::vector<llvm::Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  return b_.CreateCall(unit_.module.getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)),
                       arguments);
}

void Emitter::name_site(const ir::Node& node) {
  store(b_.getInt32(static_cast<std::uint32_t>(unit_.source.site(node.origin))), frame_,
        offsetof(Frame, site), Memory::Slots);
}

Value* Emitter::take(NodeId id, bool move) {
  Value* held = value(id);
  if (!function_[id].is_ref() || llvm::isa<llvm::Constant>(held)) return held;
  if (move) {
    b_.CreateStore(llvm::ConstantPointerNull::get(b_.getPtrTy()), slot(id));
  } else {
    call("toco_retain", b_.getVoidTy(), {held});
  }
  return held;
}

// `prune_releases` removes the calls whose argument turns out to be null.
void Emitter::release(Value* array) { call("toco_release", b_.getVoidTy(), {array}); }

Value* Emitter::words(std::span<const NodeId> nodes) {
  const std::size_t bytes = std::max<std::size_t>(nodes.size(), 1) * sizeof(Word);
  if (scratch_ == nullptr) scratch_ = local(b_.getInt64Ty());
  scratch_words_ = std::max(scratch_words_, nodes.size());
  scratch_->setOperand(0, b_.getInt64(scratch_words_));
  b_.CreateMemSet(scratch_, b_.getInt8(0), bytes, llvm::Align(sizeof(Word)));
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    if (function_[nodes[k]].op == Op::Const && function_[nodes[k]].imm == 0) continue;
    // LLVM's scheduler relates each store to every load before it, back to the last fence.
    if (k % 64 == 63)
      b_.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent, llvm::SyncScope::SingleThread);
    Value* leaf = value(nodes[k]);
    b_.CreateStore(leaf->getType()->isIntegerTy(1) ? b_.CreateZExt(leaf, b_.getInt8Ty()) : leaf,
                   b_.CreateConstGEP1_64(b_.getInt64Ty(), scratch_, k));
  }
  return scratch_;
}

Value* Emitter::library(const Step& step) {
  const ir::Node& node = function_[step.node];
  const Op op = node.op;
  llvm::Type* pointer = b_.getPtrTy();
  if (op == Op::Set) return set_item(step);
  if (op == Op::ArraysEqual)
    return b_.CreateIsNotNull(call("toco_arrays_equal", b_.getInt32Ty(), values(node.operands)));
  if (op == Op::CompareTexts) return call("toco_compare_texts", b_.getInt32Ty(), values(node.operands));
  if (op == Op::Data) {
    const ir::Data& data = unit_.source.data[node.imm];
    llvm::Constant*& bytes = unit_.data[node.imm];
    if (bytes == nullptr) bytes = b_.CreateGlobalString(data.bytes, "data");
    return call("toco_data", pointer,
                {frame_, b_.getInt64(data.cache_offset), layout(data.layout),
                 b_.getInt32(static_cast<std::uint32_t>(data.length)), bytes});
  }
  name_site(node);
  if (op == Op::Slice)
    return call(unit_.placement != nullptr ? "toco_slice_anywhere" : "toco_slice", pointer,
                values(node.operands));
  if (op == Op::Flatten) return call("toco_flatten", pointer, values(node.operands));
  if (op == Op::Sort) return call("toco_sort", pointer, values(node.operands));
  if (op == Op::MatchKeys) return call("toco_match_keys", pointer, values(node.operands));
  Value* operands = words(node.operands);
  if (op == Op::Concat) {
    take(node.operands[0], step.moves[0]);
    return call(unit_.placement != nullptr ? "toco_concat_anywhere" : "toco_concat", pointer,
                {operands, b_.getInt64(node.operands.size())});
  }
  if (op == Op::Native) return call("toco_native", pointer, {frame_, b_.getInt64(node.imm), operands});
  if (op == Op::Format) {
    return call("toco_format", pointer,
                {frame_, b_.getInt64(ir::format_type(node.imm)),
                 b_.getInt32(static_cast<std::uint32_t>(ir::format_decimals(node.imm))), operands});
  }
  const std::size_t items = node.operands.size() / (1 + unit_.source.columns(node.layout).size());
  return call("toco_literal", pointer,
              {frame_, layout(node.layout), operands, b_.getInt32(static_cast<std::uint32_t>(items))});
}

Value* Emitter::select_array(const Step& step) {
  const ir::Nodes& operands = function_[step.node].operands;
  const std::array arms{block("first"), block("second")};
  llvm::BasicBlock* merge = block("chosen");
  b_.CreateCondBr(value(operands[0]), arms[0], arms[1]);
  b_.SetInsertPoint(merge);
  llvm::PHINode* chosen = b_.CreatePHI(b_.getPtrTy(), 2);
  for (std::size_t k = 0; k < 2; ++k) {
    b_.SetInsertPoint(arms[k]);
    chosen->addIncoming(take(operands[k + 1], step.moves[k + 1]), arms[k]);
    b_.CreateBr(merge);
  }
  b_.SetInsertPoint(merge);
  return chosen;
}

}  // namespace toco::native
