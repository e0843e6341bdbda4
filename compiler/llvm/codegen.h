// From optimised IR to machine code. No LLVM header is needed to use it.
#pragma once

#include <string>

#include "compiler/llvm/probes.h"
#include "compiler/llvm/target.h"

namespace toco::spirv {
class Placement;
}

namespace toco::native {

/// An object file defines these two functions of a `Frame*`, and calls only `entry_points` and the C library.
constexpr const char* start_symbol = "toco_start";
constexpr const char* step_symbol = "toco_step";

enum class Tier : std::uint8_t { Quick, Optimised };
enum class Output : std::uint8_t { Object, Assembly, LlvmIr };

/// Schedules and compiles a module. With `probes`, the code counts as it runs. Needs `ir::on_deep_stack`.
/// With a `placement` it finds arrays that are on a device, and optimised code holds the shaders of its
/// kernels.
std::string generate_code(const ir::Module& module, const Target& target, Tier tier, Output output,
                          const spirv::Placement* placement = nullptr, Probes* probes = nullptr);

}  // namespace toco::native
