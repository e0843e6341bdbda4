#pragma once

#include "compiler/spirv/compute.h"

namespace toco::spirv {

/// The passes of a kernel's form, as `kernels::Form` lists them. `launch` has all but its shaders.
std::vector<Shader> write_shaders(const ir::Module& module, const Schedules& schedules, const Kernel& kernel,
                                  const Launchable& launch, Bytes bytes);

}  // namespace toco::spirv
