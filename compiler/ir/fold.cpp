#include "compiler/ir/fold.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "compiler/ir/evaluate.h"

namespace toco::ir {
namespace {

using Folded = std::optional<NodeId>;

/// Up to this many items, indexing a literal becomes selects, which need no array.
constexpr std::size_t max_selected_items = 8;

bool opposite(const Builder& b, NodeId x, NodeId y) {
  return (b[x].op == Op::Not && b[x].operands[0] == y) || (b[y].op == Op::Not && b[y].operands[0] == x);
}

Folded fold_junction(Builder& b, const Node& node) {
  const NodeId x = node.operands[0];
  const NodeId y = node.operands[1];
  const Word neutral = node.op == Op::And ? 1 : 0;
  if (b.bits(x)) return b.bits(x) == neutral ? y : x;
  if (b.bits(y)) return b.bits(y) == neutral ? x : y;
  if (opposite(b, x, y)) return b.boolean(neutral == 0);
  const auto includes = [&](NodeId whole, NodeId part) {
    return b[whole].op == node.op && std::ranges::count(b[whole].operands, part) != 0;
  };
  if (x == y || includes(x, y)) return x;
  if (b[y].op == node.op && b[y].operands[0] == x) return y;
  return std::nullopt;
}

Folded fold_select(Builder& b, const Node& node) {
  const NodeId condition = node.operands[0];
  const NodeId x = node.operands[1];
  const NodeId y = node.operands[2];
  if (b.bits(condition)) return b.bits(condition) == 1 ? x : y;
  if (x == y) return x;
  if (b[condition].op == Op::Not) return b.select(b[condition].operands[0], y, x);
  const auto repeats = [&](NodeId arm) { return b[arm].op == Op::Select && b[arm].operands[0] == condition; };
  if (repeats(x)) return b.select(condition, b[x].operands[1], y);
  if (repeats(y)) return b.select(condition, x, b[y].operands[2]);
  if (node.type != Scalar::Bool) return std::nullopt;
  if (b.bits(x) == 1) return b.op(Op::Or, {condition, y});
  if (b.bits(y) == 0) return b.both(condition, x);
  if (b.bits(x) == 0) return b.both(b.op(Op::Not, {condition}), y);
  if (b.bits(y) == 1) return b.op(Op::Or, {b.op(Op::Not, {condition}), x});
  return std::nullopt;
}

/// Whether `index` counts up to `size` in its kernel.
bool counts_to(const Builder& b, NodeId index, NodeId size) {
  if (b[index].op != Op::Param) return false;
  const Nodes& bounds = b.function()[b[index].body].bounds;
  return b[index].imm < bounds.size() && bounds[b[index].imm] == size;
}

bool never_negative(const Builder& b, NodeId id) {
  const Node& node = b[id];
  if (node.op == Op::Param) return node.imm < b.function()[node.body].bounds.size();
  return node.op == Op::Length || node.op == Op::Size ||
         (node.op == Op::Max && b.bits(node.operands[1]) == 0);
}

Folded fold_integer(Builder& b, Node& node) {
  const Op op = node.op;
  const bool commutes = op == Op::Add || op == Op::Multiply || op == Op::Equal || op == Op::Min ||
                        op == Op::Max || op == Op::BitAnd || op == Op::BitOr || op == Op::BitXor;
  if (commutes && b.bits(node.operands[0])) std::swap(node.operands[0], node.operands[1]);
  const NodeId x = node.operands[0];
  const NodeId y = node.operands[1];
  if (op == Op::Within && counts_to(b, x, y)) return b.boolean(true);
  if (x == y && (op == Op::Equal || op == Op::LessEqual || op == Op::Less)) return b.boolean(op != Op::Less);
  if (b.bits(y) == 0) {
    if (op == Op::Add || op == Op::Subtract || op == Op::BitOr || op == Op::BitXor) return x;
    if (op == Op::ShiftLeft || op == Op::ShiftRight || (op == Op::Max && never_negative(b, x))) return x;
    if (op == Op::Multiply || op == Op::BitAnd || op == Op::Divide || op == Op::Remainder) return y;
  }
  if (b.bits(y) == 1 && (op == Op::Multiply || op == Op::Divide)) return x;
  return std::nullopt;
}

Folded fold_arithmetic(Builder& b, Node& node) {
  if (node.op == Op::And || node.op == Op::Or) return fold_junction(b, node);
  if (node.op == Op::Select) return fold_select(b, node);
  const Node& first = b[node.operands[0]];
  if (std::ranges::all_of(node.operands, [&](NodeId id) { return b[id].op == Op::Const; })) {
    std::array<Word, 3> words{};
    for (std::size_t k = 0; k < node.operands.size(); ++k) words[k] = b[node.operands[k]].imm;
    return b.constant(node.type, evaluate(node.op, first.type, node.type, words[0], words[1], words[2]));
  }
  if (node.op == Op::Not && first.op == Op::Not) return first.operands[0];
  if (node.op == Op::Convert && first.type == node.type) return node.operands[0];
  if (node.operands.size() != 2) return std::nullopt;
  if (is_integer(first.type)) return fold_integer(b, node);
  const auto other_is = [&](std::size_t k, Word bits) { return b.bits(node.operands[1 - k]) == bits; };
  for (std::size_t k = 0; k < 2; ++k) {
    if (node.op == Op::Equal && first.type == Scalar::Bool) {
      if (other_is(k, 1)) return node.operands[k];
      if (other_is(k, 0)) return b.op(Op::Not, {node.operands[k]});
    }
    const Word one = first.type == Scalar::F32 ? to_word(1.0F) : to_word(1.0);
    if (node.op == Op::Multiply && other_is(k, one)) return node.operands[k];
  }
  return std::nullopt;
}

/// How many items a `Literal` has, if they are all present.
std::optional<std::size_t> literal_length(const Builder& b, const Node& array) {
  if (array.op != Op::Literal) return std::nullopt;
  const std::size_t stride = 1 + b.module().columns(array.layout).size();
  for (std::size_t at = 0; at < array.operands.size(); at += stride) {
    if (b.bits(array.operands[at]) != 1) return std::nullopt;
  }
  return array.operands.size() / stride;
}

Folded fold_literal(Builder& b, Node& node) {
  const std::vector<Scalar> columns = b.module().columns(node.layout);
  const std::size_t stride = 1 + columns.size();
  Nodes kept;
  for (std::size_t at = 0; at < node.operands.size(); at += stride) {
    const auto item = std::span(node.operands).subspan(at, stride);
    if (b.bits(item[0]) != 0) kept.insert(kept.end(), item.begin(), item.end());
  }
  node.operands = std::move(kept);
  if (node.operands.empty()) return b.zero(Scalar::Ref);
  const auto plain = [&](NodeId id) { return b[id].op == Op::Const && b[id].type != Scalar::Ref; };
  if (columns.empty() || !std::ranges::all_of(node.operands, plain)) return std::nullopt;

  Data data{node.layout, static_cast<std::int32_t>(node.operands.size() / stride)};
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t at = 1 + column; at < node.operands.size(); at += stride) {
      data.bytes.append(reinterpret_cast<const char*>(&b[node.operands[at]].imm), size_of(columns[column]));
    }
  }
  return b.add({.op = Op::Data, .type = Scalar::Ref, .imm = b.module().intern(std::move(data))});
}

Word data_item(const Module& module, const Data& data, std::size_t column, Word index) {
  const auto length = static_cast<std::size_t>(data.length);
  if (index >= length) return 0;
  const std::vector<Scalar>& columns = module.columns(data.layout);
  std::size_t at = index * size_of(columns[column]);
  for (std::size_t k = 0; k < column; ++k) at += length * size_of(columns[k]);
  Word word = 0;
  std::memcpy(&word, &data.bytes[at], size_of(columns[column]));
  return word;
}

/// Whether `g[x, y]` is `g[i % width, i / width]`.
bool is_unflattened(const Builder& b, const Node& item) {
  if (item.operands.size() != 3) return false;
  const Node& x = b[item.operands[1]];
  const Node& y = b[item.operands[2]];
  if (x.op != Op::Remainder || y.op != Op::Divide || x.operands != y.operands) return false;
  const Node& width = b[x.operands[1]];
  return width.op == Op::Size && width.imm == 0 && width.operands[0] == item.operands[0];
}

Folded fold_item(Builder& b, Node& node) {
  const Node& array = b[node.operands[0]];
  if (is_unflattened(b, node)) node.operands = {node.operands[0], b[node.operands[1]].operands[0]};
  const NodeId index = node.operands[1];
  if (array.op == Op::Data && b.bits(index)) {
    return b.constant(node.type, data_item(b.module(), b.module().data[array.imm], node.imm, b[index].imm));
  }
  const std::optional<std::size_t> length = literal_length(b, array);
  if (!length) return std::nullopt;
  const auto leaf = [&](std::size_t k) {
    return array.operands[k * (array.operands.size() / *length) + 1 + node.imm];
  };
  if (b.bits(index)) return b[index].imm < *length ? leaf(b[index].imm) : b.zero(node.type);
  if (*length > max_selected_items || node.type == Scalar::Ref || array.timeless) return std::nullopt;
  NodeId chosen = b.zero(node.type);
  for (std::size_t k = *length; k-- > 0;) {
    chosen = b.select(b.op(Op::Equal, {index, b.i32(static_cast<std::int32_t>(k))}), leaf(k), chosen);
  }
  return chosen;
}

Folded fold_reader(Builder& b, Node& node) {
  const Node& array = b[node.operands[0]];
  if (array.op == Op::Const) return b.zero(node.type);
  if (node.op == Op::Item) return fold_item(b, node);
  if (array.op == Op::Data) return b.i32(b.module().data[array.imm].length);
  if (const auto length = literal_length(b, array)) return b.i32(static_cast<std::int32_t>(*length));
  return std::nullopt;
}

}  // namespace

std::optional<NodeId> fold(Builder& builder, Node& node) {
  if (info(node.op).kind == OpClass::Arithmetic) return fold_arithmetic(builder, node);
  if (info(node.op).kind == OpClass::Reader) return fold_reader(builder, node);
  if (node.op == Op::Literal) return fold_literal(builder, node);
  if (node.op == Op::Result && builder[node.operands[0]].op == Op::Tuple) {
    return builder[node.operands[0]].operands[node.imm];
  }
  if (node.op == Op::Concat) {
    std::erase_if(node.operands, [&](NodeId part) { return builder[part].op == Op::Const; });
    if (node.operands.size() <= 1)
      return node.operands.empty() ? builder.zero(Scalar::Ref) : node.operands[0];
  }
  return std::nullopt;
}

}  // namespace toco::ir
