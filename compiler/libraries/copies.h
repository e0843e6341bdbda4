// Where a program keeps its libraries: in `libraries/` beside a text, or in the project.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/libraries/library.h"

namespace toco::libraries {

/// The files under a folder that `wanted` is true of, by their paths from it. Whatever is hidden is passed
/// over, and no link is followed. `left_out` gets the paths of links, and those that a library cannot have.
/// @throws Error if they cannot be read, or are more than a library may have.
Files read_folder(const std::filesystem::path& folder, const std::function<bool(const std::string&)>& wanted,
                  std::vector<std::string>& left_out);

/// Writes them under a folder, which is created if need be.
void write_folder(const std::filesystem::path& folder, const Files& files);

/// Whether `libraries/` in that folder has a lock file of Toco's for the name, damaged or not.
bool has_lock(const std::filesystem::path& folder, const std::string& name);

/// The libraries of a text or a project.
/// @throws Error
Libraries libraries_of(const std::filesystem::path& file);

/// The modules of all those, as `Library::modules` gives them. It is quick, even if they have large assets,
/// and leaves out what cannot be read. Do not call it within a transaction.
std::vector<StoredModule> library_modules(const std::filesystem::path& file);

/// Writes the files to a new folder, `libraries/NAME.edited`, or `NAME.edited-2` and so on. Gives a sentence
/// that says so.
std::string keep_aside(const std::filesystem::path& folder, const std::string& name, const Files& files);

/// Makes `libraries/NAME` in that folder hold `library`, or removes it if that is null. The lock file is
/// written last. Files that differ from the old pin are first kept aside, unless `edits_are_safe`; the result
/// is then the sentence.
/// @throws Error, also if that would write through a link.
std::optional<std::string> write_copy(const std::filesystem::path& folder, const std::string& name,
                                      const Library* library, bool edits_are_safe);

}  // namespace toco::libraries
