// The modules of libraries that the search offers before they are used.
#pragma once

#include <map>
#include <set>
#include <string>

#include "compiler/graph/project.h"

namespace toco::editor {

struct LibraryUses {
  Project project;  ///< Its main module uses each of them, by the name that `lines` gives it.
  std::map<ModuleId, std::string> lines;  ///< By those modules: the `use` that it takes to name them.
};

/// Those that the module `home` does not use yet, under names that are not `taken` and are no standard
/// module's. A library's own libraries are left out, and so are modules that are games, with an `out screen`.
LibraryUses unused_library_modules(const Project& project, ModuleId home,
                                   std::set<std::string, std::less<>> taken);

}  // namespace toco::editor
