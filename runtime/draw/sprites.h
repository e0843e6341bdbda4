// Laying out the frames of sheets: sprites, patches, stamps and tiles.
#pragma once

#include <optional>

#include "runtime/draw/easel.h"
#include "runtime/draw/placement.h"

namespace toco {

/// Where the frames of a sheet lie in its texture. `sheet.glsl` finds them in the same way.
class Frames {
 public:
  using Region = Picture::Sheet::Region;

  /// `sheet` must outlive it. `source` is number `texture` of its list.
  Frames(const Picture::Sheet& sheet, const TextureSource& source, std::size_t texture);

  /// Nothing if the sheet has no such frame.
  [[nodiscard]] std::optional<Region> operator[](std::int32_t frame) const;
  /// The rectangle that a sprite or patch covers, around its position and before it is turned.
  struct Extent {
    Vec2 at;
    Vec2 size;
  };
  [[nodiscard]] Extent extent_of(const Picture::Command& command, const Region& region) const;

  /// Each of these adds a command of that shape.
  void add_sprite(const Picture::Command& command, const Placement& placement, Easel& easel) const;
  void add_stamps(const Picture::Command& command, const Picture::Batch& batch, const Placement& placement,
                  Easel& easel) const;
  void add_tiles(const Picture::Command& command, const Picture::Batch& batch, const Placement& placement,
                 Easel& easel) const;

  /// The size of a cell, or of the first region.
  [[nodiscard]] Vec2 tile_size(const Picture::Command& command) const;

 private:
  void add_part(const Placement& placement, Extent extent, Region region, Rgba color, Easel& easel) const;
  void add_slices(const Placement& placement, Extent extent, Region region, const Picture::Command& patch,
                  Easel& easel) const;
  SheetHeader header(Rgba tint, Easel& easel) const;

  const Picture::Sheet* sheet_;
  std::size_t texture_;
  PixelSize texture_size_;
  bool stands_in_;
  PixelSize cell_;
  std::int32_t columns_ = 0;
  std::int32_t count_ = 0;
};

/// Makes a quad read that part of its draw's texture.
void sample(Quad& quad, const Picture::Sheet::Region& region, bool smooth);

}  // namespace toco
