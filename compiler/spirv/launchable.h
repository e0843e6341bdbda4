// A kernel as the host launches it: its operands, its outputs and the GLSL of its passes.
#pragma once

#include "compiler/spirv/body.h"
#include "compiler/spirv/placement.h"

namespace toco::spirv {

/// One pass.
struct Shader {
  std::string_view name;
  std::string glsl;
  std::map<std::string, std::uint32_t> slots;  ///< By the name of a buffer block.
  std::uint32_t needs = 0;
};

/// The parts of a `kernels::Description`, and the nodes that its operands come from.
struct Launchable {
  kernels::Description facts;  ///< Without its rows.
  ir::Nodes sizes;
  ir::Nodes arrays;
  ir::Nodes values;
  std::vector<kernels::Input> inputs;
  std::vector<kernels::Output> outputs;
  std::vector<kernels::Loop> loops;
  std::vector<Shader> shaders;

  [[nodiscard]] ir::Nodes operands() const;
};

/// `step` is the one that computes the kernel. None if, once scheduled, it reads more values than a shader
/// can. Needs `ir::on_deep_stack`.
std::optional<Launchable> prepare(const ir::Module& module, const Schedules& schedules,
                                  const Placement& placement, const Kernel& kernel,
                                  const schedule::Step& step, Bytes bytes = Bytes::Stored);

/// Compiles the shaders, and gives the words of the description.
std::vector<std::uint32_t> describe(const Launchable& launchable);

}  // namespace toco::spirv
