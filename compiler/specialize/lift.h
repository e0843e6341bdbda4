// Takes the function of a `shader` out of a program.
#pragma once

#include "compiler/ir/builder.h"

namespace toco::specialize {

struct Lifted {
  /// Its one function is as `spirv::PixelShader` takes it.
  ir::Module module;
  /// Nodes of the program: the `u32`s of the numbers that it captures, two for each, and its `[u32]`s.
  ir::Nodes words;
  ir::Nodes arrays;
  /// An operation that no shader can do, if there is one. Nothing else means anything then.
  std::optional<ir::OriginId> refused;
};

/// `results` are computed in `body`, for one pixel. All that is the same for every pixel stays in the
/// program. Needs `ir::on_deep_stack`.
Lifted lift(ir::Builder& program, ir::BodyId body, const ir::Nodes& results);

}  // namespace toco::specialize
