#pragma once

#include <cstdint>
#include <string>

namespace toco::testing {

enum class Numbers : std::uint8_t { All, Integers };

/// A well-typed program with gates, shared conditions, states and array updates. It depends only on the seed.
/// It has the inputs `knob: i32` and `poke: event i32`.
std::string generate_program(std::uint64_t seed, Numbers kinds = Numbers::All);

}  // namespace toco::testing
