#pragma once

namespace llvm {
class Function;
}

namespace toco::native {

/// For AArch64: hides the forms for which LLVM 19 selects instructions that give other bits. No pass that
/// simplifies may follow it.
///  - A choice between what was just compared becomes `fminnm` or `fmaxnm`, which differ for -0 and some
///  NaNs.
///  - `-fma(a, b, c)` becomes `fnmadd`, which gives the other zero.
///  - A vector of 64-bit integers goes to `f32` by way of `f64`, and so is rounded twice.
void keep_exact(llvm::Function& function);

}  // namespace toco::native
