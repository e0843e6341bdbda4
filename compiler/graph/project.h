#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/graph/diagnostic.h"
#include "compiler/graph/graph.h"

namespace toco {

class Shelf;

struct Module {
  std::string name;  ///< The prefix of its ports: `input` for `std.input`, `enemies` for `lib/enemies.toco`.
  std::string key;   ///< Unique, and the same wherever the project lies: `std.input`, `lib/enemies.toco`.
  std::string path;  ///< As diagnostics show it.
  std::string source;  ///< The UTF-8 text that the graph's locations refer to.
  graph::Graph graph;
  /// What each `Use` node refers to. One that is missing or closes a cycle has no entry, and a diagnostic.
  std::map<graph::NodeIndex, ModuleId> uses;
  bool standard = false;  ///< The prelude, or one of `std.*`.
};

/// A program with all the modules that it uses.
struct Project {
  static constexpr ModuleId prelude{0};
  static constexpr ModuleId main{1};

  std::vector<Module> modules;
  /// Where its assets are. If it is null, they are those of the main module's path; see `shelf_of`.
  std::shared_ptr<const Shelf> shelf;

  const Module& operator[](ModuleId id) const { return modules[static_cast<std::size_t>(id)]; }
};

}  // namespace toco
