// A program and the copies of its modules in a `.tocodb` file.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compiler/graph/project.h"
#include "vm/store/value.h"

namespace toco {

/// The root that holds a project's `program_value`.
inline constexpr std::string_view main_branch = "branch/main";

/// A `Module` as a project file holds it: without text, and so without locations.
struct StoredModule {
  std::string name;
  std::string key;
  bool standard = false;
  graph::Graph graph;
  std::map<graph::StableId, std::string> uses;  ///< The key of the module that each `Use` node refers to.
};

/// The program as projects and recordings hold it. The prelude is left out.
store::Value program_value(const Project& project);

/// The modules of a `program_value`, the main one first.
/// @throws store::Damaged
std::vector<StoredModule> modules_of(const store::Value& program);

/// Whether the path has a project's extension, or the file a project's first bytes.
bool is_project_file(const std::filesystem::path& file);

/// Makes this the file's program, in one transaction. Creates the file if need be. The prelude is left out.
/// @throws Error, and then the file is as it was.
void write_project(const std::filesystem::path& file, const Project& project);

/// The file's modules, the main one first.
/// @throws Error if it is missing, foreign, newer or damaged.
std::vector<StoredModule> read_project(const std::filesystem::path& file);

}  // namespace toco
