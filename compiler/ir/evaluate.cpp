#include "compiler/ir/evaluate.h"

#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>

namespace toco::ir {
namespace {

template <class Visit>
Word with_type(Scalar type, Visit visit) {
  switch (type) {
    case Scalar::Bool:
    case Scalar::U8: return visit(std::uint8_t{});
    case Scalar::I32: return visit(std::int32_t{});
    case Scalar::U32: return visit(std::uint32_t{});
    case Scalar::I64: return visit(std::int64_t{});
    case Scalar::Ref:
    case Scalar::U64: return visit(std::uint64_t{});
    case Scalar::F32: return visit(float{});
    case Scalar::F64: return visit(double{});
  }
  return 0;
}

[[noreturn]] void undefined(Op op) {
  throw std::logic_error("evaluate: " + std::string(info(op).name) + " is not defined for this type");
}

template <class To, class From>
To convert(From x) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(x)) return 0;
    if (x <= static_cast<From>(Limits::min())) return Limits::min();
    if (x >= static_cast<From>(Limits::max())) return Limits::max();
  }
  return static_cast<To>(x);
}

template <class T>
Word float_op(Op op, T a, T b, T c) {
  if (op == Op::Add) return to_word<T>(a + b);
  if (op == Op::Subtract) return to_word<T>(a - b);
  if (op == Op::Multiply) return to_word<T>(a * b);
  if (op == Op::Divide) return to_word<T>(a / b);
  if (op == Op::Negate) return to_word<T>(-a);
  if (op == Op::Abs) return to_word<T>(std::fabs(a));
  if (op == Op::Sqrt) return to_word<T>(std::sqrt(a));
  if (op == Op::Floor) return to_word<T>(std::floor(a));
  if (op == Op::Ceil) return to_word<T>(std::ceil(a));
  if (op == Op::Trunc) return to_word<T>(std::trunc(a));
  if (op == Op::Round) return to_word<T>(std::nearbyint(a));
  if (op == Op::Fma) return to_word<T>(std::fma(a, b, c));
  if (op == Op::Bits) return to_word<T>(std::isnan(a) ? std::numeric_limits<T>::quiet_NaN() : a);
  undefined(op);
}

template <class T>
Word integer_op(Op op, T a, T b) {
  using Unsigned = std::make_unsigned_t<T>;
  const auto wrap = [](Word bits) { return to_word(static_cast<Unsigned>(bits)); };
  const Word x = to_word(a);
  const Word y = to_word(b);
  const int count = static_cast<int>(y % (sizeof(T) * 8));
  const bool by_minus_one = std::is_signed_v<T> && b == static_cast<T>(-1);
  if (op == Op::Add) return wrap(x + y);
  if (op == Op::Subtract) return wrap(x - y);
  if (op == Op::Multiply) return wrap(x * y);
  if (op == Op::Divide) return b == 0 ? 0 : wrap(by_minus_one ? -x : static_cast<Word>(a / b));
  if (op == Op::Remainder) return b == 0 || by_minus_one ? 0 : wrap(static_cast<Word>(a % b));
  if (op == Op::BitAnd) return x & y;
  if (op == Op::BitOr) return x | y;
  if (op == Op::BitXor) return x ^ y;
  if (op == Op::ShiftLeft) return wrap(x << count);
  if (op == Op::ShiftRight) return wrap(static_cast<Word>(a >> count));
  if (op == Op::Negate) return wrap(-x);
  if (op == Op::Abs) return a > 0 || std::is_unsigned_v<T> ? x : wrap(-x);
  if (op == Op::Popcount) return static_cast<Word>(std::popcount(x));
  if (op == Op::Clz) return static_cast<Word>(std::countl_zero(static_cast<Unsigned>(a)));
  if (op == Op::Ctz) return static_cast<Word>(std::countr_zero(static_cast<Unsigned>(a)));
  if (op == Op::FromBits) return x;
  if (op == Op::Within) return x < y ? 1 : 0;
  undefined(op);
}

}  // namespace

Word evaluate(Op op, Scalar from, Scalar to, Word a, Word b, Word c) {
  if (op == Op::And) return a & b;
  if (op == Op::Or) return a | b;
  if (op == Op::Not) return a ^ 1;
  if (op == Op::Select) return a != 0 ? b : c;
  return with_type(from, [&]<class T>(T) -> Word {
    const T x = from_word<T>(a);
    const T y = from_word<T>(b);
    if (op == Op::Equal) return to_word(x == y);
    if (op == Op::Less) return to_word(x < y);
    if (op == Op::LessEqual) return to_word(x <= y);
    if (op == Op::Min) return y < x ? b : a;
    if (op == Op::Max) return y > x ? b : a;
    if (op == Op::Convert) return with_type(to, [&]<class To>(To) { return to_word(convert<To>(x)); });
    if constexpr (std::is_floating_point_v<T>) {
      return float_op(op, x, y, from_word<T>(c));
    } else {
      return integer_op(op, x, y);
    }
  });
}

}  // namespace toco::ir
