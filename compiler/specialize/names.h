// The checks that need no types, and so cover functions that are never called.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/project.h"

namespace toco::specialize {

/// What the specializer needs to know about one module's graph.
struct ModuleNames {
  std::map<std::string, graph::NodeIndex, std::less<>>
      values;  ///< The functions and lets that others can name.
  std::map<std::string, graph::NodeIndex, std::less<>> types;
  std::vector<std::uint32_t> positions;                  ///< By node: its place among its owner's members.
  std::map<graph::NodeIndex, graph::NodeIndex> next_of;  ///< The `Next` of each state that has one.
  std::set<graph::NodeIndex> bypassed;
  std::set<graph::NodeIndex> faulty;  ///< Nodes with an error that has been reported.
  /// For each recursive function: where it, or a function that it names, names it.
  std::map<graph::NodeIndex, graph::Location> recursive;
};

/// The kind of a built-in type's name: a `TypeKind` up to `Text`.
std::optional<int> builtin_type(std::string_view name);

/// Reports unknown names and types, holes, misplaced definitions, and those of the main file that are unused.
std::vector<ModuleNames> check_names(const Project& project, Diagnostics& diagnostics);

}  // namespace toco::specialize
