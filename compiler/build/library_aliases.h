#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compiler/graph/project.h"
#include "vm/type.h"

namespace toco::build {

/// Finds the names that `type` items give to records and enums, with their modules. A compiled
/// program no longer knows them.
class Aliases {
 public:
  /// The project has no errors, and outlives it.
  explicit Aliases(const Project& project) : project_(project) {}

  /// Those of the project's own modules, the main one first, and then those of the prelude. If there are
  /// none, the first of a standard module. Each is as the main module writes it, such as `draw.Color`.
  std::vector<std::string> of(const Type& type);

 private:
  void add_from(const Module& module, const Type& type, std::vector<std::string>& names);
  bool spells(const Module& module, graph::NodeIndex index, const Type& type);
  bool name_spells(const Module& module, const graph::Node& name, const Type& type);

  const Project& project_;
  /// Aliases can describe a type whose spelling is exponentially long.
  std::map<std::pair<const graph::Node*, const Type*>, bool> known_;
};

}  // namespace toco::build
