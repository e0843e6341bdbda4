#pragma once

namespace llvm {
class Function;
}

namespace toco::native {

/// The attribute in which a function says how many bits its lanes mostly have.
constexpr const char* lane_bits_attribute = "toco-lane-bits";

/// For processors with no mask registers: keeps every vector of bools as lanes of all ones or all zeros, as
/// comparisons give them. Left to itself, LLVM packs and unpacks them at the edge of each block.
void widen_masks(llvm::Function& function, unsigned register_bits);

}  // namespace toco::native
