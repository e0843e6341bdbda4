// Macros: commands of the editor that are written in Toco. docs/values.md describes them.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "graph-editor/edit/commands.h"

namespace toco::editor {

struct Macro {
  std::string title;           ///< `Swap x and y`, for `swap_x_and_y.toco`.
  std::filesystem::path file;  ///< It is read on each run. Empty for one that comes with Toco.
  std::string source;          ///< Of one that comes with Toco.
};

/// The user's own folder of macros, and then the one beside a program or project.
std::vector<std::filesystem::path> macro_folders(const std::filesystem::path& file);

/// Those that come with Toco and those in the folders, by title. A later one takes the place of its namesake.
std::vector<Macro> find_macros(const std::vector<std::filesystem::path>& folders);

/// What the macro makes of the formulas of these cards, as one change. It has no commands if all stay as they
/// are.
/// @throws Error, naming the macro, if that cannot be read, fails, takes longer than `patience`, or gives
/// what the canvas cannot take.
Change run_macro(const Macro& macro, const Project& project, CanvasRef canvas,
                 const std::vector<StableId>& cards,
                 std::chrono::milliseconds patience = std::chrono::seconds(10));

}  // namespace toco::editor
