#include "cli/compiling.h"

#include "compiler/build/source.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "player/console.h"

namespace toco::cli {

Option program_operand(std::filesystem::path& file) {
  return required(path_option("FILE", "", file, "A program (.toco) or project (.tocodb)"));
}

Project load_program(const std::filesystem::path& file, Diagnostics& diagnostics) {
  return build::is_executable(file) ? build::load_game(file, diagnostics) : load_project(file, diagnostics);
}

Option simd_option(CompileOptions& options) {
  return choice_option<Simd>(
      "--simd", options.simd,
      {{"native", Simd::Native}, {"sse2", Simd::Sse2}, {"avx2", Simd::Avx2}, {"avx512", Simd::Avx512}},
      "The vector instructions to use (default: native)");
}

Options compile_options(CompileOptions& options) {
  return {
      choice_option<Backend>("--backend", options.backend,
                             {{"auto", Backend::Auto},
                              {"interp", Backend::Interpreter},
                              {"cpu", Backend::Cpu},
                              {"gpu", Backend::Gpu}},
                             "How to run it; only gpu may change the last bits of floats (default: auto)"),
      simd_option(options),
      flag("--no-cache", options.cache, "Neither read nor write the cache of machine code", false),
  };
}

int print_diagnostics(const Project& project, const Diagnostics& diagnostics) {
  if (!diagnostics.empty()) print_note(render(project, diagnostics));
  return has_errors(diagnostics) ? 1 : 0;
}

}  // namespace toco::cli
