// Makes one executable of a project. docs/shipping.md describes it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

#include "compiler/build/data_files.h"
#include "compiler/build/image.h"

namespace toco::build {

/// The most that a game's assets, data and source may take, once they are compressed.
constexpr std::size_t max_pack_bytes = std::size_t{960} << 20;

struct GameOptions {
  std::filesystem::path output;
  bool with_source = false;
  /// Files and folders to carry, beside those that the program's texts name.
  std::vector<std::filesystem::path> data;
  Backend backend = Backend::Auto;
  Progress progress;
};

struct BuiltGame {
  std::size_t bytes = 0;
  std::size_t assets = 0;
  DataFiles data;
};

/// The file of that name beside a program, without its extension.
std::filesystem::path default_output(const std::filesystem::path& program);

/// Adds the project's errors and warnings to `diagnostics`, which holds those of loading it, and gives none
/// if there are errors. Any thread may call it, any number of times.
/// @throws Error for a faulty asset, output or link, or what `progress` does. An earlier output is then
/// whole.
std::optional<BuiltGame> build_game(const Project& project, const GameOptions& options,
                                    Diagnostics& diagnostics);

}  // namespace toco::build
