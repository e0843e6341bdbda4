#pragma once

#include <filesystem>

#include "vm/store/store.h"

namespace toco::upkeep {

/// Checks every record against its hash, that the program is one, and that all is there which the branches,
/// the versions and the editor's steps name.
/// @throws store::Damaged
store::Transaction::Totals verify(const store::Transaction& view);

/// The same for a file, and each of its pages.
/// @throws store::BrokenFile, or Error if it is missing or newer.
store::Transaction::Totals verify(const std::filesystem::path& project);

}  // namespace toco::upkeep
