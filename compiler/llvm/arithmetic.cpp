// Each operation on numbers, for scalars and vectors alike, with the bits that `ir::evaluate` gives.
#include <algorithm>
#include <cmath>

#include "compiler/llvm/emitter.h"

namespace toco::native {

using ir::Op;
namespace intrinsic = llvm::Intrinsic;

Value* Emitter::arithmetic(const ir::Node& node, Values operands) {
  const Op op = node.op;
  if (std::ranges::any_of(operands, is_varying)) {
    for (Value*& operand : std::span(operands).subspan(op == Op::Select ? 1 : 0)) operand = spread(operand);
  }
  Value* x = operands.front();
  Value* y = operands.back();
  if (op == Op::Select) return b_.CreateSelect(x, operands[1], y);
  const Scalar from = function_[node.operands[0]].type;
  llvm::Type* type = x->getType();
  const bool real = is_float(from);
  const bool sign = is_signed(from);
  const auto unary = [&](intrinsic::ID id) { return b_.CreateUnaryIntrinsic(id, x); };
  const auto binary = [&](intrinsic::ID id, Value* second) {
    return b_.CreateIntrinsic(id, {type}, {x, second});
  };
  const auto shift_count = [&] { return b_.CreateAnd(y, type->getScalarSizeInBits() - 1); };

  switch (op) {
    case Op::Add: return real ? b_.CreateFAdd(x, y) : b_.CreateAdd(x, y);
    case Op::Subtract: return real ? b_.CreateFSub(x, y) : b_.CreateSub(x, y);
    case Op::Multiply: return real ? b_.CreateFMul(x, y) : b_.CreateMul(x, y);
    case Op::Divide:
    case Op::Remainder: return divide(node, x, y);
    case Op::Min:
      return real ? b_.CreateSelect(b_.CreateFCmpOLT(y, x), y, x)
                  : binary(sign ? intrinsic::smin : intrinsic::umin, y);
    case Op::Max:
      return real ? b_.CreateSelect(b_.CreateFCmpOGT(y, x), y, x)
                  : binary(sign ? intrinsic::smax : intrinsic::umax, y);
    case Op::And:
    case Op::BitAnd: return b_.CreateAnd(x, y);
    case Op::Or:
    case Op::BitOr: return b_.CreateOr(x, y);
    case Op::BitXor: return b_.CreateXor(x, y);
    case Op::Not: return b_.CreateNot(x);
    case Op::ShiftLeft: return b_.CreateShl(x, shift_count());
    case Op::ShiftRight: return sign ? b_.CreateAShr(x, shift_count()) : b_.CreateLShr(x, shift_count());
    case Op::Negate: return real ? b_.CreateFNeg(x) : b_.CreateNeg(x);
    case Op::Abs: return real ? unary(intrinsic::fabs) : sign ? binary(intrinsic::abs, b_.getFalse()) : x;
    case Op::Sqrt: return unary(intrinsic::sqrt);
    case Op::Floor: return unary(intrinsic::floor);
    case Op::Ceil: return unary(intrinsic::ceil);
    case Op::Trunc: return unary(intrinsic::trunc);
    case Op::Round: return unary(intrinsic::rint);
    case Op::Fma: return b_.CreateIntrinsic(intrinsic::fma, {type}, operands);
    case Op::Popcount: return unary(intrinsic::ctpop);
    case Op::Clz: return binary(intrinsic::ctlz, b_.getFalse());
    case Op::Ctz: return binary(intrinsic::cttz, b_.getFalse());
    case Op::Convert: return convert(x, from, node.type);
    case Op::Bits:
      return b_.CreateBitCast(b_.CreateSelect(b_.CreateFCmpUNO(x, x), llvm::ConstantFP::getQNaN(type), x),
                              type->getWithNewType(type_of(node.type)));
    case Op::FromBits: return b_.CreateBitCast(x, type->getWithNewType(type_of(node.type)));
    case Op::Equal: return real ? b_.CreateFCmpOEQ(x, y) : b_.CreateICmpEQ(x, y);
    case Op::Less:
      return real ? b_.CreateFCmpOLT(x, y) : sign ? b_.CreateICmpSLT(x, y) : b_.CreateICmpULT(x, y);
    case Op::LessEqual:
      return real ? b_.CreateFCmpOLE(x, y) : sign ? b_.CreateICmpSLE(x, y) : b_.CreateICmpULE(x, y);
    case Op::Within:
      return b_.CreateICmpULT(x, y);
      // clang-format off
    case Op::Const: case Op::Param: case Op::Tick: case Op::Dt: case Op::Read: case Op::Take: case Op::Select:
    case Op::Length: case Op::Size: case Op::Item: case Op::Data: case Op::Literal: case Op::Set: case Op::Concat:
    case Op::Slice: case Op::Flatten: case Op::Sort: case Op::MatchKeys: case Op::ArraysEqual:
    case Op::CompareTexts: case Op::Format: case Op::Native:
    case Op::Generate: case Op::Collect: case Op::Loop: case Op::Scan:
    case Op::Reduce: case Op::Scatter: case Op::Once: case Op::Call: case Op::Tuple: case Op::Result: case Op::Write:
      break;
      // clang-format on
  }
  throw std::logic_error("compiler bug: " + std::string(info(op).name) + " is not arithmetic");
}

Value* Emitter::divide(const ir::Node& node, Value* a, Value* b) {
  llvm::Type* type = a->getType();
  if (is_float(node.type)) {
    // The reciprocal of a power of two is exact.
    auto* known = llvm::dyn_cast<llvm::ConstantFP>(value(node.operands[1]));
    llvm::APFloat inverse(0.0);
    if (known == nullptr || !known->getValue().getExactInverse(&inverse)) return b_.CreateFDiv(a, b);
    return b_.CreateFMul(a, llvm::ConstantFP::get(type, inverse));
  }
  const bool sign = is_signed(node.type);
  Value* zero = llvm::Constant::getNullValue(type);
  Value* by_zero = b_.CreateICmpEQ(b, zero);
  Value* by_minus_one = sign ? b_.CreateICmpEQ(b, llvm::Constant::getAllOnesValue(type)) : by_zero;
  Value* divisor = b_.CreateSelect(b_.CreateOr(by_zero, by_minus_one), llvm::ConstantInt::get(type, 1), b);

  Value* result = nullptr;
  if (is_varying(a) && !llvm::isa<llvm::Constant>(divisor) && size_of(node.type) <= 4) {
    // There is no vector division of integers, but that of doubles is exact enough for 32 bits.
    Value* ratio =
        b_.CreateFDiv(convert(a, node.type, Scalar::F64), convert(divisor, node.type, Scalar::F64));
    result = sign ? b_.CreateFPToSI(ratio, type) : b_.CreateFPToUI(ratio, type);
    if (node.op == Op::Remainder) result = b_.CreateSub(a, b_.CreateMul(result, divisor));
  } else if (node.op == Op::Remainder) {
    result = sign ? b_.CreateSRem(a, divisor) : b_.CreateURem(a, divisor);
  } else {
    result = sign ? b_.CreateSDiv(a, divisor) : b_.CreateUDiv(a, divisor);
  }
  if (node.op == Op::Remainder) return result;
  if (sign) result = b_.CreateSelect(by_minus_one, b_.CreateNeg(a), result);
  return b_.CreateSelect(by_zero, zero, result);
}

Value* Emitter::convert(Value* value, Scalar from, Scalar to) {
  llvm::Type* type = value->getType()->getWithNewType(type_of(to));
  if (is_float(from)) return is_float(to) ? b_.CreateFPCast(value, type) : saturate(value, to, type);
  if (is_float(to)) return is_signed(from) ? b_.CreateSIToFP(value, type) : b_.CreateUIToFP(value, type);
  return b_.CreateIntCast(value, type, is_signed(from));
}

// LLVM's own saturating conversion takes vectors apart.
Value* Emitter::saturate(Value* value, Scalar to, llvm::Type* type) {
  const bool sign = is_signed(to);
  const unsigned bits = type->getScalarSizeInBits();
  const double beyond = std::ldexp(1.0, static_cast<int>(sign ? bits - 1 : bits));
  Value* least = llvm::ConstantFP::get(value->getType(), sign ? -beyond : 0.0);
  Value* raised = b_.CreateSelect(b_.CreateFCmpOGT(value, least), value, least);
  Value* whole = sign ? b_.CreateFPToSI(raised, type) : b_.CreateFPToUI(raised, type);
  Value* most = llvm::ConstantInt::get(
      type, sign ? llvm::APInt::getSignedMaxValue(bits) : llvm::APInt::getMaxValue(bits));
  whole =
      b_.CreateSelect(b_.CreateFCmpOGE(value, llvm::ConstantFP::get(value->getType(), beyond)), most, whole);
  return sign ? b_.CreateSelect(b_.CreateFCmpUNO(value, value), llvm::Constant::getNullValue(type), whole)
              : whole;
}

}  // namespace toco::native
