#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "vm/error.h"
#include "vm/format.h"
#include "vm/machine.h"

namespace toco {

/// The program in `source`, as if that were the file `path`.
/// @throws Error if it has errors or warnings.
inline std::shared_ptr<Program> compiled(std::string source,
                                         const std::filesystem::path& path = "main.toco") {
  Diagnostics diagnostics;
  const Project project = load_source(std::move(source), diagnostics, path);
  auto program = compile(project, {.backend = Backend::Interpreter}, diagnostics);
  if (!diagnostics.empty()) throw Error(render(project, diagnostics));
  return program;
}

/// An output of the last tick; null if it was absent.
inline nlohmann::json output(const Machine& machine, std::string_view name) {
  const OutputSlot* slot = machine.find_output(name);
  if (slot == nullptr) throw Error("no output " + std::string(name));
  const Word* leaves = machine.read(*slot);
  if (leaves == nullptr) return nullptr;
  std::string text;
  append_json(text, *slot->type, leaves);
  return nlohmann::json::parse(text);
}

}  // namespace toco
