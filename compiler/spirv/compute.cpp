#include "compiler/spirv/compute.h"

#include "compiler/spirv/numbers.h"

namespace toco::spirv {
namespace {

using kernels::Pass;
using Joins = std::span<const std::optional<ir::Op>>;

/// Declares `total0` and on, as the identities of their operations.
void begin_totals(Compute& pass, std::span<const Scalar> columns, Joins joins) {
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const Word identity = ir::identity_of(joins[k].value_or(ir::Op::Add), columns[k]).value_or(0);
    pass.code.line("{} total{} = {};", pass.text.type(columns[k]), k,
                   literal(pass.text, columns[k], identity));
  }
}

void add_to_totals(Compute& pass, std::span<const Scalar> columns, Joins joins, const Slot& slot) {
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const Names pair{fmt::format("total{}", k), fmt::format("leaf{}", k)};
    pass.code.line("{} {} = {};", pass.text.type(columns[k]), pair[1],
                   pass.text.load({slot, columns, k}, "at"));
    pass.code.line("{} = {};", pair[0],
                   arithmetic(pass.text, joins[k].value_or(ir::Op::Add), columns[k], columns[k], pair));
  }
}

void store_totals(Compute& pass, std::span<const Scalar> columns, const std::string& index) {
  for (std::size_t k = 0; k < columns.size(); ++k)
    pass.code.line("{}", pass.text.store({to_slot, columns, k}, index, fmt::format("total{}", k)));
}

void copy_item(Compute& pass, std::span<const Scalar> columns, const Slot& from,
               const std::string& from_index, const Slot& to, const std::string& to_index) {
  for (std::size_t k = 0; k < columns.size(); ++k)
    pass.code.line("{}", pass.text.store_bits({to, columns, k}, to_index,
                                              pass.text.load_bits({from, columns, k}, from_index)));
}

/// Turns the bits `high` and `low` of a float into a number that orders as the float does, with NaN last.
void rank_float(Code& code, Scalar key) {
  const std::string_view infinity = key == Scalar::F32 ? "0x7f800000u" : "0x7ff00000u";
  code.line("uint magnitude = high & 0x7fffffffu;");
  code.line("bool is_nan = magnitude + uint(low != 0u) > {};", infinity);
  code.line("uint flip = high != magnitude && (magnitude | low) != 0u ? 0xffffffffu : 0u;");
  code.line("high = is_nan ? 0xffffffffu : (magnitude | 0x80000000u) ^ flip;");
  code.line("low = is_nan ? 0u : low ^ flip;");
}

}  // namespace

std::span<const Scalar> entry_columns(Scalar key) {
  static constexpr std::array words{Scalar::U32, Scalar::U32, Scalar::U32};
  return std::span(words).first(size_of(key) == 8 ? 3 : 2);
}

Compute::Compute(Bytes bytes, std::size_t rank, bool in_runs) : text(bytes) {
  const std::uint32_t width = rank == 1 ? kernels::group_size : kernels::tile_width;
  code.line("layout(local_size_x = {}, local_size_y = {}) in;\n", width, kernels::group_size / width);
  code.open("void main()");
  const std::string x =
      text.uniform(offsetof(Pass, first), Scalar::U32, "first_x") + " + gl_GlobalInvocationID.x";
  if (rank == 1) {
    code.line("int i = int({});", x);
    code.line("if (uint(i){} >= uint({})) return;", in_runs ? " * uint(" + run() + ")" : "", size(0));
    if (!in_runs) return;
    code.line("int first = i * {};", run());
    code.line("int end = first + min({}, {} - first);", run(), size(0));
    return;
  }
  code.line("int x = int({});", x);
  code.line("int row = int({} + gl_GlobalInvocationID.y);",
            text.uniform(offsetof(Pass, first) + sizeof(std::uint32_t), Scalar::U32, "first_y"));
  code.line("if (uint(x) >= uint({}) || uint(row) >= uint({})) return;", size(0),
            rank == 2 ? size(1) : size(1) + " * " + size(2));
  code.line("int i = row * {} + x;", size(0));
  if (rank == 3) code.line("int z = row / {};", size(1));
  code.line("int y = row{};", rank == 3 ? " - z * " + size(1) : "");
}

std::string Compute::size(std::size_t axis) {
  constexpr std::array names{"width", "height", "depth"};
  return text.uniform(offsetof(Pass, sizes) + axis * sizeof(std::int32_t), Scalar::I32, names[axis]);
}

std::string Compute::run() { return text.uniform(offsetof(Pass, run), Scalar::I32, "run"); }

Shader Compute::finish(std::string_view name) {
  code.close();
  return {name, text.finish(code.text()), text.slots(), text.needs()};
}

Shader total_runs(Bytes bytes, std::span<const Scalar> columns, Joins joins) {
  Compute pass(bytes, 1, true);
  begin_totals(pass, columns, joins);
  pass.code.open("for (int at = first; at < end; ++at)");
  add_to_totals(pass, columns, joins, from_slot);
  pass.code.close();
  store_totals(pass, columns, "i");
  return pass.finish("total runs");
}

Shader spread_totals(Bytes bytes, std::span<const Scalar> columns, Joins joins) {
  Compute pass(bytes, 1, true);
  begin_totals(pass, columns, joins);
  pass.code.open("if (i > 0)");
  for (std::size_t k = 0; k < columns.size(); ++k)
    pass.code.line("total{} = {};", k, pass.text.load({from_slot, columns, k}, "i - 1"));
  pass.code.close();
  pass.code.open("for (int at = first; at < end; ++at)");
  add_to_totals(pass, columns, joins, to_slot);
  store_totals(pass, columns, "at");
  pass.code.close();
  return pass.finish("spread totals");
}

Shader pack(Bytes bytes, std::span<const Scalar> columns, const Slot& output) {
  Compute pass(bytes, 1);
  const Column kept{key_slot, one_word};
  pass.code.line("int place = i > 0 ? int({}) : 0;", pass.text.load(kept, "i - 1"));
  pass.code.line("if (int({}) == place) return;", pass.text.load(kept, "i"));
  copy_item(pass, columns, from_slot, "i", output, "place");
  return pass.finish("pack");
}

Shader rank_keys(Bytes bytes, Scalar key, const Slot& keys) {
  Compute pass(bytes, 1);
  const std::span<const Scalar> entry = entry_columns(key);
  const std::string bits = pass.text.load_bits({keys, std::span(&key, 1)}, "i");
  const bool wide = size_of(key) == 8;
  pass.code.line("uint high = {};", wide ? bits + ".y" : bits);
  pass.code.line("uint low = {};", wide ? bits + ".x" : "0u");
  if (is_signed(key)) pass.code.line("high ^= 0x80000000u;");
  if (is_float(key)) rank_float(pass.code, key);
  const std::array parts{"uint(i)", "high", "low"};
  for (std::size_t k = 0; k < entry.size(); ++k)
    pass.code.line("{}", pass.text.store({to_slot, entry, k}, "i", parts[k]));
  return pass.finish("rank");
}

// Each entry finds by halving how many of the neighbouring run go before it. Ties go to the left run.
Shader merge_entries(Scalar key) {
  Compute pass(Bytes::Stored, 1);
  Code& code = pass.code;
  const std::span<const Scalar> entry = entry_columns(key);
  const auto rank = [&](const std::string& index) {
    return fmt::format("uvec2({}, {})", pass.text.load({from_slot, entry, 1}, index),
                       entry.size() == 3 ? pass.text.load({from_slot, entry, 2}, index) : "0u");
  };
  code.line("uvec2 own = {};", rank("i"));
  code.line("int start = i & -{};", pass.run());
  code.line("int neighbours = start ^ {};", pass.run());
  code.line("int low = neighbours;");
  code.line("int high = min(neighbours + {}, {});", pass.run(), pass.size(0));
  code.open("while (low < high)");
  code.line("int middle = (low + high) >> 1;");
  code.line("uvec2 other = {};", rank("middle"));
  code.line(
      "bool before = other.x != own.x ? other.x < own.x : other.y != own.y ? other.y < own.y : middle < i;");
  code.line("if (before) low = middle + 1; else high = middle;");
  code.close();
  code.line("int place = min(start, neighbours) + (i - start) + (low - neighbours);");
  copy_item(pass, entry, from_slot, "i", to_slot, "place");
  return pass.finish("merge");
}

Shader gather(Bytes bytes, std::span<const Scalar> columns, const Slot& items, const Slot& output) {
  Compute pass(bytes, 1);
  pass.code.line("int item = int({});", pass.text.load({from_slot, one_word}, "i"));
  copy_item(pass, columns, items, "item", output, "i");
  return pass.finish("gather");
}

Shader claim_items() {
  Compute pass(Bytes::Stored, 1);
  pass.code.line("int place = int({});", pass.text.load({key_slot, one_word}, "i"));
  pass.code.line("if (place >= 0) atomicMax({}, uint(i));", pass.text.atomic({to_slot, one_word}, "place"));
  return pass.finish("claim");
}

}  // namespace toco::spirv
