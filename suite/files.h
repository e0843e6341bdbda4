// Where tests lie. Those of `pong.toco` that are not in its text are in the folder `pong.tests` beside it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace toco::suite {

constexpr std::string_view picture_extension = ".png";

/// A program whose tests are asked for.
struct Target {
  std::filesystem::path program;    ///< It may be missing, if only its folder of tests is there.
  std::optional<std::string> only;  ///< The `file_stem` of the one test that was named.
  friend auto operator<=>(const Target&, const Target&) = default;
};

/// What a path stands for: a program, the programs under a folder (but for hidden ones), a folder of tests,
/// or a file in that.
/// @throws Error if it is missing or cannot be read.
std::vector<Target> find_targets(const std::filesystem::path& path);

std::filesystem::path tests_folder(const std::filesystem::path& program);

/// The files with that extension in the program's folder of tests, in the order of their names.
/// @throws Error if the folder is there but cannot be read.
std::vector<std::filesystem::path> test_files(const std::filesystem::path& program,
                                              std::string_view extension);

/// A test's name as a part of a file's name, with `%XX` for each byte that some system forbids there.
std::string file_stem(std::string_view name);

}  // namespace toco::suite
