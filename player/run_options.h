// The options that need no compiler. docs/command-line.md describes them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "player/network_options.h"
#include "player/options.h"
#include "runtime/assets/streamer.h"
#include "runtime/files/access.h"
#include "vm/headless.h"
#include "vm/machine.h"

namespace toco::player {

/// Those of `toco run`, `toco replay` and a built game.
struct RunOptions {
  std::filesystem::path file;  ///< The program to run, or the recording to replay.
  std::string built_name;      ///< That of a built game, whose `file` may have another.
  bool headless = false;
  std::optional<std::int32_t> ticks;
  std::optional<std::filesystem::path> input;
  std::optional<Print> print;
  bool hash = false;
  std::optional<std::filesystem::path> screenshot;
  std::optional<std::filesystem::path> profile;
  std::optional<std::filesystem::path> save;
  std::optional<std::filesystem::path> load;
  std::optional<std::filesystem::path> record;
  std::optional<bool> history;
  std::optional<std::int32_t> sync_test;  ///< How many ticks it rolls back.
  std::optional<std::int32_t> tick_rate;
  std::optional<std::int32_t> frame_rate;
  std::optional<std::filesystem::path> controls;
  std::optional<std::filesystem::path> wav;
  std::optional<std::filesystem::path> project_folder;
  CarriedFiles carried;  ///< Those of a built game, unless there is a `project_folder`.
  std::optional<std::filesystem::path> save_folder;
  std::vector<std::filesystem::path> allowed;
  std::optional<std::int32_t> at;
  std::optional<std::filesystem::path> program;
  std::size_t asset_budget = Streamer::default_budget;
  bool gpu_forced = false;  ///< As `--backend gpu` asks.
  MachineOptions machine;
  NetworkOptions network;

  /// What the game's window, saves and settings go by.
  [[nodiscard]] std::string name() const { return built_name.empty() ? file.stem().string() : built_name; }
};

/// The rows for every command that runs a program.
Options machine_options(MachineOptions& machine);

/// The rows for both live runs and replays, with those of `machine_options`.
Options play_options(RunOptions& options);

/// The rows for live runs alone.
Options live_options(RunOptions& options);

/// The rows for replays alone.
Options replay_options(RunOptions& options);

}  // namespace toco::player
