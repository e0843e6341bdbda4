// The merged nodes, put together as a graph.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "compiler/versions/three_way.h"

namespace toco::versions {

/// What weaving has found out, and must heed when it starts again.
struct Lessons {
  std::set<Key> needed;   ///< Statements that one side has removed, and that are used all the same.
  std::set<Key> unmixed;  ///< Top-level items whose two versions cannot be mixed. Each comes from one side.
  friend bool operator==(const Lessons&, const Lessons&) = default;
};

struct Woven {
  Sketch sketch;          ///< Its nodes are in preorder, but for names at the end.
  std::vector<Key> keys;  ///< Of those nodes.
  std::map<Key, NodeIndex> statements;
  std::set<Key> conflicts;  ///< Statements that the other side would have made differently.
  std::set<Key> spared;     ///< Statements that stay although one side has removed them.
  std::map<NodeIndex, std::string> displaced;  ///< By statement, lines that say which names were given up.
};

/// Merges all nodes, taking `preferred` where the sides disagree. The result counts only if nothing was added
/// to `lessons`. Each wire from a definition then means that definition in the text too: where the sides have
/// given two of them one name, one gets another.
Woven weave(const ThreeWay& graphs, Side preferred, Lessons& lessons);

}  // namespace toco::versions
