// Reading a library from its source: a folder, a program, a project or a git repository.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "compiler/libraries/library.h"

namespace toco::libraries {

/// A source as the user gives it, from `base`, as the pin of a program in `folder` holds it.
std::string pinned_source(const std::string& given, const std::filesystem::path& base,
                          const std::filesystem::path& folder);

/// The name that a source suggests. It may be none that `is_name` takes.
std::string name_for(const std::string& source, const std::filesystem::path& folder);

/// The library as its source has it now, for the program `file`. `origin.commit` is that of an earlier fetch,
/// if any. `warnings` gets a sentence for each thing that was left out, or cannot be read.
/// @throws Error if there is no such source, or it has no module, is too large, or reaches outside itself.
Library fetch(const std::string& name, Origin origin, const std::filesystem::path& file,
              std::vector<std::string>& warnings, const std::stop_token& stop);

}  // namespace toco::libraries
