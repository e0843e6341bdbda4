#include "compiler/spirv/numbers.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "compiler/ir/analysis.h"

namespace toco::spirv {
namespace {

using ir::Op;

/// The shortest digits, if glslang reads them back exactly. It goes through a double, and flushes subnormals.
template <class Float>
std::optional<std::string> decimal(Float value) {
  if (!std::isnormal(value) && to_word(value) != 0) return std::nullopt;
  std::string digits = fmt::format("{}", value);
  double read = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), read);
  if (static_cast<Float>(read) != value || std::abs(read) > 1e38 || (read != 0 && std::abs(read) < 1e-37))
    return std::nullopt;
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  if (sizeof(Float) == 8) digits += "lf";
  return value < 0 ? "(" + digits + ")" : digits;
}

/// A call of a function that is defined on first use. Its parameters are `a` and `b`.
std::string helper(ShaderText& shader, const std::string& stem, Scalar from, Scalar to, const Names& operands,
                   const std::string& body) {
  const std::string name = fmt::format("{}_{}", stem, name_of(from));
  if (shader.lacks(name)) {
    const std::string params =
        fmt::format(fmt::runtime(operands.size() == 1 ? "{0} a" : "{0} a, {0} b"), shader.type(from));
    shader.define(fmt::format("{} {}({}) {{\n{}}}\n", shader.type(to), name, params, body));
  }
  return fmt::format("{}({})", name, fmt::join(operands, ", "));
}

bool is_positive_literal(const std::string& name) { return name[0] >= '1' && name[0] <= '9'; }

// The remainder of a negative number is undefined in Vulkan, and so comes from the quotient.
std::string divide(ShaderText& shader, Op op, Scalar type, const Names& x) {
  if (is_positive_literal(x[1])) {
    if (op == Op::Divide) return fmt::format("{} / {}", x[0], x[1]);
    return fmt::format(fmt::runtime(is_signed(type) ? "{0} - {0} / {1} * {1}" : "{0} % {1}"), x[0], x[1]);
  }
  const std::string name = shader.type(type);
  const std::string zero = literal(shader, type, 0);
  Code code;
  code.line("  bool by_zero = b == {};", zero);
  code.line("  bool by_minus_one = {};", is_signed(type) ? fmt::format("b == {}(-1)", name) : "false");
  code.line("  {} quotient = a / (by_zero || by_minus_one ? {} : b);", name, literal(shader, type, 1));
  code.line("  {} negated = -a;", name);
  code.line("  quotient = by_minus_one ? negated : quotient;");
  code.line("  {} result = {};", name, op == Op::Divide ? "quotient" : "a - quotient * b");
  code.line("  return by_zero ? {} : result;", zero);
  return helper(shader, std::string(info(op).name), type, type, x, code.text());
}

std::string count_bits(ShaderText& shader, Op op, Scalar type, const Names& x) {
  const std::size_t width = 8 * size_of(type);
  const auto in_word = [&](const std::string& word) {
    if (op == Op::Popcount) return fmt::format("bitCount({})", word);
    const std::size_t bits = std::min<std::size_t>(width, 32);
    return op == Op::Clz ? fmt::format("({} - findMSB({}))", bits - 1, word)
                         : fmt::format("int(min(uint(findLSB({})), {}u))", word, bits);
  };
  const std::string name = shader.type(type);
  if (width <= 32) return fmt::format("{}({})", name, in_word("uint(" + x[0] + ")"));
  Code code;
  code.line("  uvec2 halves = {};", shader.to_bits(type, "a"));
  code.line("  int first = {};", in_word(op == Op::Clz ? "halves.y" : "halves.x"));
  code.line("  int both = first + {};", in_word(op == Op::Clz ? "halves.x" : "halves.y"));
  code.line("  return {}({});", name, op == Op::Popcount ? "both" : "first == 32 ? both : first");
  return helper(shader, std::string(info(op).name), type, type, x, code.text());
}

std::string saturate(ShaderText& shader, Scalar from, Scalar to, const Names& x) {
  const auto as_float = [&](double value) {
    return literal(shader, from, from == Scalar::F32 ? to_word(static_cast<float>(value)) : to_word(value));
  };
  const double end = std::ldexp(1.0, static_cast<int>(8 * size_of(to)) - (is_signed(to) ? 1 : 0));
  const std::string name = shader.type(to);
  Code code;
  code.line("  bool low = a <= {};", as_float(is_signed(to) ? -end : 0));
  code.line("  bool high = a >= {};", as_float(end));
  code.line("  bool is_nan = isnan(a);");
  code.line("  {0} whole = {0}(low || high || is_nan ? {1} : a);", name, as_float(0));
  code.line("  whole = low ? {} : whole;", literal(shader, to, ir::identity_of(Op::Max, to).value_or(0)));
  code.line("  return high ? {} : whole;", literal(shader, to, ir::identity_of(Op::Min, to).value_or(0)));
  return helper(shader, fmt::format("{}_from", name_of(to)), from, to, x, code.text());
}

std::string convert(ShaderText& shader, Scalar from, Scalar to, const Names& x) {
  if (is_float(from) && !is_float(to)) return saturate(shader, from, to, x);
  if (to == Scalar::U8) return fmt::format("uint({}) & 255u", x[0]);
  if (from == Scalar::I32 && to == Scalar::U64) return fmt::format("{}(int64_t({}))", shader.type(to), x[0]);
  return fmt::format("{}({})", shader.type(to), x[0]);
}

std::string bits_of(ShaderText& shader, Scalar from, Scalar to, const Names& x) {
  const bool wide = from == Scalar::F64;
  return helper(shader, "bits", from, to, x,
                fmt::format("  {} raw = {}(a);\n  return isnan(a) ? {} : raw;\n", shader.type(to),
                            wide ? "doubleBitsToUint64" : "floatBitsToUint",
                            wide ? "0x7ff8000000000000ul" : "0x7fc00000u"));
}

}  // namespace

std::string literal(ShaderText& shader, Scalar type, Word bits) {
  const std::string name = shader.type(type);
  if (type == Scalar::Bool) return bits != 0 ? "true" : "false";
  if (type == Scalar::F32)
    return decimal(from_word<float>(bits)).value_or(fmt::format("uintBitsToFloat({:#x}u)", bits));
  if (type == Scalar::F64) {
    return decimal(from_word<double>(bits))
        .value_or(fmt::format("packDouble2x32(uvec2({:#x}u, {:#x}u))", bits & 0xffffffff, bits >> 32));
  }
  const std::string_view wide = size_of(type) == 8 ? "l" : "";
  if (!is_signed(type)) return fmt::format("{}u{}", bits, wide);
  if (bits == ir::identity_of(Op::Max, type)) return fmt::format("{}({:#x}u{})", name, bits, wide);
  const std::int64_t value =
      type == Scalar::I32 ? from_word<std::int32_t>(bits) : from_word<std::int64_t>(bits);
  return fmt::format(fmt::runtime(value < 0 ? "({}{})" : "{}{}"), value, wide);
}

std::string arithmetic(ShaderText& shader, Op op, Scalar from, Scalar to, const Names& operands) {
  const Names& x = operands;
  const auto infix = [&](std::string_view sign) { return fmt::format("{} {} {}", x[0], sign, x[1]); };
  const auto call = [&](std::string_view name) { return fmt::format("{}({})", name, fmt::join(x, ", ")); };
  const auto wrap = [&](const std::string& text) {
    return from == Scalar::U8 ? "(" + text + ") & 255u" : text;
  };
  const auto shift = [&](std::string_view sign) {
    return fmt::format("{} {} (uint({}) & {}u)", x[0], sign, x[1], 8 * size_of(from) - 1);
  };
  const auto pick = [&](std::string_view sign) {
    return fmt::format("{1} {2} {0} ? {1} : {0}", x[0], x[1], sign);
  };
  // clang-format off
  switch (op) {
    case Op::Add: return wrap(infix("+"));
    case Op::Subtract: return wrap(infix("-"));
    case Op::Multiply: return wrap(infix("*"));
    case Op::Divide:
    case Op::Remainder: return is_float(from) ? infix("/") : divide(shader, op, from, x);
    case Op::Min: return is_float(from) ? pick("<") : call("min");
    case Op::Max: return is_float(from) ? pick(">") : call("max");
    case Op::BitAnd: return infix("&");
    case Op::BitOr: return infix("|");
    case Op::BitXor: return infix("^");
    case Op::ShiftLeft: return wrap(shift("<<"));
    case Op::ShiftRight: return shift(">>");
    case Op::Negate: return wrap("-" + x[0]);
    case Op::Abs: return is_float(from) || is_signed(from) ? call("abs") : x[0];
    case Op::Sqrt: return call("sqrt");
    case Op::Floor: return call("floor");
    case Op::Ceil: return call("ceil");
    case Op::Trunc: return call("trunc");
    case Op::Round: return call("roundEven");
    case Op::Fma: return call("fma");
    case Op::Popcount:
    case Op::Clz:
    case Op::Ctz: return count_bits(shader, op, from, x);
    case Op::Convert: return convert(shader, from, to, x);
    case Op::Bits: return bits_of(shader, from, to, x);
    case Op::FromBits: return call(to == Scalar::F32 ? "uintBitsToFloat" : "uint64BitsToDouble");
    case Op::Equal: return infix("==");
    case Op::Less: return infix("<");
    case Op::LessEqual: return infix("<=");
    case Op::Within: return fmt::format("uint({}) < uint({})", x[0], x[1]);
    case Op::And: return infix("&&");
    case Op::Or: return infix("||");
    case Op::Not: return "!" + x[0];
    case Op::Select: return fmt::format("{} ? {} : {}", x[0], x[1], x[2]);
    case Op::Const: case Op::Param: case Op::Tick: case Op::Dt: case Op::Read: case Op::Take: case Op::Length:
    case Op::Size: case Op::Item: case Op::Data: case Op::Literal: case Op::Set: case Op::Concat:
    case Op::Slice: case Op::Flatten: case Op::Sort: case Op::MatchKeys: case Op::ArraysEqual:
    case Op::CompareTexts: case Op::Format: case Op::Native:
    case Op::Generate: case Op::Collect: case Op::Loop: case Op::Scan:
    case Op::Reduce: case Op::Scatter: case Op::Once: case Op::Call: case Op::Tuple: case Op::Result:
    case Op::Write: break;
  }
  // clang-format on
  throw std::logic_error(fmt::format("compiler bug: {} is not arithmetic", info(op).name));
}

}  // namespace toco::spirv
