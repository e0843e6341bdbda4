// The source that `toco build --with-source` puts into a game, and the ways to get it out.
#pragma once

#include <filesystem>
#include <string>

#include "compiler/graph/project.h"
#include "vm/asset.h"

namespace toco::build {

/// The program, and the files that these assets of it were made from.
/// @throws Error if one cannot be read.
std::string source_bytes(const Project& project, const Assets& assets);

/// Whether the file starts as a built game does. The functions below say so if it is another executable.
bool is_executable(const std::filesystem::path& file);

/// As `load_project`, for a built game. Its assets are the game's own.
/// @throws Error if the game has no source, or is damaged.
Project load_game(const std::filesystem::path& game, Diagnostics& diagnostics);

struct Extracted {
  std::filesystem::path project;
  bool is_new = false;  ///< Otherwise it was extracted from the same game before, and may have been edited.
};

/// Writes a game's project, the sources of its assets and its data into a new folder beside it:
/// `GAME-source`, or the next such name that is free. Nothing is overwritten.
/// @throws Error if the game has no source or is damaged, or the folder cannot be written. It is then gone.
Extracted extract_source(const std::filesystem::path& game);

}  // namespace toco::build
