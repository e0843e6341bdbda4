#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"

namespace toco {

/// Compiles a program that must have neither errors nor warnings.
inline std::shared_ptr<Program> compiled(const std::string& source, Backend backend,
                                         Simd simd = Simd::Native) {
  Diagnostics diagnostics;
  const Project project = load_source(source, diagnostics);
  std::shared_ptr<Program> program =
      compile(project, {.backend = backend, .simd = simd, .cache = false}, diagnostics);
  if (!diagnostics.empty()) throw std::runtime_error(render(project, diagnostics));
  return program;
}

}  // namespace toco
