// Comparing and merging whole files, as git has them: texts or projects, under any names.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "compiler/versions/conflicts.h"

namespace toco::versions {

/// What a project is being worked on as, or a text without the modules that it uses. An empty file has no
/// modules. Messages call it `shown`.
/// @throws Unreadable, or Error
Content content_of_file(const std::filesystem::path& file, const std::filesystem::path& shown);

/// Merges three texts or three projects, and writes the result over `ours`. Gives the conflicts that it then
/// has.
///
/// A project also gets their versions. A branch of theirs that has gone another way than ours of that name
/// becomes `NAME-theirs`.
/// @throws Unreadable, or Error; `ours` is then as it was.
std::vector<Conflict> merge_files(const std::filesystem::path& base, const std::filesystem::path& ours,
                                  const std::filesystem::path& theirs);

/// `resolve_chosen` for a text that has no project.
std::string resolve_in_text(const std::filesystem::path& file,
                            const std::function<bool(const Conflict&)>& chosen, Side side);

}  // namespace toco::versions
