// Loads whose lanes are at unrelated indices.
#include <algorithm>

#include "compiler/llvm/emitter.h"

namespace toco::native {
namespace {

using ir::Op;

/// An array of more bytes than this is probably not in the nearer caches.
constexpr std::uint64_t far_bytes = 4 << 20;
/// How many items ahead its loads are announced.
constexpr std::uint32_t prefetch_distance = 64;
constexpr std::size_t max_prefetch_nodes = 32;

}  // namespace

Value* Emitter::gather_anywhere(const ir::Node& node, const View& view, Value* index, Value* inside) {
  // Bytes are gathered as the words that start with them.
  const bool bytes = size_of(node.type) == 1;
  llvm::Type* type = in_lanes(bytes ? b_.getInt32Ty() : type_of(node.type));
  Value* zero = llvm::Constant::getNullValue(type);
  Value* loaded = nullptr;
  if (unit_.target.simd == Simd::Avx512) {
    loaded = b_.CreateMaskedGather(type, address(view, node.layout, node.imm, index), llvm::Align(1),
                                   masked(inside), zero);
  } else {
    Value* safe = b_.CreateSelect(inside, index, llvm::Constant::getNullValue(index->getType()));
    loaded = b_.CreateSelect(
        inside, b_.CreateMaskedGather(type, address(view, node.layout, node.imm, safe), llvm::Align(1)),
        zero);
  }
  if (bytes) loaded = b_.CreateTrunc(loaded, in_lanes(b_.getInt8Ty()));
  return node.type == Scalar::Bool ? b_.CreateIsNotNull(loaded) : loaded;
}

/// Picks lanes from the two vectors of words at `address`.
Value* Emitter::pick_from_window(Value* address, Value* offsets) {
  Value* low = load_items(Scalar::F32, address, true);
  Value* high = load_items(
      Scalar::F32, b_.CreateConstGEP1_32(b_.getFloatTy(), address, static_cast<unsigned>(lanes_)), true);
  if (unit_.target.simd == Simd::Avx512)
    return b_.CreateIntrinsic(llvm::Intrinsic::x86_avx512_vpermi2var_ps_512, {}, {low, offsets, high});
  const auto permute = [&](Value* words) {
    return b_.CreateIntrinsic(llvm::Intrinsic::x86_avx2_permps, {}, {words, offsets});
  };
  return b_.CreateSelect(b_.CreateIsNeg(b_.CreateShl(offsets, 28)), permute(high), permute(low));
}

/// The 32-bit columns that are read at the same position as `id`, which is among them.
ir::Nodes Emitter::columns_with(NodeId id) const {
  ir::Nodes found;
  for (const NodeId user : plan_.usage.users[function_[id].operands[1]]) {
    if (user == ir::no_node || std::ranges::count(found, user) != 0) continue;
    const ir::Node& other = function_[user];
    if (other.op == Op::Item && other.operands == function_[id].operands && size_of(other.type) == 4)
      found.push_back(user);
  }
  return found;
}

// The lanes of small tables, and of neighbours in sorted data, often lie within two vectors. Loading those
// and permuting is several times quicker than a gather.
Value* Emitter::gather(NodeId id, const View& view, Value* index, Value* inside) {
  const ir::Node& node = function_[id];
  if (size_of(node.type) != 4 || lanes_ * 4 != unit_.target.vector_bytes() ||
      unit_.target.simd == Simd::Sse2) {
    return gather_anywhere(node, view, index, inside);
  }
  if (const auto known = gathered_.find(id); known != gathered_.end()) return known->second;

  // Where a loop moves all lanes alike, they are measured as it begins, which LLVM then does only once.
  Value* spaced = index;
  Value* shift = nullptr;
  Value* counted = masked(inside);
  const ir::Node& sum = function_[node.operands[1]];
  for (std::size_t k = 0; k < 2 && node.operands.size() == 2 && sum.op == Op::Add && sum.scope == loop_.body;
       ++k) {
    if (function_[sum.operands[k]].scope == loop_.body || is_varying(value(sum.operands[1 - k])) ||
        loop_.lanes == nullptr)
      continue;
    std::tie(spaced, shift, counted) =
        std::tuple(value(sum.operands[k]), value(sum.operands[1 - k]), loop_.lanes);
  }
  Value* window = b_.getInt32(static_cast<std::uint32_t>(2 * lanes_));
  Value* start =
      b_.CreateIntMinReduce(b_.CreateSelect(counted, spaced, spread(b_.getInt32(0x7fffffff))), true);
  Value* offsets = b_.CreateSub(spaced, spread(start));
  Value* scattered = any_lane(b_.CreateAnd(counted, b_.CreateICmpUGE(offsets, spread(window))));
  // In a loop the whole window must be in range, which spares it the check of each lane.
  Value* starts = shift != nullptr ? b_.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, view.length, window)
                                   : view.length;
  if (shift != nullptr) start = b_.CreateAdd(start, shift);

  const std::array ways{block("window"), block("gather")};
  llvm::BasicBlock* merge = block("gathered");
  b_.CreateCondBr(b_.CreateICmpULT(start, b_.CreateSelect(scattered, b_.getInt32(0), starts)), ways[0],
                  ways[1], llvm::MDBuilder(b_.getContext()).createBranchWeights(4, 1));
  for (const NodeId column : columns_with(id)) {
    const ir::Node& item = function_[column];
    b_.SetInsertPoint(merge);
    llvm::PHINode* loaded = b_.CreatePHI(in_lanes(type_of(item.type)), 2);
    b_.SetInsertPoint(ways[0]);
    Value* picked = b_.CreateBitCast(
        pick_from_window(address(view, item.layout, item.imm, b_.CreateZExt(start, b_.getInt64Ty())),
                         offsets),
        loaded->getType());
    loaded->addIncoming(
        shift != nullptr ? picked
                         : b_.CreateSelect(inside, picked, llvm::Constant::getNullValue(loaded->getType())),
        ways[0]);
    b_.SetInsertPoint(ways[1]);
    loaded->addIncoming(gather_anywhere(item, view, index, inside), ways[1]);
    gathered_[column] = loaded;
  }
  for (llvm::BasicBlock* way : ways) llvm::BranchInst::Create(merge, way);
  b_.SetInsertPoint(merge);
  return gathered_.at(id);
}

/// The nodes of the kernel's body that a gather's position is computed from, if they are few and simple.
std::optional<std::set<ir::NodeId>> Emitter::position_nodes(const ir::Node& item) const {
  std::set<NodeId> found;
  for (ir::Nodes open(item.operands.begin() + 1, item.operands.end()); !open.empty();) {
    const NodeId id = open.back();
    open.pop_back();
    const ir::Node& node = function_[id];
    if (node.scope != item.scope || node.op == Op::Param || !found.insert(id).second) continue;
    const bool is_simple =
        info(node.op).kind == ir::OpClass::Arithmetic || ir::at_own_index(function_, node, item.scope);
    if (!is_simple || found.size() > max_prefetch_nodes) return std::nullopt;
    open.insert(open.end(), node.operands.begin(), node.operands.end());
  }
  return found;
}

// A gather that misses the cache holds up all that follows it, so few misses overlap. Computing the positions
// a second time, some items ahead, keeps the memory busy.
void Emitter::prefetch(const ir::Node& item, const View& view) {
  if (item.scope != kernel_body_ || kernel_body_ == ir::root_body) return;
  const std::optional<std::set<NodeId>> nodes = position_nodes(item);
  if (!nodes) return;
  when(b_.CreateICmpUGT(view.length, b_.getInt32(static_cast<std::uint32_t>(far_bytes / size_of(item.type)))),
       [&] {
         const std::size_t mark = shadowed_.size();
         const NodeId x = function_[kernel_body_].params[0];
         Value* ahead = b_.CreateAdd(bindings_.at(x).first_lane, b_.getInt32(prefetch_distance));
         bind(x, {b_.CreateAdd(spread(ahead), lane_numbers()), ahead});
         looks_ahead_ = true;
         for (const NodeId id : *nodes) compute({.node = id});
         looks_ahead_ = false;
         Value* spill = local(in_lanes(b_.getInt32Ty()));
         b_.CreateStore(spread(locate(view, values(std::span(item.operands).subspan(1))).first), spill);
         for (unsigned lane = 0; lane < static_cast<unsigned>(lanes_); ++lane) {
           // Volatile, or LLVM would extract each lane from the register, which is slower.
           Value* index =
               b_.CreateLoad(b_.getInt32Ty(), b_.CreateConstGEP1_32(b_.getInt32Ty(), spill, lane), true);
           b_.CreateIntrinsic(
               llvm::Intrinsic::prefetch, {b_.getPtrTy()},
               {address(view, item.layout, item.imm, index), b_.getInt32(0), b_.getInt32(3), b_.getInt32(1)});
         }
         unbind_to(mark);
       });
}

}  // namespace toco::native
