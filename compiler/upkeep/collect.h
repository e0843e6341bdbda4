// Finding and removing what nothing in a project leads to.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compiler/versions/ledger.h"

namespace toco::upkeep {

/// What neither the program, a branch nor a step to undo or redo needs.
struct Garbage {
  std::map<std::string, int> definitions;  ///< By kind and name, such as `fn jump`: how many forms of it.
  std::vector<std::string> unused_assets;  ///< Paths that no program names.
  std::vector<std::string> old_assets;     ///< The files' names of copies that no path has any more.
  std::vector<versions::Version> versions;
  std::size_t programs = 0;
  std::size_t steps = 0;
  std::size_t records = 0;  ///< That hold all this.
  std::uint64_t bytes = 0;  ///< Of those, uncompressed.
};

/// Whether the editor's steps to undo and redo count as garbage.
enum class Steps : std::uint8_t { Keep, Drop };

/// Changes nothing.
/// @throws Error as `Store` does.
Garbage find_garbage(const std::filesystem::path& project, Steps steps);

/// Replaces the file with one that lacks the garbage and has no free pages, and gives what it lacks. Other
/// programs may have the project open.
/// @throws Error, and then the file is as it was.
Garbage remove_garbage(const std::filesystem::path& project, Steps steps);

}  // namespace toco::upkeep
