#pragma once

#include <filesystem>
#include <vector>

#include "graph-editor/inspect/value.h"

namespace toco::editor::inspect {

/// What the user has pinned in a project. It is no part of the program, so it is kept in the user's state
/// folder.
struct Pins {
  std::vector<Probe> watches;
  std::vector<Probe> breakpoints;
  bool break_on_nan = false;
  friend bool operator==(const Pins&, const Pins&) = default;
};

/// What is missing or damaged is left out.
Pins load_pins(const std::filesystem::path& project);
/// @throws Error if they cannot be written.
void save_pins(const std::filesystem::path& project, const Pins& pins);

}  // namespace toco::editor::inspect
