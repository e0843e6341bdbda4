#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "graph-editor/inspect/value.h"

namespace toco::editor::inspect {

/// What the user has pinned in a project. It is no part of the program, so it is kept in the user's state
/// folder.
struct Pins {
  std::vector<Probe> watches;
  std::vector<Probe> breakpoints;
  bool break_on_nan = false;
  std::map<ModuleId, std::string>
      module_keys;  ///< What their modules' numbers stood for; see `follow_modules`.
  friend bool operator==(const Pins&, const Pins&) = default;
};

/// Numbers the pins' modules as `project` does, since a change of `use` renumbers them. A module with no
/// known key is taken to have its number in `project`. One that is gone gets a number that no module has,
/// until it is back.
void follow_modules(Pins& pins, const Project& project);

/// What is missing or damaged is left out.
Pins load_pins(const std::filesystem::path& project);
/// @throws Error if they cannot be written.
void save_pins(const std::filesystem::path& project, const Pins& pins);

}  // namespace toco::editor::inspect
