#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "compiler/text/print.h"
#include "graph-editor/edit/commands.h"
#include "vm/format.h"
#include "vm/machine.h"

namespace toco::editor {

/// Null if the project has errors.
inline std::shared_ptr<Program> interpreted(const Project& project) {
  Diagnostics diagnostics;
  return compile(project, {.backend = Backend::Interpreter, .cache = false}, diagnostics);
}

/// Runs some ticks, and gives all their outputs.
inline std::string outputs_of(Machine& machine, int ticks) {
  std::string text;
  for (int k = 0; k < ticks; ++k) {
    machine.step();
    for (const OutputSlot& slot : machine.info().outputs) {
      text += slot.name + "=";
      if (const Word* leaves = machine.read(slot)) append_text(text, *slot.type, leaves);
      text += "\n";
    }
  }
  return text;
}

inline std::string without_section(const std::string& text) { return text.substr(0, text.find("\n#@ toco")); }

}  // namespace toco::editor
