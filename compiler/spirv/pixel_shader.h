#pragma once

#include <mutex>
#include <string>

#include "compiler/ir/ir.h"
#include "vm/shader.h"

namespace toco::spirv {

/// How many `vec4`s a stage's shader takes and gives, and how many pictures it can read.
struct StageInterface {
  std::size_t inputs = 0;
  std::size_t outputs = 1;
  std::size_t pictures = 0;
};

/// As vm/shader.h describes them.
constexpr StageInterface interface_of(toco::Shader::Stage stage) {
  if (stage == toco::Shader::Stage::Surface) return {6, 3, 1};
  return stage == toco::Shader::Stage::Effect ? StageInterface{2, 1, 3} : StageInterface{};
}

/// A `shader` that becomes SPIR-V when it is first drawn.
class PixelShader final : public toco::Shader {
 public:
  /// The module has one function, which makes no array. Its parameters are a pixel's x and y, the width and
  /// the height, then its arrays of words, and then its numbers. Its results are red, green, blue and
  /// opacity.
  ///
  /// In a scene's stages, the leaves of its inputs and a `[vec4, 3]` come before the arrays. That grid stands
  /// for the pictures: an item's coordinates are the bits of u and v, and a picture's number, which is a
  /// constant. The results are the leaves of its outputs, and whether it has any.
  PixelShader(ir::Module module, Stage stage);

  [[nodiscard]] const Code& code() const override;
  /// Needs `ir::on_deep_stack`.
  [[nodiscard]] std::string glsl() const;

 private:
  ir::Module module_;
  mutable std::once_flag compiled_;
  mutable Code code_;
};

}  // namespace toco::spirv
