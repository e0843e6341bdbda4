// The operations of the IR. Presence is explicit here, as bool wires, and records are split into scalars.
#pragma once

#include <cstdint>
#include <string_view>

namespace toco::ir {

/// Every operation is total. Sizes and coordinates are `i32`. Comments list the operands.
enum class Op : std::uint8_t {
  Const,  ///< imm: the bits. The only `Ref` constant is the empty array.
  Param,  ///< A parameter of `body`. imm: its position.
  Tick,
  Dt,
  Read,  ///< imm: a word of memory, as it was when the function began. A `Ref` is borrowed.
  Take,  ///< A `Read` of a `Ref` that takes it out of memory. An unconditional `Write` puts one back.

  // Numbers, as the language defines them. All operands have one type.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Min,
  Max,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  Negate,
  Abs,
  Sqrt,
  Floor,
  Ceil,
  Trunc,
  Round,
  Fma,
  Popcount,
  Clz,
  Ctz,
  Convert,
  Bits,
  FromBits,
  Equal,
  Less,
  LessEqual,
  Within,  ///< index, size: 0 <= index < size. The size is never negative.

  // Choices. Later operands are needed only where the first says so.
  And,
  Or,
  Not,
  Select,  ///< condition, if true, if false.

  // Arrays. One coordinate counts through a whole grid, row by row.
  Length,        ///< array.
  Size,          ///< grid. imm: the axis.
  Item,          ///< array, coordinates. imm: the column. Zero when out of range.
  Data,          ///< imm: one of `Module::data`.
  Literal,       ///< For each item: whether it is present, and its leaves.
  Set,           ///< array, coordinates, leaves. imm: how many coordinates.
  Concat,        ///< arrays.
  Slice,         ///< array, from, to.
  Flatten,       ///< array of arrays.
  Sort,          ///< items, keys. imm: the `Scalar` of the keys.
  MatchKeys,     ///< old keys, keys: see `match_keys`.
  ArraysEqual,   ///< array, array.
  CompareTexts,  ///< text, text.
  Format,        ///< leaves. imm: a `format_code`.
  Native,        ///< leaves. imm: a `native_code`. Gives a text or an array; see vm/values/native.h.

  // Kernels run a `Body`. Their first operands are its bounds, and its first parameters its indices.
  // Their values, like those of `Once` and `Call`, are picked by `Result`.
  Generate,  ///< sizes. Body: coordinates -> the leaves of an item of each layout. Gives those arrays.
  Collect,   ///< count. Body: index -> keep, leaves. Gives an array.
  Loop,      ///< limit, starts. Body: index, accumulators -> go on, next ones. Gives the accumulators.
             ///< When it stops, the next `Ref`s are taken all the same, and the other leaves are not.
  Scan,      ///< As a `Loop` that always goes on. Gives an array of the accumulators after each step.
  Reduce,    ///< count, zeros. Body: index -> leaves. `combine`: left, right -> leaves. Gives the leaves.
  Scatter,   ///< count, array. Body: index, old leaves -> coordinates, new leaves. Gives the array.
  Once,      ///< imm: a function with no parameters, which runs at most once in a run. Gives its results.
  Call,      ///< arguments, which are borrowed. imm: a function. Gives its results, none of them `Ref`s.
  Tuple,     ///< Stands for a kernel while a pass replaces it; `Result` sees through it.
  Result,    ///< tuple. imm: which of its values.

  Write,  ///< condition, value. imm: a word of memory. The only sink.
};

enum class OpClass : std::uint8_t {
  Ambient,     ///< Has a value throughout its scope, and so is not scheduled.
  Arithmetic,  ///< Computed by `evaluate`; may run when it is not needed.
  Reader,      ///< Looks into an array; may run when it is not needed, unless it gives a `Ref`.
  Library,     ///< Calls the VM.
  Tuple,
  Other,
};

struct OpInfo {
  Op op;
  std::string_view name;
  OpClass kind;
  int cost;  ///< Roughly in cycles, leaving out bodies.
};

/// One row for each `Op`, in its order.
inline constexpr OpInfo op_table[] = {
    {Op::Const, "const", OpClass::Ambient, 0},
    {Op::Param, "param", OpClass::Ambient, 0},
    {Op::Tick, "tick", OpClass::Ambient, 0},
    {Op::Dt, "dt", OpClass::Ambient, 0},
    {Op::Read, "read", OpClass::Ambient, 0},
    {Op::Take, "take", OpClass::Ambient, 0},
    {Op::Add, "add", OpClass::Arithmetic, 1},
    {Op::Subtract, "subtract", OpClass::Arithmetic, 1},
    {Op::Multiply, "multiply", OpClass::Arithmetic, 1},
    {Op::Divide, "divide", OpClass::Arithmetic, 6},
    {Op::Remainder, "remainder", OpClass::Arithmetic, 6},
    {Op::Min, "min", OpClass::Arithmetic, 1},
    {Op::Max, "max", OpClass::Arithmetic, 1},
    {Op::BitAnd, "bit_and", OpClass::Arithmetic, 1},
    {Op::BitOr, "bit_or", OpClass::Arithmetic, 1},
    {Op::BitXor, "bit_xor", OpClass::Arithmetic, 1},
    {Op::ShiftLeft, "shift_left", OpClass::Arithmetic, 1},
    {Op::ShiftRight, "shift_right", OpClass::Arithmetic, 1},
    {Op::Negate, "negate", OpClass::Arithmetic, 1},
    {Op::Abs, "abs", OpClass::Arithmetic, 1},
    {Op::Sqrt, "sqrt", OpClass::Arithmetic, 6},
    {Op::Floor, "floor", OpClass::Arithmetic, 1},
    {Op::Ceil, "ceil", OpClass::Arithmetic, 1},
    {Op::Trunc, "trunc", OpClass::Arithmetic, 1},
    {Op::Round, "round", OpClass::Arithmetic, 1},
    {Op::Fma, "fma", OpClass::Arithmetic, 1},
    {Op::Popcount, "popcount", OpClass::Arithmetic, 1},
    {Op::Clz, "clz", OpClass::Arithmetic, 1},
    {Op::Ctz, "ctz", OpClass::Arithmetic, 1},
    {Op::Convert, "convert", OpClass::Arithmetic, 2},
    {Op::Bits, "bits", OpClass::Arithmetic, 1},
    {Op::FromBits, "from_bits", OpClass::Arithmetic, 0},
    {Op::Equal, "equal", OpClass::Arithmetic, 1},
    {Op::Less, "less", OpClass::Arithmetic, 1},
    {Op::LessEqual, "less_equal", OpClass::Arithmetic, 1},
    {Op::Within, "within", OpClass::Arithmetic, 1},
    {Op::And, "and", OpClass::Arithmetic, 0},
    {Op::Or, "or", OpClass::Arithmetic, 0},
    {Op::Not, "not", OpClass::Arithmetic, 0},
    {Op::Select, "select", OpClass::Arithmetic, 1},
    {Op::Length, "length", OpClass::Reader, 1},
    {Op::Size, "size", OpClass::Reader, 1},
    {Op::Item, "item", OpClass::Reader, 2},
    {Op::Data, "data", OpClass::Library, 5},
    {Op::Literal, "literal", OpClass::Library, 50},
    {Op::Set, "set", OpClass::Library, 10},
    {Op::Concat, "concat", OpClass::Library, 50},
    {Op::Slice, "slice", OpClass::Library, 50},
    {Op::Flatten, "flatten", OpClass::Library, 50},
    {Op::Sort, "sort", OpClass::Library, 200},
    {Op::MatchKeys, "match_keys", OpClass::Library, 200},
    {Op::ArraysEqual, "arrays_equal", OpClass::Library, 20},
    {Op::CompareTexts, "compare_texts", OpClass::Library, 20},
    {Op::Format, "format", OpClass::Library, 200},
    {Op::Native, "native", OpClass::Library, 200},
    {Op::Generate, "generate", OpClass::Tuple, 50},
    {Op::Collect, "collect", OpClass::Tuple, 50},
    {Op::Loop, "loop", OpClass::Tuple, 5},
    {Op::Scan, "scan", OpClass::Tuple, 50},
    {Op::Reduce, "reduce", OpClass::Tuple, 10},
    {Op::Scatter, "scatter", OpClass::Tuple, 20},
    {Op::Once, "once", OpClass::Tuple, 5},
    {Op::Call, "call", OpClass::Tuple, 50},
    {Op::Tuple, "tuple", OpClass::Tuple, 0},
    {Op::Result, "result", OpClass::Other, 0},
    {Op::Write, "write", OpClass::Other, 1},
};

constexpr const OpInfo& info(Op op) { return op_table[static_cast<std::size_t>(op)]; }

static_assert([] {
  for (const OpInfo& row : op_table) {
    if (&info(row.op) != &row) return false;
  }
  return true;
}());

constexpr bool is_choice(Op op) { return op >= Op::And && op <= Op::Select; }
constexpr bool is_kernel(Op op) { return op >= Op::Generate && op <= Op::Scatter; }
constexpr bool is_tuple(Op op) { return info(op).kind == OpClass::Tuple; }
constexpr bool is_ambient(Op op) { return info(op).kind == OpClass::Ambient; }

}  // namespace toco::ir
