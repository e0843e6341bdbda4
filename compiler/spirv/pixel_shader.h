#pragma once

#include <mutex>
#include <string>

#include "compiler/ir/ir.h"
#include "vm/shader.h"

namespace toco::spirv {

/// A `shader` that becomes SPIR-V when it is first drawn.
class PixelShader final : public toco::Shader {
 public:
  /// The module has one function, which makes no array. Its parameters are a pixel's x and y, the width and
  /// the height, then its arrays of words, and then its numbers. Its results are red, green, blue and
  /// opacity.
  explicit PixelShader(ir::Module module);

  [[nodiscard]] const Code& code() const override;
  /// Needs `ir::on_deep_stack`.
  [[nodiscard]] std::string glsl() const;

 private:
  ir::Module module_;
  mutable std::once_flag compiled_;
  mutable Code code_;
};

}  // namespace toco::spirv
