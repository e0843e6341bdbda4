#include "cli/compiling.h"
#include "compiler/text/load.h"
#include "player/console.h"

namespace toco::cli {
namespace {

struct ExplainOptions {
  std::filesystem::path file;
  Stage stage = Stage::Graph;
  CompileOptions compile;
};

int explain_file(const ExplainOptions& options) {
  Diagnostics diagnostics;
  const Project project = load_project(options.file, diagnostics);
  const std::string text = explain(project, options.stage, options.compile, diagnostics);
  const int status = print_diagnostics(project, diagnostics);
  print_result(text);
  return status;
}

}  // namespace

Command explain_command() {
  const auto given = std::make_shared<ExplainOptions>();
  return {"explain",
          "Show what a stage of the compiler makes of a program",
          {program_operand(given->file),
           choice_option<Stage>("--stage", given->stage,
                                {{"graph", Stage::Graph},
                                 {"schedule", Stage::Schedule},
                                 {"memory", Stage::Memory},
                                 {"placement", Stage::Placement},
                                 {"llvm", Stage::Llvm},
                                 {"asm", Stage::Asm},
                                 {"glsl", Stage::Glsl},
                                 {"spirv", Stage::Spirv},
                                 {"msl", Stage::Msl},
                                 {"hlsl", Stage::Hlsl}},
                                "The stage to show (default: graph)"),
           choice_option<Backend>("--backend", given->compile.backend,
                                  {{"auto", Backend::Auto}, {"cpu", Backend::Cpu}, {"gpu", Backend::Gpu}},
                                  "The back end to show it for (default: auto)"),
           simd_option(given->compile)},
          {{"toco explain game.toco --stage memory", "List the updates of arrays that need a copy"},
           {"toco explain game.toco --stage asm --simd avx2", "Show the machine code for AVX2"}},
          [given] { return explain_file(*given); }};
}

}  // namespace toco::cli
