// The language's rules of scope. The parser resolves names by them, and the editor checks its edits by them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/graph/graph.h"

namespace toco::graph {

/// Goes through a module, and knows at each wire what its names mean there. It does not recurse. A subclass
/// may change wires on the way, but neither add nodes nor rename definitions.
class ScopeWalk {
 public:
  explicit ScopeWalk(const Graph& graph) : graph_(&graph) {}
  virtual ~ScopeWalk() = default;

  void walk();

 protected:
  /// In place of an input's number: the wire of the node's type.
  static constexpr int type_wire = -1;

  /// Once for each node, before its wires.
  virtual void at_node(NodeIndex node) = 0;
  /// The walk goes on to the wire's source only if this calls `follow`.
  virtual void at_wire(NodeIndex user, int input) = 0;
  void follow(NodeIndex node) { pending_.emplace_back(Step::Visit, node); }

  /// The definitions of that name that are in scope, the innermost last.
  [[nodiscard]] const std::vector<NodeIndex>& values_named(std::string_view name) const;
  [[nodiscard]] std::optional<NodeIndex> type_named(std::string_view name) const;
  /// The `Use` of `a`, for a name `a.B`.
  [[nodiscard]] std::optional<NodeIndex> qualifier_of(std::string_view name) const;

 private:
  enum class Step : std::uint8_t { Visit, Enter, Leave };

  void visit(NodeIndex index);
  void enter(NodeIndex index);
  void leave(NodeIndex index);
  void follow_members(NodeIndex index);
  void visit_inputs(NodeIndex index);

  const Graph* graph_;
  std::vector<std::pair<Step, NodeIndex>> pending_;
  std::unordered_map<std::string_view, std::vector<NodeIndex>> values_;
  std::unordered_map<std::string_view, NodeIndex> types_;
  std::unordered_map<std::string_view, NodeIndex> modules_;
};

}  // namespace toco::graph
