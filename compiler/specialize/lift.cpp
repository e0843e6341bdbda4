#include "compiler/specialize/lift.h"

#include <algorithm>
#include <set>

#include "compiler/ir/analysis.h"
#include "compiler/ir/rewriter.h"
#include "compiler/passes/passes.h"

namespace toco::specialize {
namespace {

using ir::NodeId;
using ir::Op;

std::size_t words_in(Scalar type) { return size_of(type) == 8 ? 2 : 1; }

/// The low or the high word of a number's bits.
NodeId word_of(ir::Builder& b, NodeId number, std::size_t half) {
  if (half >= words_in(b[number].type)) return b.zero(Scalar::U32);
  if (is_float(b[number].type)) number = b.op(Op::Bits, {number});
  if (half == 1) number = b.op(Op::ShiftRight, {number, b.constant(b[number].type, 32)});
  return b.convert(number, Scalar::U32);
}

NodeId from_words(ir::Builder& b, Scalar type, const ir::Nodes& words) {
  NodeId bits = words[0];
  if (words.size() == 2) {
    const NodeId high = b.op(Op::ShiftLeft, {b.convert(words[1], Scalar::U64), b.constant(Scalar::U64, 32)});
    bits = b.op(Op::BitOr, {b.convert(bits, Scalar::U64), high});
  }
  if (type == Scalar::Bool) return b.op(Op::Less, {b.zero(Scalar::U32), bits});
  return is_float(type) ? b.op(Op::FromBits, {bits}) : b.convert(bits, type);
}

/// An array from outside. The shader gets the words of the columns that it reads, item after item, so that
/// handles have one type and an array takes one binding.
struct Captured {
  ir::LayoutId layout{};
  std::map<std::size_t, std::int32_t> places;  ///< Within an item, by column.
  std::int32_t stride = 0;
  NodeId param = ir::no_node;
};

class Lifter : public ir::Rewriter {
 public:
  Lifter(ir::Builder& program, ir::Builder& to, ir::BodyId body, Lifted& lifted)
      : Rewriter(program.function(), to), program_(program), body_(body), lifted_(lifted) {}

  void lift(const ir::Nodes& results) {
    find_arrays(results);
    if (lifted_.refused) return;
    ir::Nodes pixel;
    for (const NodeId param : from_[body_].params)
      pixel.push_back(to_.add_param(ir::root_body, from_[param].type));
    for (auto& [array, captured] : arrays_) {
      captured.param = to_.add_param(ir::root_body, Scalar::Ref);
      lifted_.arrays.push_back(pack(array, captured));
    }
    to_.close(ir::root_body,
              rewrite(results, enter(body_, around(from_[body_].parent), ir::root_body, pixel)));
  }

 private:
  [[nodiscard]] bool is_outside(NodeId id) const { return from_[from_[id].scope].depth < from_[body_].depth; }
  [[nodiscard]] bool reads_outside(const ir::Node& node) const {
    return node.op == Op::Item && !node.is_ref() && is_outside(node.operands[0]);
  }

  Scope& around(ir::BodyId body) {
    return body == ir::root_body ? root() : enter(body, around(from_[body].parent), ir::root_body, {});
  }

  void find_arrays(ir::Nodes open) {
    std::set<NodeId> seen;
    while (!open.empty()) {
      const NodeId id = open.back();
      open.pop_back();
      if (is_outside(id) || !seen.insert(id).second) continue;
      const ir::Node& node = from_[id];
      ir::for_each_input(from_, node, [&](NodeId input) {
        open.push_back(input);
        if (from_[input].is_ref() && is_outside(input) && !reads_outside(node)) lifted_.refused = node.origin;
      });
      if (!reads_outside(node)) continue;
      const NodeId array = node.operands[0];
      if (indices_.try_emplace(array, arrays_.size()).second)
        arrays_.emplace_back(array, Captured{node.layout});
      Captured& captured = arrays_[indices_[array]].second;
      if (captured.places.try_emplace(node.imm, captured.stride).second)
        captured.stride += static_cast<std::int32_t>(words_in(node.type));
    }
  }

  /// A kernel of the program, and so it runs on the device if the array is there.
  NodeId pack(NodeId array, const Captured& captured) {
    ir::Builder& b = program_;
    const NodeId stride = b.i32(captured.stride);
    NodeId length = b.op(Op::Length, {array});
    if (captured.stride > 1)
      length = b.op(Op::Min, {length, b.i32(static_cast<std::int32_t>(max_array_items / captured.stride))});
    const ir::BodyId body = b.open(from_[body_].parent, {b.op(Op::Multiply, {length, stride})});
    const NodeId index = from_[body].params[0];
    const ir::Nodes item = b.item(array, captured.layout, ir::Nodes{b.op(Op::Divide, {index, stride})});
    NodeId chosen = ir::no_node;
    for (const auto& [column, place] : captured.places) {
      for (std::size_t half = 0; half < words_in(b[item[column]].type); ++half) {
        const NodeId word = word_of(b, item[column], half);
        const NodeId is_here = b.op(Op::Equal, {b.op(Op::Remainder, {index, stride}),
                                                b.i32(place + static_cast<std::int32_t>(half))});
        chosen = chosen == ir::no_node ? word : b.select(is_here, word, chosen);
      }
    }
    return b.generate(body, {chosen});
  }

  NodeId read_item(const ir::Node& node, Scope& scope) {
    const Captured& captured = arrays_[indices_.at(node.operands[0])].second;
    const ir::Nodes position = rewrite(std::span(node.operands).subspan(1), scope);
    const ir::Nodes sizes = rewrite(program_.sizes(node.operands[0], position.size()), scope);
    NodeId index = to_.i32(0);
    for (std::size_t axis = position.size(); axis-- > 0;)
      index = to_.op(Op::Add, {to_.op(Op::Multiply, {index, sizes[axis]}), position[axis]});
    const NodeId first = to_.op(Op::Multiply, {index, to_.i32(captured.stride)});
    ir::Nodes words;
    for (std::int32_t place = captured.places.at(node.imm); words.size() < words_in(node.type); ++place) {
      const NodeId at =
          to_.select(to_.within(position, sizes), to_.op(Op::Add, {first, to_.i32(place)}), to_.i32(-1));
      words.push_back(to_.item(captured.param, to_.module().layout({Scalar::U32}), ir::Nodes{at})[0]);
    }
    return from_words(to_, node.type, words);
  }

  NodeId visit(NodeId old, Scope& scope) override {
    const ir::Node& node = from_[old];
    if (!is_outside(old) || node.op == Op::Const)
      return reads_outside(node) ? read_item(node, scope) : copy(old, scope);
    for (const std::size_t half : {0, 1}) lifted_.words.push_back(word_of(program_, old, half));
    return to_.add_param(ir::root_body, node.type);
  }

  ir::Builder& program_;
  ir::BodyId body_;
  Lifted& lifted_;
  std::vector<std::pair<NodeId, Captured>>
      arrays_;  // As they are met, which no other part of the program changes.
  std::map<NodeId, std::size_t> indices_;
};

}  // namespace

Lifted lift(ir::Builder& program, ir::BodyId body, const ir::Nodes& results) {
  Lifted lifted;
  for (const std::vector<Scalar>& columns : program.module().info.layouts) lifted.module.layout(columns);
  const ir::FunctionId id = lifted.module.functions.add({});
  {
    ir::Builder builder(lifted.module, lifted.module.functions[id]);
    Lifter(program, builder, body, lifted).lift(results);
  }
  if (lifted.refused) return lifted;

  // These leave no array of `sum(map(...))` and its like.
  for (const auto pass : {passes::fuse_collects, passes::find_reductions, passes::fuse_producers})
    pass(lifted.module, id);
  const ir::Function& function = lifted.module.functions[id];
  for (const NodeId live : ir::reachable(function, function.results())) {
    const ir::Node& node = function[live];
    if ((node.is_ref() && node.op != Op::Param) || info(node.op).kind == ir::OpClass::Library)
      lifted.refused = lifted.refused.value_or(node.origin);
  }
  return lifted;
}

}  // namespace toco::specialize
