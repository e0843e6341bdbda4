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
constexpr float band_gap = 120;
constexpr float infinity = std::numeric_limits<float>::infinity();

struct Part {
  std::vector<std::size_t> members;
  Diagram diagram;
};

std::vector<Part> connected_parts(const Diagram& diagram) {
  std::vector<std::size_t> leader(diagram.sizes.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto find = [&](std::size_t node) {
    while (leader[node] != node) node = leader[node] = leader[leader[node]];
    return node;
  };
  for (const Edge& edge : diagram.edges) {
    const std::size_t from = find(edge.from);
    const std::size_t to = find(edge.to);
    leader[std::max(from, to)] = std::min(from, to);
  }
  std::vector<Part> parts;
  std::vector<std::size_t> part_of(leader.size());
  std::vector<std::size_t> local(leader.size());
  for (std::size_t node = 0; node < leader.size(); ++node) {
    part_of[node] = find(node) == node ? parts.size() : part_of[find(node)];
    if (find(node) == node) parts.emplace_back();
    Part& part = parts[part_of[node]];
    local[node] = part.members.size();
    part.members.push_back(node);
    part.diagram.sizes.push_back(diagram.sizes[node]);
  }
  for (Edge edge : diagram.edges) {
    Part& part = parts[part_of[edge.from]];
    edge.from = local[edge.from];
    edge.to = local[edge.to];
    part.diagram.edges.push_back(edge);
  }
  return parts;
}

/// Each rectangle stands at the side of its column where most of its edges are.
std::vector<float> assign_lefts(const Diagram& diagram, const std::vector<int>& columns,
                                std::vector<float>& column_lefts) {
  const auto count = static_cast<std::size_t>(std::ranges::max(columns)) + 1;
  std::vector<float> widths(count);
  std::vector<int> arrivals(count + 1);
  std::vector<int> balance(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    widths[columns[i]] = std::max(widths[columns[i]], diagram.sizes[i].x);
  }
  for (const Edge& edge : diagram.edges) {
    ++balance[edge.from];
    --balance[edge.to];
    ++arrivals[columns[edge.to]];
  }
  column_lefts = {0};
  for (std::size_t column = 0; column < count; ++column) {
    const float crowding = 4 * static_cast<float>(std::clamp(arrivals[column + 1] - 3, 0, 12));
    column_lefts.push_back(column_lefts.back() + widths[column] + metrics::column_gap + crowding);
  }
  std::vector<float> lefts;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    lefts.push_back(column_lefts[columns[i]] +
                    (balance[i] > 0 ? widths[columns[i]] - diagram.sizes[i].x : 0));
  }
  return lefts;
}

/// A part that is far wider than it is high goes on in bands, as text does in lines.
Cluster lay_out(Part part) {
  Diagram& diagram = part.diagram;
  if (part.members.size() == 1) return {part.members, {{}}, diagram.sizes[0]};
  const std::vector<int> columns = assign_columns(diagram);
  std::vector<float> column_lefts;
  const std::vector<float> lefts = assign_lefts(diagram, columns, column_lefts);
  std::erase_if(diagram.edges, [&](const Edge& edge) {
    return lefts[edge.to] - lefts[edge.from] - diagram.sizes[edge.from].x > edge.reach;
  });
  const std::vector<float> tops = assign_heights(diagram, columns);

  float area = 0;
  for (const Spot size : diagram.sizes) area += (size.x + metrics::column_gap) * (size.y + metrics::card_gap);
  const float band_count = std::ceil(column_lefts.back() / std::max(widest_unfolded, 4 * std::sqrt(area)));
  const float band_width = column_lefts.back() / band_count;
  std::vector<std::vector<std::size_t>> bands(static_cast<std::size_t>(band_count) + 1);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    bands[static_cast<std::size_t>(column_lefts[columns[i]] / band_width)].push_back(i);
  }
  Cluster whole;
  for (const auto& band : bands) {
    Spot corner{infinity, infinity};
    for (const std::size_t i : band) corner = {std::min(corner.x, lefts[i]), std::min(corner.y, tops[i])};
    if (!whole.members.empty()) corner.y -= whole.size.y + band_gap;
    for (const std::size_t i : band) {
      append(whole, {{part.members[i]}, {{}}, diagram.sizes[i]}, Spot{lefts[i], tops[i]} - corner);
    }
  }
  return whole;
}

}  // namespace

void append(Cluster& whole, const Cluster& part, Spot at) {
  if (part.members.empty()) return;
  whole.members.insert(whole.members.end(), part.members.begin(), part.members.end());
  for (const Spot corner : part.corners) whole.corners.push_back(corner + at);
  whole.size = {std::max(whole.size.x, at.x + part.size.x), std::max(whole.size.y, at.y + part.size.y)};
}

std::vector<Cluster> clusters(const Diagram& diagram) {
  std::vector<Cluster> all;
  for (Part& part : connected_parts(diagram)) all.push_back(lay_out(std::move(part)));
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
