#pragma once

#include <string>
#include <vector>

#include "compiler/compile.h"
#include "compiler/ir/ir.h"
#include "vm/machine.h"

namespace toco::testing {

/// @throws std::runtime_error, with the diagnostics, if the project has errors.
std::shared_ptr<Program> build(const Project& project, Diagnostics diagnostics,
                               const CompileOptions& options);
std::shared_ptr<Program> build(const std::string& source, const CompileOptions& options);

struct Run {
  int ticks = 1;
  std::string input;
  int threads = 1;
  bool hash = false;
};

/// The JSON lines of a headless run.
std::string run(const std::shared_ptr<Program>& program, const Run& how);

/// The JSON lines that the interpreter gives, once the JIT has been seen to give the same.
std::string run_everywhere(const std::string& source, const Run& how = {});

/// The number in an environment variable.
std::uint64_t setting(const char* name, std::uint64_t otherwise);

/// The lines of a run of a generated program. Every array that it leaves alive must belong to a slot.
std::string run_without_leaks(const std::shared_ptr<Program>& program, const MachineOptions& options);

/// What `toco check` prints.
std::string complaints(const std::string& source);

std::string explain(const std::string& source, Stage stage);

/// The text of `step` alone at a stage.
std::string explain_step(const std::string& source, Stage stage);

std::size_t occurrences(std::string_view text, std::string_view word);

/// The instruction sets that this processor has.
std::vector<Simd> available_simds();

inline constexpr CompileOptions interpreted{.backend = Backend::Interpreter};
inline constexpr CompileOptions compiled{.backend = Backend::Cpu, .cache = false};

}  // namespace toco::testing
