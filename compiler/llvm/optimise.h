#pragma once

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace toco::native {

/// Tidies emitted code. Fusion, hoisting and vectorising have been done already, so few passes are needed.
void optimise(llvm::Module& module, llvm::TargetMachine& machine, unsigned register_bits, bool thorough);

}  // namespace toco::native
