// What `shader(f)` gives, as the runtime sees it.
//
// A handle is plain data, so it is hashed, saved and compared like any value: an enum named `shader`, whose
// one case no program can spell, with a `[[u32]]`. The first of those arrays is the id of its code and then
// the numbers that it captures, two words each. The others are the arrays that it captures. It holds no
// code, so nothing from a file ever reaches a driver.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "vm/kernels/description.h"

namespace toco {

/// A function from pixel to colour, or one for a stage of drawing a scene. Threads share it.
class Shader {
 public:
  static constexpr std::string_view type_name = "shader";
  /// The most arrays and grids that one captures.
  static constexpr std::size_t max_arrays = 16;

  /// Where it runs. Its handles draw nothing anywhere else. The numbers are those of `stage_shader`.
  ///
  /// The inputs and outputs of a scene's stages are `vec4`s, and their pictures are in set 1 from binding 1
  /// on.
  enum class Stage : std::uint8_t {
    Pixel,
    /// Takes the way to the camera and u; the normal and v; the sRGB colour; the position in the mesh and
    /// metallic; that in the world and roughness; and the sRGB emission and its strength. Its picture is the
    /// colour map. Gives the linear light that it emits and 1; the sRGB colour and metallic; and the unit
    /// normal and roughness.
    Surface,
    /// Takes uv and the size of a pixel of its first picture; and a, b, c and d, which make a depth z into
    /// the distance (a z + b) / (c z + d). Its pictures are the last one, an earlier one and the depths.
    /// Gives a colour.
    Effect,
  };

  /// The uniform block starts with this. Then come a `kernels::Shape` for each array, of which only the
  /// length counts, and the captured numbers, as for a kernel.
  struct Header {
    std::array<std::int32_t, 2> origin{};  ///< The pixel of the target at which its own start.
    std::array<std::int32_t, 2> size{};
    std::uint32_t tint = 0;  ///< 0xRRGGBBAA.
    std::int32_t one = 1;    ///< A number that no driver can fold.
    std::uint64_t id = 0;
  };
  static_assert(sizeof(Header) == sizeof(kernels::Pass));

  /// A fragment shader. In set 0, binding 0 is the uniform block, and bindings 1 to `arrays` are the arrays.
  /// That of `Stage::Pixel` has no inputs, and its colour has its alpha multiplied in.
  struct Code {
    std::vector<std::uint32_t> spirv;
    std::uint32_t needs = 0;  ///< Bits of `kernels::Need`.
  };

  /// What its handles must match.
  struct Signature {
    std::uint64_t id = 0;  ///< A hash of the function, and so the same in every program that has it.
    std::size_t values = 0;
    std::size_t arrays = 0;
    Stage stage = Stage::Pixel;
  };

  explicit Shader(const Signature& signature) : signature_(signature) {}
  Shader(const Shader&) = delete;
  Shader& operator=(const Shader&) = delete;
  virtual ~Shader() = default;

  [[nodiscard]] const Signature& signature() const { return signature_; }
  /// The first call may compile it, so a run that draws nothing pays nothing.
  [[nodiscard]] virtual const Code& code() const = 0;

 private:
  Signature signature_;
};

}  // namespace toco
