#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "compiler/graph/report.h"
#include "compiler/graph/walk.h"
#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "compiler/text/print.h"

namespace toco::testing {

/// The graph of a text that must have no syntax error.
inline graph::Graph parsed(std::string_view text) {
  Diagnostics diagnostics;
  graph::Graph graph = syntax::parse(text, ModuleId{}, diagnostics);
  EXPECT_FALSE(is_incomplete(diagnostics)) << diagnostics[0].message << "\n" << text.substr(0, 2000);
  return graph;
}

inline std::string formatted(std::string_view text) { return syntax::print_verified(parsed(text)); }

/// The first node of that kind and name.
inline graph::NodeIndex find(const graph::Graph& graph, graph::NodeKind kind, std::string_view name = "") {
  for (const graph::NodeIndex index : graph::preorder(graph)) {
    if (graph[index].kind == kind && graph[index].name == name) return index;
  }
  ADD_FAILURE() << "no node " << name;
  return graph::Graph::root;
}

/// Each as `line:column code`.
inline std::vector<std::string> places(const Diagnostics& diagnostics) {
  std::vector<std::string> result;
  for (const Diagnostic& each : diagnostics) {
    const auto [line, column] = each.place.location;
    result.push_back(std::to_string(line) + ":" + std::to_string(column) + " " +
                     std::string(name_of(each.code)));
  }
  return result;
}

inline std::string repeated(std::string_view text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

}  // namespace toco::testing
