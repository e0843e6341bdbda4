// Libraries as a part of versions. Each is among the assets, under the path of its lock file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/libraries/library.h"
#include "compiler/versions/ledger.h"

namespace toco::versions {

libraries::Libraries libraries_in(const store::Transaction& view, const Hashes& assets);

/// Whether the path is that of the lock file of one of the libraries among `assets`, or lies in its folder.
bool is_of_library(const Hashes& assets, const std::string& path);

/// Makes the libraries among `assets` those that lie beside a text.
void take_libraries(store::Transaction& change, Hashes& assets, const std::filesystem::path& text);

/// Brings the libraries beside a text from those of one state to those of another. `notes` says where edits
/// that no version has were kept.
void write_libraries(store::Store& store, const std::filesystem::path& text, const Hashes& before,
                     const Hashes& after, std::vector<std::string>& notes);

/// `program_of` for a content that was made from `sides`. A library's module that none of them has edited
/// becomes what the content's own pin says, or goes if that has no such module.
store::Value pinned_program(const store::Transaction& view, Content content,
                            const std::vector<const Content*>& sides, const std::filesystem::path& file);

}  // namespace toco::versions
