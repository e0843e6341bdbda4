// Putting graphs together from the parts of others.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/versions/tree.h"

namespace toco::versions {

/// A graph whose nodes may be in any order, and whose ids may be missing or given twice.
class Sketch {
 public:
  struct Extras {
    std::optional<graph::StableId> id;  ///< Without one, the node gets its derived id.
    graph::Placement placement;
  };
  /// Gives the node of the sketch that stands for a definition outside what is copied, if any does.
  using Outside = std::function<std::optional<NodeIndex>(NodeIndex)>;

  /// An empty module.
  Sketch();
  explicit Sketch(const Graph& graph);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  Node& operator[](NodeIndex node) { return graph_[node]; }
  Extras& extras(NodeIndex node) { return extras_[slot(node)]; }

  NodeIndex add(Node node, Extras extras = {});
  /// Adds a node of another graph and all that it owns, in their order. A wire from any other definition
  /// becomes that one's name, unless `outside` has a node for it.
  NodeIndex copy(const Tree& from, NodeIndex top, const Outside& outside = {});
  /// Puts the statement `fresh` in the place of `old`, with that one's users, id and comments.
  void replace(NodeIndex old, NodeIndex fresh);

  /// What the root owns, in preorder. A wire from any other definition becomes that one's name.
  [[nodiscard]] Graph finish() &&;

 private:
  NodeIndex add_name(std::string name);

  Graph graph_;
  std::vector<Extras> extras_;
};

/// For each node, whether its id is the one that a text with no closing section would give it.
std::vector<bool> derived_ids(const Graph& graph);

/// The graph that the text of this one gives, in which names are wires again. None if that cannot be read.
std::optional<Graph> reread(const Graph& graph);

/// A statement as text, without the comments above it. Only bypass marks are in its closing section.
std::string statement_text(const Tree& tree, NodeIndex statement);

/// The start of any node's text, as one short line.
std::string snippet(const Tree& tree, NodeIndex node);

}  // namespace toco::versions
