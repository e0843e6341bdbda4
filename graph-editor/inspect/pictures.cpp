#include "graph-editor/inspect/pictures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "graph-editor/model/scene.h"
#include "runtime/draw/screen_port.h"

namespace toco::editor::inspect {
namespace {

constexpr std::int32_t most_cells_across = 256;
constexpr std::int32_t most_commands = 100'000;
constexpr Rgba dark = 0x14161cff;
constexpr Rgba not_a_number = 0xff3040ff;

Rgba pack(double r, double g, double b, double a = 1) {
  Rgba color = 0;
  for (const double part : {r, g, b, a})
    color = color << 8U | static_cast<Rgba>(std::lround(part > 0 ? std::min(part, 1.0) * 255 : 0));
  return color;
}

/// From dark blue through teal to pale yellow, growing evenly in lightness.
Rgba shade(double part) {
  constexpr std::array<std::array<double, 3>, 4> stops{
      {{0.08, 0.09, 0.16}, {0.18, 0.36, 0.62}, {0.25, 0.75, 0.62}, {0.98, 0.95, 0.62}}};
  const double at = std::clamp(part, 0.0, 1.0) * 3;
  const auto k = std::min<std::size_t>(static_cast<std::size_t>(at), 2);
  const auto mix = [&](std::size_t c) {
    return std::lerp(stops[k][c], stops[k + 1][c], at - static_cast<double>(k));
  };
  return pack(mix(0), mix(1), mix(2));
}

Rgba hue_of(const Type& type, const std::vector<Word>& leaves) {
  if (std::ranges::all_of(leaves, [](Word leaf) { return leaf == 0; })) return dark;
  std::uint64_t hash = 0;
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    const Word leaf = type.leaves[k] == Scalar::Ref ? to_word(length_of(as_array(leaves[k]))) : leaves[k];
    hash = (hash + leaf) * 0x9e3779b97f4a7c15;
  }
  const double turn = static_cast<double>(hash >> 48U) / 65536 * 6.283;
  const auto wave = [&](double shift) { return 0.62 + 0.3 * std::cos(turn + shift); };
  return pack(wave(0), wave(2.094), wave(4.189));
}

std::pair<double, double> range_of(Scalar type, const Array& grid, const std::vector<std::size_t>& cells) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const std::size_t cell : cells) {
    const double number = number_of(type, grid.get(0, cell));
    if (!std::isfinite(number)) continue;
    low = std::min(low, number);
    high = std::max(high, number);
  }
  return low <= high ? std::pair(low, high) : std::pair(0.0, 0.0);
}

}  // namespace

std::optional<Rgba> color_in(const Type& type, const Word* leaves) {
  if (type.kind != TypeKind::Record || tint_of(type) != Tint::Color) return std::nullopt;
  const auto part = [&](std::string_view name) {
    const Field* field = type.find(name);
    if (field == nullptr || !field->type->is_number()) return 1.0;
    const double number = number_of(field->type->scalar(), leaves[field->first_leaf]);
    return field->type->kind == TypeKind::U8 ? number / 255 : number;
  };
  return pack(part("r"), part("g"), part("b"), part("a"));
}

std::string color_code(Rgba color) {
  return (color & 0xffU) == 0xff ? fmt::format("#{:06X}", color >> 8U) : fmt::format("#{:08X}", color);
}

GridPicture picture_of_grid(const Type& item, const Array& grid, std::int32_t layer) {
  const std::int64_t width = grid.extent[0];
  const std::int64_t height = grid.extent[1];
  const PixelSize size{std::min(grid.extent[0], most_cells_across),
                       std::min(grid.extent[1], most_cells_across)};
  std::vector<std::size_t> cells;
  for (std::int64_t y = 0; y < size.height; ++y) {
    for (std::int64_t x = 0; x < size.width; ++x)
      cells.push_back(static_cast<std::size_t>((layer * height + y * height / size.height) * width +
                                               x * width / size.width));
  }
  const Vec2 canvas{static_cast<double>(width), static_cast<double>(height)};
  GridPicture made{{.canvas = canvas,
                    .background = dark,
                    .commands = {{.shape = Picture::Shape::Image, .size = canvas, .color = 0xffffffff}},
                    .images = {{size}}}};
  if (item.is_number()) made.range = range_of(item.scalar(), grid, cells);
  const auto [low, high] = made.range.value_or(std::pair(0.0, 1.0));
  for (const std::size_t cell : cells) {
    if (item.is_scalar()) {
      const double number = number_of(item.scalar(), grid.get(0, cell));
      made.picture.pixels.push_back(
          std::isfinite(number) ? shade(high > low ? (number / 2 - low / 2) / (high / 2 - low / 2) : 0)
                                : not_a_number);
    } else {
      const std::vector<Word> leaves = item_of(grid, cell);
      made.picture.pixels.push_back(color_in(item, leaves.data()).value_or(hue_of(item, leaves)));
    }
  }
  return made;
}

Picture picture_of_drawing(const Type& type, const Word* leaves, const Picture& game) {
  Picture picture;
  if (type.kind == TypeKind::Array) {
    const Array* commands = as_array(*leaves);
    if (length_of(commands) > most_commands)
      throw Error(fmt::format("{} commands are too many to draw here", length_of(commands)));
    ScreenPort(type, {}, game.assets).read(commands, picture);
  } else {
    Heap heap;
    Array* one = heap.allocate(heap.layout(type.leaves), extent_1d(1));
    for (std::size_t k = 0; k < type.leaves.size(); ++k) one->put(k, 0, leaves[k]);
    ScreenPort({.kind = TypeKind::Array, .item = &type, .rank = 1}, {}, game.assets).read(one, picture);
  }
  if (const Picture blank; picture.canvas == blank.canvas && picture.background == blank.background) {
    picture.canvas = game.canvas;
    picture.background = game.background;
  }
  return picture;
}

}  // namespace toco::editor::inspect
