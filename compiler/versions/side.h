#pragma once

#include <cstdint>

namespace toco::versions {

/// A side of a merge: what is merged into, or what is merged in.
enum class Side : std::uint8_t { Ours, Theirs };

constexpr Side other(Side side) { return side == Side::Ours ? Side::Theirs : Side::Ours; }

}  // namespace toco::versions
