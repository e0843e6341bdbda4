#pragma once

#include <optional>
#include <vector>

#include "compiler/versions/tree.h"

namespace toco::versions {

/// Which nodes of two versions of a graph are the same node. Those have the same kind.
struct Matching {
  std::vector<std::optional<NodeIndex>> newer;  ///< By the old node.
  std::vector<std::optional<NodeIndex>> older;  ///< By the new node.

  [[nodiscard]] std::optional<NodeIndex> new_of(NodeIndex old_node) const { return newer[slot(old_node)]; }
  [[nodiscard]] std::optional<NodeIndex> old_of(NodeIndex new_node) const { return older[slot(new_node)]; }
};

/// Definitions match by id, then by name, and then by what they hold or who uses them.
///
/// In a text, the ids within a definition count its nodes, so one more `2` shifts those of all later numbers.
/// Expressions therefore match by their place and contents. Their ids settle ties, and find what has moved.
Matching match(const Tree& before, const Tree& after);

}  // namespace toco::versions
