#pragma once

#include <map>
#include <set>

#include "compiler/ir/analysis.h"

namespace toco::native {

/// A sum of items that lie a few places apart along x, such as a count of neighbours.
///
/// Most of its loads would straddle two cache lines. But integers can be added in any order, so each column
/// of the stencil is summed once, from aligned loads, and that sum is then shifted by a shuffle.
struct Stencil {
  ir::NodeId sum{};
  /// By the offset from x: the terms there, each an `Item` or the `Convert` of one.
  std::map<int, ir::Nodes> columns;
};

/// The stencils of a kernel's body whose loads are all among `items`, and reach less than `lanes` along x.
std::vector<Stencil> find_stencils(const ir::Function& function, const ir::Usage& usage, ir::BodyId body,
                                   const std::set<ir::NodeId>& items, int lanes);

}  // namespace toco::native
