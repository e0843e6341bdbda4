#pragma once

#include <cstring>
#include <optional>
#include <span>

#include "runtime/draw/draw_list.h"

namespace toco {

/// One pass of a list, while it is being filled. It joins quads into as few draws as their order allows.
class Easel {
 public:
  /// How the things that are added next are drawn.
  struct Manner {
    Box clip;  ///< Whole pixels of the pass. Nothing may be added while it is empty.
    Blend blend = Blend::Normal;
    std::optional<std::uint32_t> gradient;  ///< Where its header is among the words.
  };

  /// `list` must outlive it. Several easels may share one.
  Easel(DrawList& list, PixelSize size, Rgba background);

  [[nodiscard]] const Box& clip() const { return manner.clip; }
  [[nodiscard]] DrawList& list() const { return *list_; }

  /// `texture` counts if the quad's fill reads one.
  /// @throws Error past `max_quads`.
  void add(Quad quad, std::size_t texture = 0);
  /// A draw call of its own, which takes the blend mode, and the clip unless it has one.
  void add(Draw draw, const std::optional<Quad>& quad = std::nullopt);

  /// Appends that many zeros to the words, and gives the position of the first.
  /// @throws Error past `max_texel_words`.
  std::uint32_t add_words(std::size_t count);
  template <class Item>
  std::uint32_t add_items(std::span<const Item> items) {
    const std::uint32_t first = add_words((items.size_bytes() + 3) / 4);
    if (!items.empty()) std::memcpy(&list_->words[first], items.data(), items.size_bytes());
    return first;
  }
  /// Room for a uniform block.
  Block add_uniforms(std::size_t bytes);
  template <class Header>
  Block add_header(const Header& header) {
    const Block block = add_uniforms(sizeof header);
    std::memcpy(&list_->words[block.first], &header, sizeof header);
    return block;
  }

  /// Appends the pass to the list, and gives the texture that it makes. The easel is then spent.
  std::size_t finish();

  Manner manner;

 private:
  std::size_t push(Quad quad);

  DrawList* list_;
  Pass pass_;
};

/// Appends a pass to the list, and gives the texture that it makes.
/// @throws Error if the list then has too many, or too large ones.
std::size_t add_pass(DrawList& list, Pass pass);

inline std::array<float, 2> floats(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }
Matrix matrix_of(const Affine& transform);
/// With each edge moved to the nearest border between pixels.
Box snapped(const Box& box);

}  // namespace toco
