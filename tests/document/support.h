#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>

#include "graph-editor/model/revision.h"

namespace toco::editor {

/// False only if it has not come true after a time that means never.
inline bool eventually(const std::function<bool()>& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

/// The first node with that name or spelling.
inline NodeRef node_named(const Revision& revision, std::string_view name, ModuleId module = Project::main) {
  for (const graph::Node& node : revision.project[module].graph.nodes) {
    if (node.name == name || node.text == name) return {module, node.id};
  }
  throw std::runtime_error("no node " + std::string(name));
}

/// A module's text view, without its closing section.
inline std::string code_of(const Revision& revision, ModuleId module = Project::main) {
  const std::string& source = revision.project[module].source;
  return source.substr(0, source.find("\n#@"));
}

}  // namespace toco::editor
