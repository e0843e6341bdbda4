#pragma once

#include <set>
#include <vector>

#include "compiler/versions/three_way.h"

namespace toco::versions {

struct MergedNode {
  Node node;  ///< Its wires and members are keys.
  Sketch::Extras extras;
  bool conflict = false;    ///< The other side would have made something else of it.
  bool tangled = false;     ///< The sides cannot be mixed here, so `node` is of no use.
  std::vector<Key> spared;  ///< Its statements that stay although one side has removed them.
};

/// One node with the changes of both sides, or with that of `preferred` where they disagree. Disagreeing
/// about layout or comments is no conflict. The statements in `needed` stay even if a side has removed them.
MergedNode merge_node(const ThreeWay& graphs, Key key, Side preferred, const std::set<Key>& needed);

}  // namespace toco::versions
