// From optimised IR to machine code. No LLVM header is needed to use it.
#pragma once

#include <string>
#include <string_view>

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

/// The same, as an optimised object file to link with others. Its functions are `PREFIX_start` and
/// `PREFIX_step`, and are hidden from outside the file that they are linked into.
std::string generate_object(const ir::Module& module, const Target& target, const spirv::Placement* placement,
                            const std::string& prefix);

/// An object file with these bytes, in a read-only section that is named `.SYMBOL`. They start at the hidden
/// symbol `SYMBOL`, and the 64-bit number `SYMBOL_size` is their count.
std::string data_object(std::string_view bytes, const Target& target, const std::string& symbol);

}  // namespace toco::native
