#pragma once

#include <string>
#include <vector>

#include "graph-editor/document/journal.h"

namespace toco::editor::document {

/// A path in the user's state folder that is this file's alone. Empty if the user has no home.
std::filesystem::path stand_in_for(const std::filesystem::path& project);

/// Opens the project of a text file: `NAME.tocodb` beside it. If that cannot be used, it is left as it is,
/// and one in the user's state folder stands in until its place is free. `news` then gets a sentence.
/// @throws Error if that fails too.
Journal open_project_of(const std::filesystem::path& text, const std::function<store::Value()>& first,
                        std::vector<std::string>& news);

}  // namespace toco::editor::document
