#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/draw/easel.h"

namespace toco {

/// Pixels of one row that a shape covers equally.
struct Run {
  int x = 0;
  int y = 0;
  int length = 0;
  std::uint8_t coverage = 0;
};

/// Turns the coverage of a shape into quads, a few rows at a time: solid ones where it is full, and ones with
/// a mask along its edges.
class Bands {
 public:
  /// `runs` lie within `box`, which is whole pixels. It sorts them.
  void add(std::span<Run> runs, const Box& box, Rgba color, Easel& easel);

 private:
  enum class Cover : std::uint8_t { None, Part, All };

  [[nodiscard]] Cover cover_at(int x) const;
  void add_piece(int from, int to, Cover cover, Rgba color, Easel& easel) const;

  std::vector<std::uint8_t> coverage_;  ///< Of the band,
  int left_ = 0;                        ///< whose corner is here.
  int top_ = 0;
  PixelSize size_;
};

}  // namespace toco
