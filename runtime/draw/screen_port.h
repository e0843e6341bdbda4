#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/draw/picture.h"
#include "vm/array.h"
#include "vm/type.h"

namespace toco {

/// Reads the value of `out screen`: an array of `std.draw`'s commands.
///
/// Projects keep their own copy of that module, so fields and cases are found by name and never by position.
/// A field that is added later must be optional here, with zero meaning what older programs drew.
class ScreenPort {
 public:
  /// @throws Error if `type` is not an array of commands that this release can draw.
  explicit ScreenPort(const Type& type);

  /// Replaces `picture`, reusing its memory. Commands with a NaN or an infinity are left out.
  /// @throws Error past `max_quads` or `max_texel_words`, or if the items are not commands.
  void read(const Array* commands, Picture& picture) const;

 private:
  /// The columns of a command's leaves. Those of a `vec2` are its `x`; `y` follows.
  struct Columns {
    std::size_t shape, at, size, color, radius, stroke, content, anchor, bold, pixels;
  };

  Columns columns_{};
  std::vector<std::optional<Picture::Shape>> shapes_;  ///< By case number; nothing for `canvas`.
};

}  // namespace toco
