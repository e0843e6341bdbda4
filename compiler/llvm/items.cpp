// Loads and stores of array items. A load that is out of range reads nearby memory, which `array_slack`
// makes safe, and then gives zero.
#include <algorithm>
#include <numeric>

#include "compiler/llvm/emitter.h"

namespace toco::native {
namespace {

/// For each mask of eight lanes, the numbers of its set lanes, a byte each.
llvm::Constant* compaction_table(llvm::Module& module) {
  constexpr const char* name = "compaction";
  if (llvm::GlobalVariable* known = module.getNamedGlobal(name)) return known;
  std::vector<std::uint64_t> rows(256);
  for (std::uint64_t mask = 0; mask < rows.size(); ++mask) {
    for (std::uint64_t lane = 8; lane-- > 0;) {
      if ((mask >> lane & 1) != 0) rows[mask] = rows[mask] << 8 | lane;
    }
  }
  llvm::Constant* table = llvm::ConstantDataArray::get(module.getContext(), rows);
  return new llvm::GlobalVariable(module, table->getType(), true, llvm::GlobalValue::PrivateLinkage, table,
                                  name);
}

}  // namespace

Emitter::View Emitter::view_of(Value* array) {
  Value* header = b_.CreateSelect(b_.CreateIsNull(array), unit_.empty_array, array);
  View view{b_.CreateConstGEP1_64(b_.getInt8Ty(), header, sizeof(Array)),
            load(b_.getInt64Ty(), header, offsetof(Array, capacity), Memory::Header),
            load(b_.getInt32Ty(), header, offsetof(Array, length), Memory::Header)};
  for (std::size_t axis = 0; axis < view.sizes.size(); ++axis) {
    view.sizes[axis] =
        load(b_.getInt32Ty(), header, offsetof(Array, extent) + axis * sizeof(std::int32_t), Memory::Header);
  }
  return view;
}

Emitter::View Emitter::view_of(NodeId array) {
  const auto bound = bindings_.find(array);
  return bound != bindings_.end() && bound->second.view.items != nullptr ? bound->second.view
                                                                         : view_of(value(array));
}

Value* Emitter::address(const View& view, ir::LayoutId layout, std::size_t column, Value* index) {
  const std::vector<Scalar>& columns = unit_.source.columns(layout);
  std::size_t offset = 0;
  for (std::size_t k = 0; k < column; ++k) offset += size_of(columns[k]);
  Value* start = offset == 0 ? view.items
                             : b_.CreateGEP(b_.getInt8Ty(), view.items,
                                            b_.CreateMul(view.capacity, b_.getInt64(offset)));
  return b_.CreateGEP(b_.getIntNTy(static_cast<unsigned>(8 * size_of(columns[column]))), start, index);
}

Value* Emitter::load_items(Scalar type, Value* address, bool varying) {
  if (type == Scalar::Bool) return b_.CreateIsNotNull(load_items(Scalar::U8, address, varying));
  llvm::LoadInst* made = b_.CreateAlignedLoad(varying ? in_lanes(type_of(type)) : type_of(type), address,
                                              llvm::Align(size_of(type)));
  made->setMetadata(llvm::LLVMContext::MD_tbaa, unit_.alias_tags[ir::index_of(Memory::Items)]);
  return made;
}

void Emitter::store_items(Value* value, Value* address, Value* count) {
  if (value->getType()->isIntOrIntVectorTy(1))
    value = b_.CreateZExt(value, value->getType()->getWithNewBitWidth(8));
  const std::uint64_t size = unit_.module.getDataLayout().getTypeStoreSize(value->getType()->getScalarType());
  const llvm::Align align(size);
  const Simd simd = unit_.target.simd;
  llvm::Instruction* made = nullptr;
  if (count == nullptr) {
    made = b_.CreateAlignedStore(value, address, align);
  } else if (simd == Simd::Avx512 || (simd == Simd::Avx2 && size >= 4)) {
    made = b_.CreateMaskedStore(value, address, align, b_.CreateICmpSLT(lane_numbers(), spread(count)));
  } else {
    Value* spill = local(value->getType());
    b_.CreateStore(value, spill);
    b_.CreateMemCpy(address, align, spill, align,
                    b_.CreateMul(count, b_.getInt32(static_cast<std::uint32_t>(size))));
    return;
  }
  made->setMetadata(llvm::LLVMContext::MD_tbaa, unit_.alias_tags[ir::index_of(Memory::Items)]);
}

/// The index of a position among all the items, and whether the position is in range.
std::pair<Value*, Value*> Emitter::locate(const View& view, const Values& coordinates) {
  Value* index = nullptr;
  Value* inside = nullptr;
  for (std::size_t axis = coordinates.size(); axis-- > 0;) {
    Value* size = coordinates.size() == 1 ? view.length : view.sizes[axis];
    Value* at = coordinates[axis];
    Value* fits = b_.CreateICmpULT(at, spread_like(size, at));
    if (index != nullptr) {
      index = b_.CreateMul(index, spread_like(size, index));
      at = b_.CreateAdd(spread_like(index, at), spread_like(at, index));
      fits = b_.CreateAnd(spread_like(inside, fits), spread_like(fits, inside));
    }
    index = at;
    inside = fits;
  }
  return {index, inside};
}

/// Consecutive items along the first axis, of which any may be out of range.
Value* Emitter::load_run(const ir::Node& node, const View& view, const Values& first_position) {
  Value* first = first_position[0];
  Value* width = first_position.size() == 1 ? view.length : view.sizes[0];
  Value* lanes = b_.getInt32(static_cast<std::uint32_t>(lanes_));
  Value* near = b_.CreateICmpULT(b_.CreateAdd(first, lanes), b_.CreateAdd(width, lanes));
  for (std::size_t axis = 1; axis < first_position.size(); ++axis)
    near = b_.CreateAnd(near, b_.CreateICmpULT(first_position[axis], view.sizes[axis]));
  Value* start = address(view, node.layout, node.imm,
                         b_.CreateSExt(locate(view, first_position).first, b_.getInt64Ty()));
  Value* loaded = load_items(node.type, b_.CreateSelect(near, start, unit_.empty_array), true);

  // The lanes in range are numbered in integers as wide as the items, which for bytes saves most of the work.
  llvm::Type* number = b_.getIntNTy(size_of(node.type) == 1 ? 8 : 32);
  Value* numbers = b_.CreateTrunc(lane_numbers(), in_lanes(number));
  Value* end = b_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, b_.CreateSub(width, first), lanes);
  Value* skipped = b_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, b_.CreateNeg(first), b_.getInt32(0));
  Value* inside = b_.CreateAnd(b_.CreateICmpSGE(numbers, spread(b_.CreateTrunc(skipped, number))),
                               b_.CreateICmpSLT(numbers, spread(b_.CreateTrunc(end, number))));
  return b_.CreateSelect(inside, loaded, llvm::Constant::getNullValue(loaded->getType()));
}

Value* Emitter::item(NodeId id) {
  const ir::Node& node = function_[id];
  const View view = view_of(node.operands[0]);
  const auto load_at = [&](Value* index, bool varying) {
    return load_items(node.type, address(view, node.layout, node.imm, index), varying);
  };
  if (const auto found = interior_.find(id); found != interior_.end() && !looks_ahead_)
    return load_at(b_.CreateAdd(found->second, x_), true);
  Values at = values(std::span(node.operands).subspan(1));
  const bool unchecked = !looks_ahead_ && ir::is_in_range(function_, node);
  if (std::ranges::count_if(at, is_varying) == 1 && is_varying(at[0]) &&
      bindings_.at(node.operands[1]).first_lane != nullptr) {
    at[0] = bindings_.at(node.operands[1]).first_lane;
    return unchecked ? load_at(b_.CreateZExt(locate(view, at).first, b_.getInt64Ty()), true)
                     : load_run(node, view, at);
  }
  const auto [index, inside] = locate(view, at);
  if (is_varying(index)) {
    prefetch(node, view);
    return gather(id, view, index, inside);
  }
  Value* loaded = load_at(
      b_.CreateZExt(unchecked ? index : b_.CreateSelect(inside, index, b_.getInt32(0)), b_.getInt64Ty()),
      false);
  if (!unchecked) loaded = b_.CreateSelect(inside, loaded, llvm::Constant::getNullValue(loaded->getType()));
  if (node.is_ref()) call("toco_retain", b_.getVoidTy(), {loaded});
  return loaded;
}

Value* Emitter::set_item(const Step& step) {
  const ir::Node& node = function_[step.node];
  const std::span operands(node.operands);
  const Values leaves = values(operands.subspan(1 + node.imm));
  const Variable array = variable(take(operands[0], step.moves[0]));
  const std::pair<Value*, Value*> position =
      locate(view_of(get(array)), values(operands.subspan(1, node.imm)));
  when(position.second, [&] {
    Value* references = load(b_.getInt64Ty(), get(array), offsetof(Array, references), Memory::Header);
    Value* is_shared = b_.CreateICmpNE(references, b_.getInt64(1));
    if (unit_.source.info.kernels != nullptr) {
      // A device's copy must go before the host's changes.
      Value* resident = load(b_.getInt32Ty(), get(array), offsetof(Array, resident), Memory::Header);
      is_shared = b_.CreateOr(is_shared, b_.CreateIsNotNull(resident));
    }
    when(
        is_shared,
        [&] {
          name_site(node);
          set(array, call("toco_claim_item", b_.getPtrTy(), {get(array), position.first}));
        },
        true);
    const View view{b_.CreateConstGEP1_64(b_.getInt8Ty(), get(array), sizeof(Array)),
                    load(b_.getInt64Ty(), get(array), offsetof(Array, capacity), Memory::Header)};
    for (std::size_t column = 0; column < leaves.size(); ++column) {
      Value* place = address(view, node.layout, column, b_.CreateZExt(position.first, b_.getInt64Ty()));
      if (leaves[column]->getType()->isPointerTy()) {
        call("toco_retain", b_.getVoidTy(), {leaves[column]});
        release(load_items(Scalar::Ref, place, false));
      }
      store_items(leaves[column], place);
    }
  });
  return get(array);
}

/// Stores the kept lanes side by side. It may write a whole vector.
void Emitter::append_lanes(Value* value, Value* keep, Value* address) {
  if (value->getType()->isIntOrIntVectorTy(1)) value = b_.CreateZExt(value, in_lanes(b_.getInt8Ty()));
  llvm::Type* type = value->getType();
  const unsigned bits = type->getScalarSizeInBits();
  const bool fills_register = lanes_ * 4 == unit_.target.vector_bytes() && unit_.target.simd != Simd::Sse2;
  if (fills_register && bits <= 32) {
    llvm::Type* words = in_lanes(b_.getInt32Ty());
    Value* packed = b_.CreateZExtOrBitCast(value, words);
    if (unit_.target.simd == Simd::Avx512) {
      packed = b_.CreateIntrinsic(llvm::Intrinsic::x86_avx512_mask_compress, {words}, {packed, packed, keep});
    } else {
      Value* row = b_.CreateGEP(b_.getInt64Ty(), compaction_table(unit_.module),
                                b_.CreateZExt(b_.CreateBitCast(keep, b_.getInt8Ty()), b_.getInt64Ty()));
      Value* order = b_.CreateZExt(b_.CreateLoad(in_lanes(b_.getInt8Ty()), row), words);
      packed = b_.CreateIntrinsic(llvm::Intrinsic::x86_avx2_permd, {}, {packed, order});
    }
    return store_items(b_.CreateTruncOrBitCast(packed, type), address);
  }
  for (std::uint64_t lane = 0; lane < static_cast<std::uint64_t>(lanes_); ++lane) {
    store_items(b_.CreateExtractElement(value, lane), address);
    address = b_.CreateGEP(type->getScalarType(), address,
                           b_.CreateZExt(b_.CreateExtractElement(keep, lane), b_.getInt64Ty()));
  }
}

}  // namespace toco::native
