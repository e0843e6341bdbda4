#pragma once

#include <optional>
#include <span>

#include "compiler/ir/ir.h"

namespace toco::ir {

/// The most nodes that one function may have.
constexpr std::size_t max_nodes = 4'000'000;

/// Adds nodes to a function, folding constants and sharing equal nodes as it goes.
/// Its methods throw `TooLarge` past `max_nodes` or `max_depth`.
class Builder {
 public:
  Builder(Module& module, Function& function);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  [[nodiscard]] Module& module() const { return module_; }
  [[nodiscard]] Function& function() const { return function_; }
  const Node& operator[](NodeId id) const { return function_[id]; }

  /// Gives a node that means `node`, of which only the fields up to `combine` are read.
  NodeId add(Node node);

  NodeId constant(Scalar type, Word bits) { return add({.op = Op::Const, .type = type, .imm = bits}); }
  NodeId zero(Scalar type) { return constant(type, 0); }
  NodeId boolean(bool value) { return constant(Scalar::Bool, value ? 1 : 0); }
  NodeId i32(std::int32_t value) { return constant(Scalar::I32, to_word(value)); }
  NodeId text(std::string bytes);
  /// The bits of a constant.
  [[nodiscard]] std::optional<Word> bits(NodeId id) const;

  /// An operation whose type follows from its operands.
  NodeId op(Op op, Nodes operands);
  NodeId convert(NodeId value, Scalar to) {
    return add({.op = Op::Convert, .type = to, .operands = {value}});
  }
  NodeId both(NodeId a, NodeId b) { return op(Op::And, {a, b}); }
  NodeId select(NodeId condition, NodeId a, NodeId b) { return op(Op::Select, {condition, a, b}); }
  Nodes select(NodeId condition, const Nodes& a, const Nodes& b);

  /// The length of an array of rank 1, or else a grid's size on each axis.
  Nodes sizes(NodeId array, std::size_t rank);
  NodeId within(std::span<const NodeId> coordinates, std::span<const NodeId> sizes);
  /// The coordinates of the `index`-th item of a grid with these sizes.
  Nodes unflatten(NodeId index, std::span<const NodeId> sizes);
  /// Every leaf of one item.
  Nodes item(NodeId array, LayoutId layout, std::span<const NodeId> coordinates);

  /// Starts a body inside `parent`, with an index for each bound and then parameters of the given types.
  BodyId open(BodyId parent, Nodes bounds, std::span<const Scalar> params = {});
  NodeId add_param(BodyId body, Scalar type);
  void close(BodyId body, Nodes results, std::vector<LayoutId> layouts = {});
  /// A kernel over closed bodies. `operands` are those that follow the bounds.
  NodeId kernel(Op op, BodyId body, const Nodes& operands = {}, BodyId combine = root_body);
  NodeId result(NodeId tuple, std::size_t position, Scalar type);
  Nodes results(NodeId tuple, std::span<const Scalar> types);
  /// Closes `body` and gives the array of its results.
  NodeId generate(BodyId body, Nodes leaves);
  NodeId write(std::size_t offset, NodeId condition, NodeId value);

  [[nodiscard]] std::vector<Scalar> types(std::span<const NodeId> nodes) const;

  OriginId origin{};  ///< Given to new nodes.

 private:
  NodeId intern(Node node);
  NodeId& slot_for(const Node& node);
  void locate(Node& node) const;

  Module& module_;
  Function& function_;
  std::vector<NodeId> slots_;  // An open-addressed set of the function's nodes.
};

}  // namespace toco::ir
