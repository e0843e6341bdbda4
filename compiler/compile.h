// The compiler's front door: from a project to a program that a `Machine` runs.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compiler/graph/project.h"
#include "vm/program.h"

namespace toco {

struct TestPlan;

enum class Backend : std::uint8_t {
  Auto,         ///< The JIT, starting on quickly made code.
  Interpreter,  ///< The reference.
  Cpu,          ///< The JIT, with optimised code from the first tick.
  Gpu,          ///< As `Cpu`, but every kernel that can run on the machine's device does, whatever it costs.
};

/// The vector instructions that generated code may use. Results are the same for all.
enum class Simd : std::uint8_t { Native, Sse2, Avx2, Avx512 };

struct CompileOptions {
  Backend backend = Backend::Auto;
  Simd simd = Simd::Native;
  bool cache = true;  ///< Keep machine code in the user's cache folder.
  /// For `Backend::Auto`: the machine may have a real GPU, so make code for it too. Each kernel then goes
  /// there on the ticks when that pays, unless it is float work that can reach shared state.
  bool gpu = false;
};

enum class Stage : std::uint8_t { Graph, Schedule, Memory, Placement, Llvm, Asm, Glsl, Spirv, Msl, Hlsl };

/// A node of a project, in a form that outlives an edit.
struct NodeRef {
  ModuleId module{};
  graph::StableId id{};
  friend auto operator<=>(const NodeRef&, const NodeRef&) = default;
};

/// Where one array operation runs, and why.
struct KernelPlacement {
  enum class Where : std::uint8_t {
    Cpu,
    Either,  ///< On the GPU on the ticks when its arrays are large enough, or are there already.
    Gpu,     ///< Unless the device turns out to be unable.
  };

  NodeRef node;
  std::vector<NodeRef> fused;  ///< The other operations whose work it has taken over.
  std::string place;           ///< `file:line:column`.
  std::string name;            ///< Such as `map`.
  Where where = Where::Cpu;
  std::string reason;  ///< A clause for the user, such as "it works on texts or nested arrays".
};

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
std::shared_ptr<ProfiledProgram> compile_with_probes(const Project& project, const CompileOptions& options,
                                                     Diagnostics& diagnostics);

/// The project's kernels, in the order of their places. Empty if `diagnostics` then has errors.
/// Under `Backend::Auto` it tells what would happen with a real GPU, whatever `options.gpu` says.
std::vector<KernelPlacement> placement(const Project& project, const CompileOptions& options,
                                       Diagnostics& diagnostics);

/// What a stage makes of the project, as text. Empty if `diagnostics` then has errors.
/// The stages from `Glsl` on show every kernel that has a form for the GPU.
std::string explain(const Project& project, Stage stage, const CompileOptions& options,
                    Diagnostics& diagnostics);

}  // namespace toco
