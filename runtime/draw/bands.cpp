#include "runtime/draw/bands.h"

#include <algorithm>
#include <cstring>

namespace toco {
namespace {

/// A band is judged in squares of this side, each row of which is one number.
constexpr int side = sizeof(std::uint64_t);
/// A shape of no more pixels than this is one mask.
constexpr double small = 48 * 48;

}  // namespace

Bands::Cover Bands::cover_at(int x) const {
  std::uint64_t any = 0;
  std::uint64_t all = ~any;
  for (std::ptrdiff_t y = 0; y < size_.height; ++y) {
    std::uint64_t row = 0;
    std::memcpy(&row, &coverage_[y * size_.width + x], side);
    any |= row;
    all &= row;
  }
  if (any == 0) return Cover::None;
  return ~all == 0 ? Cover::All : Cover::Part;
}

void Bands::add_piece(int from, int to, Cover cover, Rgba color, Easel& easel) const {
  if (cover == Cover::None) return;
  const int width = to - from;
  const Vec2 half = to_vec2({width, size_.height}) * 0.5;
  Quad quad{
      .center = floats(to_vec2({left_ + from, top_}) + half), .half_size = floats(half), .color = color};
  if (cover == Cover::Part) {
    quad.mapping = {quad.half_size[0], quad.half_size[1], 1, 1};
    quad.texels = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(size_.height)};
    quad.first_word = easel.add_words(static_cast<std::size_t>(width) * size_.height / 4);
    quad.fill = Quad::Fill::Glyph;
    auto* mask = reinterpret_cast<std::uint8_t*>(&easel.list().words[quad.first_word]);
    for (std::ptrdiff_t y = 0; y < size_.height; ++y)
      std::memcpy(mask + y * width, &coverage_[y * size_.width + from], width);
  }
  easel.add(quad);
}

void Bands::add(std::span<Run> runs, const Box& box, Rgba color, Easel& easel) {
  // FreeType promises no order, and 2.13 renders a large shape in strips that stand side by side.
  if (!std::ranges::is_sorted(runs, {}, &Run::y)) std::ranges::sort(runs, {}, &Run::y);
  const bool whole = box.size().x * box.size().y <= small;
  left_ = static_cast<int>(box.low.x);
  size_ = {(static_cast<int>(box.size().x) + side - 1) / side * side,
           whole ? static_cast<int>(box.size().y) : side};
  for (auto run = runs.begin(); run != runs.end();) {
    top_ = run->y;
    coverage_.assign(static_cast<std::size_t>(size_.width) * size_.height, 0);
    for (; run != runs.end() && run->y < top_ + size_.height; ++run) {
      const std::ptrdiff_t row = run->y - top_;
      std::fill_n(coverage_.begin() + row * size_.width + (run->x - left_), run->length, run->coverage);
    }
    int from = 0;
    Cover cover = whole ? Cover::Part : cover_at(0);
    for (int x = side; !whole && x < size_.width; x += side) {
      const Cover next = cover_at(x);
      if (next == cover) continue;
      add_piece(from, x, cover, color, easel);
      from = x;
      cover = next;
    }
    add_piece(from, size_.width, cover, color, easel);
  }
}

}  // namespace toco
