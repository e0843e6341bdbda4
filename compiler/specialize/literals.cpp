#include "compiler/specialize/literals.h"

#include <algorithm>

namespace toco::specialize {
namespace {

using graph::Op;

/// Results stay well inside `Exact`, so that sums and negations of them cannot overflow.
constexpr int magnitude_bits = 126;
constexpr Exact limit = Exact{1} << magnitude_bits;

std::optional<Exact> product(Exact a, Exact b) {
  Exact result = 0;
  return __builtin_mul_overflow(a, b, &result) ? std::nullopt : std::optional(result);
}

std::optional<Exact> compute(Op op, Exact a, Exact b) {
  const Exact remainder = b == 0 ? 0 : a % b;
  if (op == Op::Add) return a + b;
  if (op == Op::Subtract) return a - b;
  if (op == Op::Multiply) return product(a, b);
  if (op == Op::Divide) return b == 0 ? 0 : a / b;
  if (op == Op::Remainder) return remainder;
  if (op == Op::Mod) return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
  if (op == Op::Min) return std::min(a, b);
  if (op == Op::Max) return std::max(a, b);
  if (op == Op::BitAnd) return a & b;
  if (op == Op::BitOr) return a | b;
  if (op == Op::BitXor) return a ^ b;
  if (op == Op::BitNot) return ~a;
  if (op == Op::Negate) return -a;
  if (op == Op::Abs) return a < 0 ? -a : a;
  if (b < 0) return std::nullopt;
  const int count = static_cast<int>(std::min<Exact>(b, magnitude_bits));
  return op == Op::ShiftRight ? a >> count : product(a, Exact{1} << count);
}

}  // namespace

const Value* fold_integer_literals(Values& values, Op op, const std::vector<const Value*>& operands) {
  const Exact a = operands.front()->integer;
  const Exact b = operands.back()->integer;
  const std::optional<Exact> result = compute(op, a, b);
  if (!result || *result >= limit || *result <= -limit) return nullptr;
  const bool rounded = op == Op::Divide && *result * b != a;
  return values.integer(*result, rounded || operands.front()->inexact || operands.back()->inexact);
}

}  // namespace toco::specialize
