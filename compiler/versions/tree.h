// What comparing graphs needs to know of each node's place and contents.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/graph/walk.h"

namespace toco::versions {

using graph::Graph;
using graph::Node;
using graph::NodeIndex;
using graph::NodeKind;
using graph::slot;
using graph::Wire;

constexpr NodeIndex node_at(std::size_t position) { return static_cast<NodeIndex>(position); }

/// Whether nodes of this kind are the items of a module or the lines of a block.
constexpr bool is_statement(NodeKind kind) {
  return graph::is_member(kind) && kind != NodeKind::Module && kind != NodeKind::Parameter &&
         kind != NodeKind::EnumCase;
}

/// What the user calls a member: its name, that of a `next`'s state, a test's title, `return` or `expect`.
std::string name_of(const Graph& graph, NodeIndex member);

/// The node's placement, which is empty if it has none.
const graph::Placement& placement_of(const Graph& graph, NodeIndex node);

/// A graph in preorder, as the tree that ownership makes of it. The graph must outlive it.
class Tree {
 public:
  explicit Tree(const Graph& graph);

  [[nodiscard]] const Graph& graph() const { return *graph_; }
  const Node& operator[](NodeIndex node) const { return (*graph_)[node]; }
  /// The root is its own.
  [[nodiscard]] NodeIndex parent(NodeIndex node) const { return facts_[slot(node)].parent; }
  /// The nearest statement that is or holds the node, or else the root.
  [[nodiscard]] NodeIndex statement(NodeIndex node) const { return facts_[slot(node)].statement; }
  /// The count of the node and all that it owns, which follow it.
  [[nodiscard]] std::size_t size(NodeIndex node) const { return facts_[slot(node)].size; }
  [[nodiscard]] bool holds(NodeIndex top, NodeIndex node) const {
    return node >= top && slot(node) < slot(top) + size(top);
  }
  /// Of what the node and all that it owns mean. A definition's own name is no part of it.
  [[nodiscard]] std::uint64_t hash(NodeIndex node) const { return facts_[slot(node)].hash; }

  /// The statements that are or hold the node, the outermost first.
  [[nodiscard]] std::vector<NodeIndex> statements_down_to(NodeIndex node) const;
  /// Those by name: `fn slide / let front`. Empty for the root.
  [[nodiscard]] std::string title(NodeIndex node) const;
  /// The same as a command line takes it: `slide.front`.
  [[nodiscard]] std::string path(NodeIndex node) const;

  /// How much this node and one of another tree have in common, from 0 to 1. Only equal ones have 1.
  [[nodiscard]] double likeness(NodeIndex node, const Tree& other, NodeIndex other_node) const;

 private:
  struct Facts {
    NodeIndex parent{};
    NodeIndex statement{};
    std::size_t size = 1;
    std::uint64_t own = 0;  ///< A hash of the node without its wires.
    std::uint64_t hash = 0;
  };

  [[nodiscard]] std::vector<std::uint64_t> traits(NodeIndex node) const;

  const Graph* graph_;
  std::vector<Facts> facts_;
};

}  // namespace toco::versions
