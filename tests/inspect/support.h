#pragma once

#include <gmock/gmock.h>

#include "compiler/graph/report.h"
#include "compiler/inspect/inspector.h"
#include "compiler/text/load.h"
#include "vm/format.h"

namespace toco::testing {

/// A program whose nodes are found by their text.
struct Sample {
  explicit Sample(const std::string& source)
      : project(std::make_shared<Project>(load_source(source, diagnostics))) {}

  /// The node whose location (a definition's name, an operator's sign, or else its start) is at the `§` in
  /// `snippet`. Of several, the outermost.
  [[nodiscard]] NodeRef at(std::string snippet) const {
    const std::size_t mark = snippet.find("§");
    snippet.erase(mark, std::string_view("§").size());
    const Module& main = (*project)[Project::main];
    const std::size_t found = main.source.find(snippet);
    if (found == std::string::npos) throw std::invalid_argument("not in the source: " + snippet);
    graph::Location wanted{1, 1};
    for (const char c : main.source.substr(0, found + mark))
      wanted =
          c == '\n' ? graph::Location{wanted.line + 1, 1} : graph::Location{wanted.line, wanted.column + 1};
    for (const graph::Node& node : std::span(main.graph.nodes).subspan(1)) {
      if (node.location == wanted) return {Project::main, node.id};
    }
    throw std::invalid_argument("no node starts at: " + snippet);
  }

  [[nodiscard]] std::shared_ptr<Program> build() const {
    Diagnostics found = diagnostics;
    auto program = compile(*project, {.backend = Backend::Cpu, .cache = false}, found);
    if (!program) throw std::runtime_error(render(*project, found));
    return program;
  }

  Diagnostics diagnostics;
  std::shared_ptr<Project> project;
};

inline std::string text_of(const Type& type, const Word* leaves) {
  std::string text = leaves == nullptr ? "absent" : "";
  if (leaves != nullptr) append_text(text, type, leaves);
  return text;
}

inline std::string output(const Machine& machine, std::string_view name) {
  const OutputSlot& slot = *machine.find_output(name);
  return text_of(*slot.type, machine.read(slot));
}

}  // namespace toco::testing
