// The compiler's front door: from a project to a program that a `Machine` runs.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "compiler/graph/project.h"
#include "vm/program.h"

namespace toco {

struct TestPlan;

enum class Backend : std::uint8_t {
  Auto,         ///< The JIT, starting on quickly made code.
  Interpreter,  ///< The reference.
  Cpu,          ///< The JIT, with optimised code from the first tick.
};

/// The vector instructions that generated code may use. Results are the same for all.
enum class Simd : std::uint8_t { Native, Sse2, Avx2, Avx512 };

struct CompileOptions {
  Backend backend = Backend::Auto;
  Simd simd = Simd::Native;
  bool cache = true;  ///< Keep machine code in the user's cache folder.
};

enum class Stage : std::uint8_t { Graph, Schedule, Memory, Llvm, Asm };

/// Adds the project's errors and warnings to `diagnostics`, which holds those of loading it.
void check(const Project& project, Diagnostics& diagnostics);

/// Checks and compiles. Null if `diagnostics` then has errors.
/// Given `test`, the program is that one `test` block of a project that has passed `check`.
/// @throws Error if this processor lacks `options.simd`.
std::shared_ptr<Program> compile(const Project& project, const CompileOptions& options,
                                 Diagnostics& diagnostics, TestPlan* test = nullptr);

/// A program that measures itself as it runs.
class ProfiledProgram : public Program {
 public:
  /// The figures so far, as the JSON that docs/performance.md describes.
  [[nodiscard]] virtual std::string report() const = 0;
};

/// As `compile`, to optimised machine code that counts its regions and times its kernels.
std::shared_ptr<ProfiledProgram> compile_with_probes(const Project& project, Simd simd,
                                                     Diagnostics& diagnostics);

/// What a stage makes of the project, as text. Empty if `diagnostics` then has errors.
std::string explain(const Project& project, Stage stage, const CompileOptions& options,
                    Diagnostics& diagnostics);

}  // namespace toco
