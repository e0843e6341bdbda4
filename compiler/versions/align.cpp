#include "compiler/versions/align.h"

#include <algorithm>
#include <cstdint>

namespace toco::versions {
namespace {

constexpr double gap_cost = 1.05;
constexpr std::size_t most_costly_pairs = 2'500;
constexpr std::size_t most_pairs = 16'000'000;

enum class Step : std::uint8_t { Pair, Drop, Add };

/// Aligns `rows` old items with `columns` new ones, both from `first` on.
void align_stretch(Alignment& pairs, std::size_t first, std::size_t rows, std::size_t columns,
                   const Cost& cost) {
  std::vector<Step> steps(rows * columns);
  std::vector<double> above(columns + 1);
  std::vector<double> row(columns + 1);
  for (std::size_t j = 0; j <= columns; ++j) above[j] = gap_cost * static_cast<double>(j);
  for (std::size_t i = 0; i < rows; ++i) {
    row[0] = above[0] + gap_cost;
    for (std::size_t j = 0; j < columns; ++j) {
      const double paired = above[j] + cost(first + i, first + j);
      const double dropped = above[j + 1] + gap_cost;
      row[j + 1] = std::min({paired, dropped, row[j] + gap_cost});
      steps[i * columns + j] =
          row[j + 1] == paired ? Step::Pair : (row[j + 1] == dropped ? Step::Drop : Step::Add);
    }
    std::swap(above, row);
  }
  for (std::size_t i = rows, j = columns; i > 0 && j > 0;) {
    const Step step = steps[(i - 1) * columns + j - 1];
    if (step != Step::Add) --i;
    if (step != Step::Drop) --j;
    if (step == Step::Pair) pairs[first + i] = first + j;
  }
}

}  // namespace

Alignment align(std::size_t old_count, std::size_t new_count, const Cost& cost, const Cost& quick) {
  Alignment pairs(old_count);
  std::size_t first = 0;
  for (; first < std::min(old_count, new_count) && quick(first, first) == 0; ++first) pairs[first] = first;
  while (first < std::min(old_count, new_count) && quick(old_count - 1, new_count - 1) == 0)
    pairs[--old_count] = --new_count;
  const std::size_t rows = old_count - first;
  const std::size_t columns = new_count - first;
  if (rows * columns > most_pairs || (rows == 1 && columns == 1)) {
    for (std::size_t k = first; k < std::min(old_count, new_count); ++k) pairs[k] = k;
  } else if (rows * columns > 0) {
    align_stretch(pairs, first, rows, columns, rows * columns <= most_costly_pairs ? cost : quick);
  }
  return pairs;
}

double with_labels(double cost, const graph::Wire& old_wire, const graph::Wire& new_wire) {
  if (old_wire.label != new_wire.label) return 0.7 + 1.5 * cost;
  return old_wire.label.empty() ? cost : 0.3 * cost;
}

Alignment align_wires(const std::vector<graph::Wire>& old_wires, const std::vector<graph::Wire>& new_wires,
                      const std::function<bool(graph::NodeIndex, graph::NodeIndex)>& same) {
  const Cost cost = [&](std::size_t i, std::size_t j) {
    return with_labels(same(old_wires[i].from, new_wires[j].from) ? 0 : 1, old_wires[i], new_wires[j]);
  };
  return align(old_wires.size(), new_wires.size(), cost, cost);
}

}  // namespace toco::versions
