#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "runtime/draw/picture.h"
#include "runtime/scene/scene_port.h"
#include "vm/array.h"
#include "vm/asset.h"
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

  /// `shaders` and `assets` are the program's. Any other shader draws nothing, and any other asset a
  /// placeholder. The types that `type` refers to must outlive the port.
  /// @throws Error if `type` is not an array of commands that this release can draw.
  explicit ScreenPort(const Type& type, Shaders shaders = {}, Assets assets = {});

  /// Replaces `picture`, reusing its memory. Commands with a NaN or an infinity are left out.
  /// Without `lend` the host must have all their arrays, and the picture holds all that it shows.
  /// @throws Error past `max_quads` or `max_texel_words`, or if the items are not commands.
  void read(const Array* commands, Picture& picture, const Lender& lend = {}) const;

 private:
  /// The cases of `draw.Shape`, and then those of `draw.Boxed`.
  // clang-format off
  enum class Case : std::uint8_t {
    Rect, Line, Canvas, Text, Image, Points, Shader, Boxed, Transform, Clip, Tint, Layer, Merge, Close,
    Sprite, Patch, Stamps, Tiles, Figure, Wash, Scene, Blend, Paint, Into
  };
  // clang-format on

  /// The columns of a command's leaves. Those of a `vec2` are its `x`; `y` follows.
  struct Columns {
    std::size_t shape, at, size, color, radius, stroke, content, anchor, bold, style, pixels, points, glow,
        handle, whole, boxed;
  };
  class Reading;

  static Case case_of(const Field& option, bool boxed);
  void find_payload(const Field& shape, const Field& option, Case kind);
  void find_boxes(const Type* boxes);

  Columns columns_{};
  Shaders shaders_;
  Assets assets_;
  std::vector<Case> shapes_;  ///< By case number.
  std::vector<Case> boxes_;
  const Type* style_type_ = nullptr;  ///< Null in a module that has none.
  const Type* boxed_type_ = nullptr;
  std::optional<scene::ScenePort> scenes_;
};

}  // namespace toco
