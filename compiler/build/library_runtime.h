#pragma once

#include <cstdint>
#include <string_view>

namespace toco::build {

/// What a library runs on, under Linux with the GNU C library.
enum class Processor : std::uint8_t { X64, Arm64 };

/// All of a library but its program, as one relocatable object. embed/ makes it when Toco is built. It is
/// empty if there was then no compiler for that processor.
std::string_view library_runtime(Processor processor);

}  // namespace toco::build
