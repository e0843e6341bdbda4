#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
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
  using Shaders = std::vector<std::shared_ptr<const Shader>>;
  /// Gives a lease for an array that the drawing device has. For any other it gives null, once the host has
  /// it.
  using Lender = std::function<std::shared_ptr<const compute::Lease>(const Array&)>;

  /// `shaders` are the program's. A handle of any other draws nothing.
  /// @throws Error if `type` is not an array of commands that this release can draw.
  explicit ScreenPort(const Type& type, Shaders shaders = {});

  /// Replaces `picture`, reusing its memory. Commands with a NaN or an infinity are left out.
  /// Without `lend` the host must have all their arrays, and the picture holds all that it shows.
  /// @throws Error past `max_quads` or `max_texel_words`, or if the items are not commands.
  void read(const Array* commands, Picture& picture, const Lender& lend = {}) const;

 private:
  /// The columns of a command's leaves. Those of a `vec2` are its `x`; `y` follows.
  struct Columns {
    std::size_t shape, at, size, color, radius, stroke, content, anchor, bold, pixels, points, glow, handle,
        whole;
  };

  void find_payload(const Field& shape, const Field& option, Picture::Shape kind);
  bool add_shading(const Array* handle, Picture& picture, const Lender& lend) const;

  Columns columns_{};
  Shaders shaders_;
  std::vector<std::optional<Picture::Shape>> shapes_;  ///< By case number; nothing for `canvas`.
};

}  // namespace toco
