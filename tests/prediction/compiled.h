#pragma once

#include <memory>
#include <string>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "vm/error.h"

namespace toco {

/// The program `game.toco`, for the interpreter.
/// @throws Error with its diagnostics.
inline std::shared_ptr<Program> compiled(const std::string& source) {
  Diagnostics diagnostics;
  const Project project = load_source(source, diagnostics, "game.toco");
  std::shared_ptr<Program> program = compile(project, {.backend = Backend::Interpreter}, diagnostics);
  if (program == nullptr) throw Error(render(project, diagnostics));
  return program;
}

}  // namespace toco
