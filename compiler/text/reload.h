// Loading a stored program for the editor, which needs its value too. It is a part of load.cpp.
#pragma once

#include "compiler/graph/project_file.h"

namespace toco {

struct Reloaded {
  Project project;
  store::Value value;  ///< Its `program_value`.
};

/// `load_edited`, for a `program_value` and its `modules_of`. Whatever comes back from its text unchanged
/// keeps the value that it has, which is not made again.
Reloaded reload_program(std::vector<StoredModule> modules, const store::Value& program,
                        Diagnostics& diagnostics, const std::filesystem::path& file);

}  // namespace toco
