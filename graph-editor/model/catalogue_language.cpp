// The entries for what the language itself has.
#include <fmt/format.h>

#include "graph-editor/model/catalogue.h"

namespace toco::editor {
namespace {

using graph::Op;

struct Slot {
  int kinds = Fit::Any;
  std::string_view start = "?";
};

struct Row {
  std::string_view doc;
  std::string_view keywords;
  int result = Fit::Any;
  std::initializer_list<Slot> operands = {};
  std::string_view tail;  ///< Further arguments, which take no wire.
};

Fit fit(int kinds) { return {static_cast<std::uint16_t>(kinds), {}}; }

Entry make(const Row& row) {
  Entry entry{.keywords = std::string(row.keywords), .doc = std::string(row.doc)};
  for (const Slot& slot : row.operands) entry.operands.push_back({fit(slot.kinds), std::string(slot.start)});
  if (row.result != 0) entry.result = fit(row.result);
  entry.pattern = row.tail;
  return entry;
}

constexpr Slot anything{};
constexpr Slot yes{Fit::Bool, "true"};
constexpr Slot no{Fit::Bool, "false"};
constexpr Slot zero{Fit::Numeric, "0"};
constexpr Slot one{Fit::Numeric, "1"};
constexpr Slot any_zero{Fit::Any, "0"};
constexpr Slot ordered{Fit::Number | Fit::Text, "0"};
constexpr Slot real{Fit::Float | Fit::Vector, "1.0"};
constexpr Slot bits{Fit::Integer | Fit::Vector, "1"};
constexpr Slot convertible{Fit::Numeric | Fit::Bool, "0"};
constexpr Slot position{Fit::Integer, "0"};
constexpr Slot amount{Fit::Integer, "8"};
constexpr Slot array{Fit::Array};
constexpr Slot items{Fit::Items};
constexpr int floats = Fit::Float | Fit::Vector;
constexpr int integers = Fit::Integer | Fit::Vector;

// clang-format off
Entry describe(Op op) {
  switch (op) {
    case Op::Else: return make({"The first value if it is present, and otherwise the second.", "merge default otherwise", Fit::Any, {anything, any_zero}});
    case Op::When: return make({"The value while the condition is true, and otherwise absent.", "gate if", Fit::Any, {any_zero, yes}});
    case Op::Or: return make({"True if either is true; absent counts as false.", "either logic", Fit::Bool, {no, no}});
    case Op::And: return make({"True if both are true; absent counts as false.", "both logic", Fit::Bool, {yes, yes}});
    case Op::Not: return make({"True if its input is false or absent.", "invert logic", Fit::Bool, {no}});
    case Op::Equal: return make({"Whether two values of one type are the same.", "equal compare", Fit::Bool, {any_zero, any_zero}});
    case Op::NotEqual: return make({"Whether two values of one type differ.", "unequal differs compare", Fit::Bool, {any_zero, any_zero}});
    case Op::Less: return make({"Whether the first number or text comes before the second.", "less than compare", Fit::Bool, {ordered, ordered}});
    case Op::LessEqual: return make({"Whether the first number or text is at most the second.", "less or equal at most compare", Fit::Bool, {ordered, ordered}});
    case Op::Greater: return make({"Whether the first number or text comes after the second.", "greater than compare", Fit::Bool, {ordered, ordered}});
    case Op::GreaterEqual: return make({"Whether the first number or text is at least the second.", "greater or equal at least compare", Fit::Bool, {ordered, ordered}});
    case Op::BitOr: return make({"The bits that are set in either integer.", "bitwise or", integers, {bits, bits}});
    case Op::BitXor: return make({"The bits that are set in just one of two integers.", "bitwise xor", integers, {bits, bits}});
    case Op::BitAnd: return make({"The bits that are set in both integers.", "bitwise and mask", integers, {bits, bits}});
    case Op::ShiftLeft: return make({"Moves an integer's bits up by a count, modulo its width.", "shift left", integers, {bits, bits}});
    case Op::ShiftRight: return make({"Moves an integer's bits down by a count, and keeps its sign.", "shift right", integers, {bits, bits}});
    case Op::Add: return make({"The sum of two numbers, or of vectors field by field.", "add plus", Fit::Numeric, {zero, one}});
    case Op::Subtract: return make({"The first number or vector less the second.", "subtract minus", Fit::Numeric, {zero, one}});
    case Op::Join: return make({"One array or text after another.", "join concatenate append", Fit::Array | Fit::Text, {{Fit::Array | Fit::Text}, {Fit::Array | Fit::Text}}});
    case Op::Multiply: return make({"The product of two numbers, or of vectors field by field.", "multiply times scale", Fit::Numeric, {one, one}});
    case Op::Divide: return make({"The quotient; that of integers is cut toward zero, and is 0 for a divisor of 0.", "divide", Fit::Numeric, {one, one}});
    case Op::Remainder: return make({"What is left of a division of integers, with the sign of the first.", "remainder", integers, {bits, {integers, "2"}}});
    case Op::Negate: return make({"The number or vector with the opposite sign.", "negate", Fit::Numeric, {{Fit::Numeric}}});
    case Op::BitNot: return make({"The integer with every bit flipped.", "bitwise not complement", integers, {bits}});
    case Op::Tick: return make({"The number of this tick, from 0.", "time frame", Fit::Integer});
    case Op::Dt: return make({"The length of a tick in seconds.", "delta time", Fit::Float});
    case Op::Present: return make({"Whether a wire holds a value on this tick.", "absent exists", Fit::Bool, {anything}});
    case Op::ToU8: return make({"Converts to an integer from 0 to 255.", "convert byte", integers, {convertible}});
    case Op::ToI32: return make({"Converts to a signed 32-bit integer; a float loses its fraction.", "convert integer", integers, {convertible}});
    case Op::ToU32: return make({"Converts to an unsigned 32-bit integer.", "convert", integers, {convertible}});
    case Op::ToI64: return make({"Converts to a signed 64-bit integer.", "convert", integers, {convertible}});
    case Op::ToU64: return make({"Converts to an unsigned 64-bit integer.", "convert", integers, {convertible}});
    case Op::ToF32: return make({"Converts to a 32-bit float.", "convert float", floats, {convertible}});
    case Op::ToF64: return make({"Converts to a 64-bit float.", "convert double", floats, {convertible}});
    case Op::Sqrt: return make({"The square root.", "root", floats, {real}});
    case Op::Abs: return make({"The number without its sign.", "absolute", Fit::Numeric, {zero}});
    case Op::Floor: return make({"Rounds down to a whole number.", "", floats, {real}});
    case Op::Ceil: return make({"Rounds up to a whole number.", "", floats, {real}});
    case Op::Trunc: return make({"Rounds toward zero.", "truncate", floats, {real}});
    case Op::Round: return make({"The nearest whole number; a tie goes to the even one.", "", floats, {real}});
    case Op::Min: return make({"The lesser of two numbers.", "minimum", Fit::Numeric, {zero, one}});
    case Op::Max: return make({"The greater of two numbers.", "maximum", Fit::Numeric, {zero, zero}});
    case Op::Mod: return make({"Wraps a number into the range from 0 to the second.", "modulo wrap", Fit::Numeric, {zero, one}});
    case Op::Fma: return make({"`a * b + c`, rounded only once.", "fused", floats, {real, real, real}});
    case Op::Popcount: return make({"How many bits of an integer are set.", "", integers, {bits}});
    case Op::Clz: return make({"How many zero bits come before an integer's highest one.", "leading", integers, {bits}});
    case Op::Ctz: return make({"How many zero bits come after an integer's lowest one.", "trailing", integers, {bits}});
    case Op::Bits: return make({"The bits of a float, as an unsigned integer.", "", integers, {real}});
    case Op::FromBits: return make({"The float that has these bits.", "", floats, {{integers, "u32(0)"}}});
    case Op::Get: return make({"The item at an index; absent if that is out of range.", "item", Fit::Any, {items, position}});
    case Op::Len: return make({"How many items an array has, or bytes a text.", "length", Fit::Integer, {{Fit::Items | Fit::Text}}});
    case Op::Size: return make({"The width and height of a grid.", "dimensions", Fit::Vector, {{Fit::Grid}}});
    case Op::Range: return make({"The array of the integers from 0 up to, but without, a count.", "sequence", Fit::Array, {amount}});
    case Op::Grid: return make({"A grid of that width and height, with a function's result for each cell.", "", Fit::Grid, {amount, amount}, ", (x, y) => x + y"});
    case Op::Map: return make({"A function's result for each item of an array or grid.", "for every transform", Fit::Items, {items}, ", (x, i) => x"});
    case Op::Collect: return make({"An array of those of a function's results that are present.", "", Fit::Array, {items}, ", (x, i) => x"});
    case Op::Fold: return make({"Carries a value through all the items, in order.", "accumulate", Fit::Any, {items, any_zero}, ", (acc, x, i) => acc + x"});
    case Op::Scan: return make({"The value that a fold has after each item.", "running total", Fit::Array, {array, any_zero}, ", (acc, x, i) => acc + x"});
    case Op::Reduce: return make({"Combines the items pair by pair until one is left.", "", Fit::Any, {items, any_zero}, ", (a, b) => a + b"});
    case Op::Sum: return make({"Adds up the items of an array or the fields of a record.", "total", Fit::Numeric, {{Fit::Items | Fit::Vector}}});
    case Op::Loop: return make({"Repeats a function on its own result until that is absent, up to a limit.", "repeat while", Fit::Any, {amount, any_zero}, ", (acc, i) => acc + i"});
    case Op::Each: return make({"As collect, but the function has states of its own for every key.", "entities", Fit::Array, {array}, ", x => x, (x, i) => x"});
    case Op::Set: return make({"The array with one item replaced.", "replace", Fit::Items, {items, position, any_zero}});
    case Op::Scatter: return make({"The array with a list of `{at, value}` updates made in order.", "", Fit::Items, {items, array}, ", (old, new) => new"});
    case Op::Sort: return make({"The items in ascending order of a key; equal ones keep their order.", "order", Fit::Array, {array}, ", x => x"});
    case Op::Slice: return make({"The part of an array or text between two indices.", "substring", Fit::Array | Fit::Text, {{Fit::Array | Fit::Text}, position, amount}});
    case Op::Flatten: return make({"The arrays in an array, joined.", "", Fit::Array, {array}});
    case Op::Text: return make({"Any value as it prints.", "convert string", Fit::Text, {any_zero}});
    case Op::Bytes: return make({"The UTF-8 of a text.", "", Fit::Array, {{Fit::Text, "\"\""}}});
    case Op::FromBytes: return make({"The text that has this UTF-8.", "", Fit::Text, {array}});
    case Op::Zero: return make({"The zero of a value's type: 0, false, an empty text or array, an enum's first case.", "default empty", Fit::Any, {any_zero}});
    case Op::Ordinal: return make({"The number of an enum's case, from 0.", "enum integer index", Fit::Integer, {anything}});
    case Op::FromOrdinal: return make({"The case with that number, of the same enum as the first; absent if there is none.", "enum integer index", Fit::Any, {anything, position}});
    case Op::Shader: return make({"A function from a pixel to its colour, which the GPU runs when it is drawn.", "fragment gpu", Fit::Any, {}, "(pixel, size) => {r: pixel.x / size.x, g: pixel.y / size.y, b: 0.5}"});
    case Op::Asset: return make({"An image, font, sound or model, by its path from this file.", "import load texture sprite", Fit::Any, {{Fit::Text, "\"\""}}});
    case Op::StageShader: return make({"A function for one stage of drawing a scene, which the GPU runs."});
    case Op::FontTable: return make({"The measures of a font's letters."});
    case Op::Native: return make({"Calls one of the machine's functions on values and graphs."});
    case Op::Quote: return make({"A function's graph, as a value."});
    case Op::PerFloat: return make({"Applies one function to f32s and another to f64s."});
    case Op::Afresh: return make({"Starts a function's states again while a condition is true."});
  }
  return {};
}
// clang-format on

Entry entry_of(const graph::OpInfo& info) {
  Entry entry = describe(info.op);
  entry.title = info.spelling;
  entry.signature = info.usage;
  entry.group = Entry::Group::Builtin;
  if (info.notation == graph::Notation::Infix) {
    entry.group = Entry::Group::Operator;
    entry.signature = fmt::format("a {} b", info.spelling);
    entry.pattern = fmt::format("$ {} $", info.spelling);
  } else if (info.notation == graph::Notation::Prefix) {
    entry.group = Entry::Group::Operator;
    entry.signature = fmt::format("{}{}a", info.spelling, info.op == Op::Not ? " " : "");
    entry.pattern = fmt::format("{} $", info.spelling);
  } else if (info.notation == graph::Notation::Source) {
    entry.pattern = info.spelling;
  } else {
    const std::vector<std::string_view> marks(entry.operands.size(), "$");
    entry.pattern = fmt::format("{}({}{})", info.spelling, fmt::join(marks, ", "), entry.pattern);
  }
  return entry;
}

Entry construct(std::string_view title, std::string_view pattern, const Row& row, std::string type = {}) {
  Entry entry = make(row);
  entry.title = title;
  entry.pattern = pattern;
  entry.signature = entry.text();
  if (entry.result) entry.result->type = std::move(type);
  return entry;
}

// clang-format off
std::vector<Entry> constructs() {
  return {
      construct("Number", "1.0", {"A number with a fraction, to drag or type.", "float value constant", Fit::Float}),
      construct("Integer", "1", {"A whole number, to drag or type.", "value constant", Fit::Integer}),
      construct("Boolean", "true", {"True or false.", "checkbox true false", Fit::Bool}),
      construct("Text", "\"text\"", {"Some words.", "string", Fit::Text}),
      construct("Text with values", "\"value: {$}\"", {"A text with values printed into it.", "template format string", Fit::Text, {any_zero}}),
      construct("Colour", "draw.hex(0x5ca8ff)", {"A colour to pick.", "color", Fit::Vector}, "{a: f32, b: f32, g: f32, r: f32}"),
      construct("Select", "$ when $ else $", {"The value of the first row whose condition is true.", "if switch choose match", Fit::Any, {{Fit::Any, "1"}, yes, any_zero}}),
      construct("State", "state value = 0.0", {"Keeps a value from tick to tick: it starts as `initial`, and then is what `next` was.", "variable memory", Fit::Any}),
      construct("Local state", "local state value = 0.0", {"A state that belongs to one machine, such as a menu's.", "", Fit::Any}),
      construct("Input", "in input_value: f32 = 0.0", {"A value from outside, which holds until another comes.", "port", Fit::Any}),
      construct("Event input", "in happened: event bool", {"A value from outside, present only on the ticks when it comes.", "port", Fit::Any}),
      construct("Output", "out result = $", {"Sends a value out on each tick when it is present.", "port print", 0, {any_zero}}),
      construct("Screen", "out screen = $", {"The output that the window shows: an array of drawing commands.", "output picture render", 0, {{Fit::Array, "[draw.canvas(vec2(1280, 720))]"}}}),
      construct("Function", "fn function(x: f32) = x", {"A graph with parameters, to be used many times.", "fn group", 0}),
      construct("Frame", "(x, i) => x", {"A function with no name, for `map`, `loop` and their kin.", "lambda closure", Fit::Any}),
      construct("Record", "{x: $, y: $}", {"Several values as one, each with a name.", "struct combine", Fit::Record | Fit::Vector, {any_zero, any_zero}}),
      construct("With", "{$ with x: 0}", {"A record with some fields changed.", "update", Fit::Record | Fit::Vector, {{Fit::Record | Fit::Vector}}}),
      construct("Array", "[$]", {"A list of values of one type. It leaves out those that are absent.", "list", Fit::Array, {any_zero}}),
      construct("Field", "$.x", {"One field of a record, or one case of an enum.", "member separate", Fit::Any, {{Fit::Record | Fit::Vector | Fit::Enum}}}),
      construct("Index", "$[$]", {"The item at an index; zero if that is out of range.", "item element", Fit::Any, {items, position}}),
      construct("Curve", "curve([vec2(0.0, 0.0), vec2(0.5, 0.8), vec2(1.0, 1.0)], $)", {"Maps a number through a line that you shape.", "ramp ease", Fit::Float, {{Fit::Float, "0.5"}}}, "f32"),
      construct("Painted grid", "to_grid([[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]])", {"A grid of integers that you paint.", "tiles level", Fit::Grid}),
      construct("Record type", "type Thing = {x: f32, y: f32}", {"A name for a record type.", "type struct", 0}),
      construct("Enum type", "type Kind = enum {first, second}", {"A type whose values are one of several cases.", "type", 0}),
      construct("Test", "test \"it works\" { expect true }", {"A graph that `toco test` runs, with what it expects.", "", 0}),
      construct("Expect", "expect $", {"In a test: a condition that must be true whenever it is present.", "assert", 0, {yes}}),
      construct("Use", "use \"module.toco\"", {"Brings in another file's functions and types. To name the file, type the whole line here.", "import module", 0}),
  };
}
// clang-format on

}  // namespace

const std::vector<Entry>& language_entries() {
  static const std::vector<Entry> entries = [] {
    std::vector<Entry> all = constructs();
    for (const graph::OpInfo& info : graph::op_table) {
      if (info.notation != graph::Notation::Private) all.push_back(entry_of(info));
    }
    return all;
  }();
  return entries;
}

std::string doc_of(Op op) { return describe(op).doc; }

}  // namespace toco::editor
