// The language's operators and built-in functions. The parser, printer and specializer all read this table.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace toco::graph {

// clang-format off
enum class Op : std::uint8_t {
  Else, When, Or, And, Not, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual,
  BitOr, BitXor, BitAnd, ShiftLeft, ShiftRight, Add, Subtract, Join, Multiply, Divide, Remainder,
  Negate, BitNot,
  Tick, Dt, Present,
  ToU8, ToI32, ToU32, ToI64, ToU64, ToF32, ToF64,
  Sqrt, Abs, Floor, Ceil, Trunc, Round, Min, Max, Mod, Fma, Popcount, Clz, Ctz, Bits, FromBits,
  Get, Len, Size, Range, Grid, Map, Collect, Fold, Scan, Reduce, Sum, Loop, Each, Set, Scatter, Sort,
  Slice, Flatten, Text, Bytes, FromBytes, Zero, Ordinal, FromOrdinal, Shader, Asset,
  PerFloat, Afresh, StageShader, FontTable, Native, Quote,
};
// clang-format on

enum class Notation : std::uint8_t {
  Infix,
  Prefix,
  Source,    ///< A name that is a wire: `tick`.
  Function,  ///< A name that is called.
  Private,   ///< A function that only the standard library can name.
};

/// How tightly an operator binds, loosest first. `|>` is a way to write a call, and so has no `Op`.
// clang-format off
enum class Precedence : std::uint8_t {
  Lambda, Else, When, Or, And, Not, Compare, Pipe, BitOr, BitXor, BitAnd, Shift, Add, Multiply, Unary, Postfix,
};
// clang-format on

struct OpInfo {
  Op op;
  std::string_view spelling;
  Notation notation;
  Precedence precedence;
  int min_operands;
  int max_operands;
  std::string_view usage;  ///< How it is written, for messages and the palette.
};

namespace op_rows {
constexpr OpInfo infix(Op op, std::string_view spelling, Precedence precedence) {
  return {op, spelling, Notation::Infix, precedence, 2, 2, spelling};
}
constexpr OpInfo prefix(Op op, std::string_view spelling, Precedence precedence) {
  return {op, spelling, Notation::Prefix, precedence, 1, 1, spelling};
}
constexpr OpInfo named(Op op, std::string_view usage, int least, int most,
                       Notation how = Notation::Function) {
  return {op, usage.substr(0, usage.find('(')), how, Precedence::Postfix, least, most, usage};
}
}  // namespace op_rows

/// One row for each `Op`, in its order.
inline constexpr OpInfo op_table[] = {
    op_rows::infix(Op::Else, "else", Precedence::Else),
    op_rows::infix(Op::When, "when", Precedence::When),
    op_rows::infix(Op::Or, "or", Precedence::Or),
    op_rows::infix(Op::And, "and", Precedence::And),
    op_rows::prefix(Op::Not, "not", Precedence::Not),
    op_rows::infix(Op::Equal, "==", Precedence::Compare),
    op_rows::infix(Op::NotEqual, "!=", Precedence::Compare),
    op_rows::infix(Op::Less, "<", Precedence::Compare),
    op_rows::infix(Op::LessEqual, "<=", Precedence::Compare),
    op_rows::infix(Op::Greater, ">", Precedence::Compare),
    op_rows::infix(Op::GreaterEqual, ">=", Precedence::Compare),
    op_rows::infix(Op::BitOr, "|", Precedence::BitOr),
    op_rows::infix(Op::BitXor, "^", Precedence::BitXor),
    op_rows::infix(Op::BitAnd, "&", Precedence::BitAnd),
    op_rows::infix(Op::ShiftLeft, "<<", Precedence::Shift),
    op_rows::infix(Op::ShiftRight, ">>", Precedence::Shift),
    op_rows::infix(Op::Add, "+", Precedence::Add),
    op_rows::infix(Op::Subtract, "-", Precedence::Add),
    op_rows::infix(Op::Join, "++", Precedence::Add),
    op_rows::infix(Op::Multiply, "*", Precedence::Multiply),
    op_rows::infix(Op::Divide, "/", Precedence::Multiply),
    op_rows::infix(Op::Remainder, "%", Precedence::Multiply),
    op_rows::prefix(Op::Negate, "-", Precedence::Unary),
    op_rows::prefix(Op::BitNot, "~", Precedence::Unary),
    op_rows::named(Op::Tick, "tick", 0, 0, Notation::Source),
    op_rows::named(Op::Dt, "dt", 0, 0, Notation::Source),
    op_rows::named(Op::Present, "present(a)", 1, 1),
    op_rows::named(Op::ToU8, "u8(x)", 1, 1),
    op_rows::named(Op::ToI32, "i32(x)", 1, 1),
    op_rows::named(Op::ToU32, "u32(x)", 1, 1),
    op_rows::named(Op::ToI64, "i64(x)", 1, 1),
    op_rows::named(Op::ToU64, "u64(x)", 1, 1),
    op_rows::named(Op::ToF32, "f32(x)", 1, 1),
    op_rows::named(Op::ToF64, "f64(x)", 1, 1),
    op_rows::named(Op::Sqrt, "sqrt(x)", 1, 1),
    op_rows::named(Op::Abs, "abs(x)", 1, 1),
    op_rows::named(Op::Floor, "floor(x)", 1, 1),
    op_rows::named(Op::Ceil, "ceil(x)", 1, 1),
    op_rows::named(Op::Trunc, "trunc(x)", 1, 1),
    op_rows::named(Op::Round, "round(x)", 1, 1),
    op_rows::named(Op::Min, "min(a, b)", 2, 2),
    op_rows::named(Op::Max, "max(a, b)", 2, 2),
    op_rows::named(Op::Mod, "mod(a, b)", 2, 2),
    op_rows::named(Op::Fma, "fma(a, b, c)", 3, 3),
    op_rows::named(Op::Popcount, "popcount(n)", 1, 1),
    op_rows::named(Op::Clz, "clz(n)", 1, 1),
    op_rows::named(Op::Ctz, "ctz(n)", 1, 1),
    op_rows::named(Op::Bits, "bits(x)", 1, 1),
    op_rows::named(Op::FromBits, "from_bits(n)", 1, 1),
    op_rows::named(Op::Get, "get(xs, i)", 2, 4),
    op_rows::named(Op::Len, "len(xs)", 1, 1),
    op_rows::named(Op::Size, "size(g)", 1, 1),
    op_rows::named(Op::Range, "range(n)", 1, 1),
    op_rows::named(Op::Grid, "grid(w, h, (x, y) => e)", 3, 4),
    op_rows::named(Op::Map, "map(xs, (x, i) => e)", 2, 2),
    op_rows::named(Op::Collect, "collect(xs, (x, i) => e)", 2, 2),
    op_rows::named(Op::Fold, "fold(xs, start, (acc, x, i) => e)", 3, 3),
    op_rows::named(Op::Scan, "scan(xs, start, (acc, x, i) => e)", 3, 3),
    op_rows::named(Op::Reduce, "reduce(xs, zero, (a, b) => e)", 3, 3),
    op_rows::named(Op::Sum, "sum(xs)", 1, 1),
    op_rows::named(Op::Loop, "loop(limit, start, (acc, i) => e)", 3, 3),
    op_rows::named(Op::Each, "each(xs, x => key, (x, i) => e)", 3, 3),
    op_rows::named(Op::Set, "set(xs, i, v)", 3, 5),
    op_rows::named(Op::Scatter, "scatter(xs, [{at, value}], (old, new) => e)", 2, 3),
    op_rows::named(Op::Sort, "sort(xs, x => key)", 2, 2),
    op_rows::named(Op::Slice, "slice(xs, from, to)", 3, 3),
    op_rows::named(Op::Flatten, "flatten(xss)", 1, 1),
    op_rows::named(Op::Text, "text(x)", 1, 1),
    op_rows::named(Op::Bytes, "bytes(t)", 1, 1),
    op_rows::named(Op::FromBytes, "from_bytes(xs)", 1, 1),
    op_rows::named(Op::Zero, "zero(like)", 1, 1),
    op_rows::named(Op::Ordinal, "ordinal(e)", 1, 1),
    op_rows::named(Op::FromOrdinal, "from_ordinal(like, n)", 2, 2),
    op_rows::named(Op::Shader, "shader((pixel, size) => color)", 1, 1),
    op_rows::named(Op::Asset, "asset(path)", 1, 1),
    op_rows::named(Op::PerFloat, "per_float(for_f32, for_f64, a, b)", 3, 4, Notation::Private),
    op_rows::named(Op::Afresh, "afresh(c, () => e)", 2, 2, Notation::Private),
    op_rows::named(Op::StageShader, "stage_shader(stage, f)", 2, 2, Notation::Private),
    op_rows::named(Op::FontTable, "font_table(font)", 1, 1, Notation::Private),
    op_rows::named(Op::Native, "native(name, operand, like)", 2, 3, Notation::Private),
    op_rows::named(Op::Quote, "quotation(f)", 1, 1, Notation::Private),
};

constexpr const OpInfo& info(Op op) { return op_table[static_cast<std::size_t>(op)]; }

static_assert([] {
  for (const OpInfo& row : op_table) {
    if (&info(row.op) != &row) return false;
  }
  return true;
}());

/// The built-in function or source of that name.
constexpr std::optional<Op> find_builtin(std::string_view name, bool with_private) {
  for (const OpInfo& row : op_table) {
    const bool visible = row.notation == Notation::Source || row.notation == Notation::Function ||
                         (row.notation == Notation::Private && with_private);
    if (visible && row.spelling == name) return row.op;
  }
  return std::nullopt;
}

}  // namespace toco::graph
