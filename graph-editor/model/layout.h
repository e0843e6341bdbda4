// Layered layout of rectangles and the edges among them. It knows nothing of cards.
#pragma once

#include <vector>

#include "graph-editor/model/address.h"

namespace toco::editor::layout {

struct Edge {
  std::size_t from = 0;
  std::size_t to = 0;
  float from_y = 0;  ///< With `to_y`, how far below its rectangle's top it ends.
  float to_y = 0;
  float reach = 0;       ///< If it would be longer, it is not drawn, and so gets no room.
  bool delayed = false;  ///< It is the one to turn backward, if it is on a cycle.
};

struct Diagram {
  std::vector<Spot> sizes;
  std::vector<Edge> edges;
};

/// Some of a diagram's rectangles, laid out.
struct Cluster {
  std::vector<std::size_t> members;
  std::vector<Spot> corners;  ///< From the cluster's corner.
  Spot size;
};

/// A cluster for each connected part, in the order of their first rectangles. Edges run from left to right.
std::vector<Cluster> clusters(const Diagram& diagram);

/// Each rectangle's column, such that edges are short. The edges that would go backward are taken out.
std::vector<int> assign_columns(Diagram& diagram);

/// Each rectangle's top, such that few edges cross and many are straight. Columns count from 0.
std::vector<float> assign_heights(const Diagram& diagram, const std::vector<int>& columns);

/// Each rectangle's left edge. Columns interlock, so that one wide rectangle lengthens no other's edges.
std::vector<float> assign_lefts(const Diagram& diagram, const std::vector<int>& columns,
                                const std::vector<float>& tops);

/// Whether an edge of that `reach` is drawn when its end is `span` from its start.
bool is_within(Spot span, float reach);

/// One cluster of them all, somewhat wider than it is high.
Cluster pack(std::vector<Cluster> clusters, float gap);

/// One cluster of them all, in their order, in columns that are about `height` high at most.
Cluster stack(const std::vector<Cluster>& clusters, float height);

/// Adds `part` to `whole`, with its corner at `at`.
void append(Cluster& whole, const Cluster& part, Spot at);

}  // namespace toco::editor::layout
