#pragma once

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <vector>

#include "graph-editor/model/address.h"

namespace toco::editor {

/// Rectangles, found by where they are.
class RectIndex {
 public:
  struct Item {
    Rect rect;
    std::size_t owner = 0;
  };

  void add(const Rect& rect, std::size_t owner) {
    if (is_vast(rect)) return vast_.push_back({rect, owner});
    for_each_cell(rect, [&](int x, int y) { cells_[key(x, y)].push_back({rect, owner}); });
  }

  /// Whether an area is too large to be asked about.
  static bool is_vast(const Rect& area) {
    return (area.size().x / side + 1) * (area.size().y / side + 1) > 1024;
  }

  /// Those that overlap `area`, each once.
  [[nodiscard]] std::vector<Item> within(const Rect& area) const {
    std::vector<Item> found;
    for (const Item& item : vast_) {
      if (item.rect.overlaps(area)) found.push_back(item);
    }
    for_each_cell(area, [&](int x, int y) {
      const auto items = cells_.find(key(x, y));
      if (items == cells_.end()) return;
      for (const Item& item : items->second) {
        if (item.rect.overlaps(area) && cell(std::max(item.rect.min.x, area.min.x)) == x &&
            cell(std::max(item.rect.min.y, area.min.y)) == y) {
          found.push_back(item);
        }
      }
    });
    return found;
  }

 private:
  static constexpr float side = 384;

  static int cell(float at) { return static_cast<int>(std::floor(at / side)); }
  static std::uint64_t key(int x, int y) {
    return std::uint64_t{static_cast<std::uint32_t>(x)} << 32U | static_cast<std::uint32_t>(y);
  }
  template <class Visit>
  static void for_each_cell(const Rect& area, const Visit& visit) {
    for (int y = cell(area.min.y); y <= cell(area.max.y); ++y) {
      for (int x = cell(area.min.x); x <= cell(area.max.x); ++x) visit(x, y);
    }
  }

  std::unordered_map<std::uint64_t, std::vector<Item>> cells_;
  std::vector<Item> vast_;
};

}  // namespace toco::editor
