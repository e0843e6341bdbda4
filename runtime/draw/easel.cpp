#include "runtime/draw/easel.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "vm/error.h"

namespace toco {
namespace {

/// Drivers allow 4,096 allocations, and each pass takes one.
constexpr std::size_t max_passes = 1024;
constexpr std::int64_t max_pass_pixels = std::int64_t{1} << 28;

}  // namespace

Easel::Easel(DrawList& list, PixelSize size, Rgba background)
    : manner{.clip = {{}, to_vec2(size)}}, list_(&list), pass_{.size = size, .background = background} {}

std::size_t Easel::push(Quad quad) {
  if (list_->quads.size() >= max_quads)
    throw Error(fmt::format("`screen` shows more than {} shapes and letters; draw fewer", max_quads));
  quad.gradient = manner.gradient.value_or(0);
  list_->quads.push_back(quad);
  return list_->quads.size() - 1;
}

void Easel::add(Quad quad, std::size_t texture) {
  const Draw::Kind kind = quad.fill >= Quad::Fill::Sharp ? Draw::Kind::Textured : Draw::Kind::Quads;
  if (!pass_.draws.empty()) {
    Draw& last = pass_.draws.back();
    const bool suits = last.kind == kind
                           ? last.texture == texture
                           : last.kind == Draw::Kind::Textured && quad.fill == Quad::Fill::Solid;
    if (suits && last.arrays.empty() && last.first + last.count == list_->quads.size() &&
        last.blend == manner.blend && last.gradient == manner.gradient.has_value() &&
        last.clip == manner.clip) {
      push(quad);
      ++last.count;
      return;
    }
  }
  add(Draw{.kind = kind, .texture = texture}, quad);
}

void Easel::add(Draw draw, const std::optional<Quad>& quad) {
  draw.blend = manner.blend;
  if (draw.clip.empty()) draw.clip = manner.clip;
  if (quad) {
    draw.gradient = manner.gradient.has_value();
    draw.first = push(*quad);
    draw.count = 1;
  }
  pass_.draws.push_back(std::move(draw));
}

std::uint32_t Easel::add_words(std::size_t count) {
  const std::size_t first = list_->words.size();
  if (first + count > max_texel_words) {
    throw Error(
        fmt::format("the images, arrays, paths and letters in `screen` need more than {} MiB together; draw "
                    "fewer or smaller ones",
                    max_texel_words * 4 >> 20U));
  }
  list_->words.resize(first + count);
  return static_cast<std::uint32_t>(first);
}

Block Easel::add_uniforms(std::size_t bytes) {
  const Block block{.first = align_block(list_->words.size()),
                    .words = align_block(bytes / sizeof(std::uint32_t))};
  add_words(block.first + block.words - list_->words.size());
  return block;
}

std::size_t Easel::finish() { return add_pass(*list_, std::move(pass_)); }

std::size_t add_pass(DrawList& list, Pass pass) {
  std::int64_t pixels = 0;
  for (const Pass& earlier : list.passes) pixels += std::int64_t{earlier.size.width} * earlier.size.height;
  if (list.passes.size() > max_passes || pixels > max_pass_pixels) {
    throw Error(
        fmt::format("`screen` has more than {} textures, scenes and merged groups, or they have over {} "
                    "pixels together; use fewer, or clip them",
                    max_passes, max_pass_pixels));
  }
  list.textures.push_back({.kind = TextureSource::Kind::Pass, .size = pass.size, .pass = list.passes.size()});
  list.passes.push_back(std::move(pass));
  return list.textures.size() - 1;
}

Matrix matrix_of(const Affine& transform) {
  const auto number = [](double value) { return static_cast<float>(std::clamp(value, -1e38, 1e38)); };
  return {{number(transform.x.x), number(transform.x.y), number(transform.y.x), number(transform.y.y)},
          {number(transform.origin.x), number(transform.origin.y)}};
}

Box snapped(const Box& box) {
  const auto snap = [](double edge) { return std::floor(std::clamp(edge, -0x1p28, 0x1p28) + 0.5); };
  return {{snap(box.low.x), snap(box.low.y)}, {snap(box.high.x), snap(box.high.y)}};
}

}  // namespace toco
