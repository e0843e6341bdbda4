// What the commands for versions share.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/versions/repository.h"

namespace toco::cli {

/// A project itself, or the one beside a text.
std::filesystem::path project_of(const std::filesystem::path& file);

/// The versions of a project, or of a text. With `fresh_assets`, the files of the assets that the program
/// names are imported where the project's copies are behind.
/// @throws Error if there is no such file.
versions::Repository open_repository(const std::filesystem::path& file, bool fresh_assets);

/// Prints the differences under the definitions that they are in, and then the moves or their count.
void print_differences(const std::vector<versions::Difference>& differences, bool moves,
                       std::string_view indent = "");

/// Prints both sides of each, with numbers.
void print_conflicts(const std::vector<versions::Conflict>& conflicts);

/// Gives the exit status, which is 1 if there are conflicts.
int print_report(const versions::Repository::Report& report, const std::filesystem::path& file);

}  // namespace toco::cli
