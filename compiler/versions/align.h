#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "compiler/graph/graph.h"

namespace toco::versions {

/// What it costs to take an old item for a new one: 0 if they are equal, and 1 if one replaces the other.
using Cost = std::function<double(std::size_t old_item, std::size_t new_item)>;
/// For each old item, the new one that it has become, if any. They are in order.
using Alignment = std::vector<std::optional<std::size_t>>;

/// The cheapest way from one list to another. Adding or dropping an item costs a little more than replacing
/// it, so lists of one length pair by position unless their items have clearly shifted. `quick` stands in
/// for `cost` in long lists, and must be 0 for the same items. Very long stretches that differ pair by
/// position.
Alignment align(std::size_t old_count, std::size_t new_count, const Cost& cost, const Cost& quick);

/// `align` for wires. `same` tells whether an old wire and a new one have the same source.
Alignment align_wires(const std::vector<graph::Wire>& old_wires, const std::vector<graph::Wire>& new_wires,
                      const std::function<bool(graph::NodeIndex, graph::NodeIndex)>& same);

/// The cost of two wires whose sources have this cost. A label says more than a source does.
double with_labels(double cost, const graph::Wire& old_wire, const graph::Wire& new_wire);

}  // namespace toco::versions
