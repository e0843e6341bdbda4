#include "graph-editor/model/layout.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "graph-editor/model/geometry.h"

namespace toco::editor::layout {
namespace {

constexpr float aspect = 1.7F;
constexpr float widest_unfolded = 5000;
constexpr float usual_width = 260;
constexpr std::size_t smallest_piece = 16;
constexpr float band_gap = 120;
constexpr float infinity = std::numeric_limits<float>::infinity();

struct Part {
  std::vector<std::size_t> members;
  Diagram diagram;
};

/// Disjoint sets of rectangles. Each is led by its first.
class Groups {
 public:
  explicit Groups(std::size_t count) : leaders_(count), sizes_(count, 1) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  std::size_t find(std::size_t node) {
    while (leaders_[node] != node) node = leaders_[node] = leaders_[leaders_[node]];
    return node;
  }
  std::size_t size(std::size_t node) { return sizes_[find(node)]; }

  void join(const Edge& edge) {
    const auto [first, second] = std::minmax({find(edge.from), find(edge.to)});
    if (first != second) sizes_[first] += sizes_[second];
    leaders_[second] = first;
  }

 private:
  std::vector<std::size_t> leaders_;
  std::vector<std::size_t> sizes_;
};

std::vector<Part> split(const Diagram& diagram, Groups& groups) {
  std::vector<Part> parts;
  std::vector<std::size_t> part_of(diagram.sizes.size());
  std::vector<std::size_t> local(diagram.sizes.size());
  for (std::size_t node = 0; node < diagram.sizes.size(); ++node) {
    part_of[node] = groups.find(node) == node ? parts.size() : part_of[groups.find(node)];
    if (groups.find(node) == node) parts.emplace_back();
    Part& part = parts[part_of[node]];
    local[node] = part.members.size();
    part.members.push_back(node);
    part.diagram.sizes.push_back(diagram.sizes[node]);
  }
  for (Edge edge : diagram.edges) {
    if (part_of[edge.from] != part_of[edge.to]) continue;
    Part& part = parts[part_of[edge.from]];
    edge.from = local[edge.from];
    edge.to = local[edge.to];
    part.diagram.edges.push_back(edge);
  }
  return parts;
}

/// The left edge of each column, and then the right edge of all. No rectangle counts as wider than `widest`.
std::vector<float> column_edges(const Diagram& diagram, const std::vector<int>& columns, float widest) {
  std::vector<float> edges(static_cast<std::size_t>(std::ranges::max(columns)) + 2);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    float& width = edges[columns[i] + 1];
    width = std::max(width, std::min(diagram.sizes[i].x, widest) + metrics::column_gap);
  }
  std::partial_sum(edges.begin(), edges.end(), edges.begin());
  return edges;
}

std::vector<Spot> layered_corners(Diagram diagram) {
  const std::vector<int> columns = assign_columns(diagram);
  const std::vector<float> edges = column_edges(diagram, columns, usual_width);
  std::erase_if(diagram.edges, [&](const Edge& edge) {
    return edges[columns[edge.to]] - edges[columns[edge.from] + 1] + metrics::column_gap > edge.reach;
  });
  const std::vector<float> tops = assign_heights(diagram, columns);
  const std::vector<float> lefts = assign_lefts(diagram, columns, tops);
  std::vector<Spot> corners;
  for (std::size_t i = 0; i < tops.size(); ++i) corners.push_back({lefts[i], tops[i]});
  return corners;
}

/// A part that is far wider than it is high goes on in bands, as text does in lines.
Cluster fold(const Part& part, const std::vector<Spot>& corners) {
  float area = 0;
  for (const Spot size : part.diagram.sizes)
    area += (size.x + metrics::column_gap) * (size.y + metrics::card_gap);
  const auto [first, last] = std::ranges::minmax(corners, {}, &Spot::x);
  const float width = last.x - first.x + 1;
  const float band_count = std::ceil(width / std::max(widest_unfolded, 4 * std::sqrt(area)));
  std::vector<std::vector<std::size_t>> bands(static_cast<std::size_t>(band_count) + 1);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    bands[static_cast<std::size_t>((corners[i].x - first.x) / width * band_count)].push_back(i);
  }
  Cluster whole;
  for (const auto& band : bands) {
    Spot corner{infinity, infinity};
    for (const std::size_t i : band)
      corner = {std::min(corner.x, corners[i].x), std::min(corner.y, corners[i].y)};
    if (!whole.members.empty()) corner.y -= whole.size.y + band_gap;
    for (const std::size_t i : band) {
      append(whole, {{part.members[i]}, {{}}, part.diagram.sizes[i]}, corners[i] - corner);
    }
  }
  return whole;
}

/// The pieces that drawn edges hold together. A small one stays with the nearest that it is tied to.
std::vector<Part> pieces_of(const Diagram& diagram, const std::vector<Spot>& corners) {
  Groups groups(diagram.sizes.size());
  std::vector<std::pair<float, const Edge*>> undrawn;
  for (const Edge& edge : diagram.edges) {
    const Spot span =
        corners[edge.to] + Spot{-diagram.sizes[edge.from].x, edge.to_y - edge.from_y} - corners[edge.from];
    if (is_within(span, edge.reach)) {
      groups.join(edge);
    } else {
      undrawn.emplace_back(std::abs(span.x) + std::abs(span.y), &edge);
    }
  }
  std::ranges::sort(undrawn);
  for (const auto& [length, edge] : undrawn) {
    if (std::min(groups.size(edge->from), groups.size(edge->to)) < smallest_piece) groups.join(*edge);
  }
  return split(diagram, groups);
}

/// A part that only undrawn edges hold together is laid out again in pieces, up to `splits` times over.
void lay_out(Part part, int splits, std::vector<Cluster>& all) {
  if (part.members.size() == 1) return all.push_back({part.members, {{}}, part.diagram.sizes[0]});
  const std::vector<Spot> corners = layered_corners(part.diagram);
  std::vector<Part> pieces = pieces_of(part.diagram, corners);
  if (splits == 0 || pieces.size() == 1) return all.push_back(fold(part, corners));
  for (Part& piece : pieces) {
    for (std::size_t& member : piece.members) member = part.members[member];
    lay_out(std::move(piece), splits - 1, all);
  }
}

/// Each goes as high as it can, and then as far left.
Cluster pack_within(const std::vector<Cluster>& clusters, float gap, float width) {
  const float step = std::ceil(std::max(20.0F, width / 128));
  std::vector<float> skyline(static_cast<std::size_t>(width / step) + 2);
  Cluster whole;
  for (const Cluster& one : clusters) {
    const auto span = static_cast<std::ptrdiff_t>(std::ceil((one.size.x + gap) / step));
    auto best = skyline.begin();
    float best_top = infinity;
    for (auto at = skyline.begin(); skyline.end() - at >= span; ++at) {
      const float top = *std::max_element(at, at + span);
      if (top >= best_top - gap / 2) continue;
      best = at;
      best_top = top;
    }
    append(whole, one, {static_cast<float>(best - skyline.begin()) * step, best_top});
    std::fill_n(best, span, best_top + one.size.y + (one.members.size() > 1 ? gap : metrics::card_gap));
  }
  return whole;
}

}  // namespace

bool is_within(Spot span, float reach) {
  if (span.x < 0) return reach == infinity || (-span.x < reach * 0.55F && std::abs(span.y) < reach * 0.25F);
  return span.x <= reach && std::abs(span.y) <= reach * 0.75F;
}

void append(Cluster& whole, const Cluster& part, Spot at) {
  if (part.members.empty()) return;
  whole.members.insert(whole.members.end(), part.members.begin(), part.members.end());
  for (const Spot corner : part.corners) whole.corners.push_back(corner + at);
  whole.size = {std::max(whole.size.x, at.x + part.size.x), std::max(whole.size.y, at.y + part.size.y)};
}

std::vector<Cluster> clusters(const Diagram& diagram) {
  std::vector<Cluster> all;
  Groups groups(diagram.sizes.size());
  for (const Edge& edge : diagram.edges) groups.join(edge);
  for (Part& part : split(diagram, groups)) lay_out(std::move(part), 2, all);
  return all;
}

Cluster pack(std::vector<Cluster> clusters, float gap) {
  std::ranges::stable_partition(clusters, [](const Cluster& one) { return one.members.size() > 1; });
  float area = 0;
  float width = 0;
  for (const Cluster& one : clusters) {
    area += (one.size.x + gap) * (one.size.y + gap);
    width = std::max(width, one.size.x + gap);
  }
  width = std::max(width, std::sqrt(area * aspect));
  const auto extent = [](const Cluster& whole) { return std::max(whole.size.x, whole.size.y * aspect); };
  Cluster best = pack_within(clusters, gap, width);
  for (const float stretch : {1.2F, 1.45F, 1.75F, 2.05F}) {
    if (clusters.size() > 100) break;
    Cluster wider = pack_within(clusters, gap, width * stretch);
    if (extent(wider) < extent(best)) best = std::move(wider);
  }
  return best;
}

Cluster stack(const std::vector<Cluster>& clusters, float height) {
  constexpr float gap = 16;
  float total = 0;
  for (const Cluster& one : clusters) total += one.size.y + gap;
  const float even_height = total / std::max(1.0F, std::ceil(total / height));
  Cluster whole;
  Spot at;
  for (const Cluster& one : clusters) {
    if (at.y >= even_height) at = {whole.size.x + 2 * gap, 0};
    append(whole, one, at);
    at.y += one.size.y + gap;
  }
  return whole;
}

}  // namespace toco::editor::layout
