#include "player/run_options.h"

#include <fmt/core.h>

#include "player/console.h"
#include "vm/tick_rate.h"

namespace toco::player {
namespace {

Option sync_test_option(std::optional<std::int32_t>& depth) {
  Option option = count_option("--sync-test", depth, 1, 240,
                               "After each tick, roll back N ticks (default: 8), run them again and compare");
  option.value = "[N]";
  option.read = [read = option.read](const std::string& word) { read(word.empty() ? "8" : word); };
  return option;
}

}  // namespace

Options machine_options(MachineOptions& machine) {
  machine.warn = print_warning;
  return {
      count_option("--threads", machine.threads, 1, max_threads,
                   "Share large arrays among N threads (default: one a processor)"),
      size_option(
          "--memory-limit", machine.memory_limit,
          fmt::format("The most that arrays and texts may take (default: {}G)", default_memory_limit >> 30)),
  };
}

Options play_options(RunOptions& options) {
  const Options own{
      flag("--headless", options.headless, "Run at full speed with no window, and print JSON lines"),
      choice_option<Print>("--print", options.print,
                           {{"all", Print::All}, {"last", Print::Last}, {"none", Print::None}},
                           "Which ticks get a line (default: all, but none in a window)"),
      flag("--hash", options.hash, R"(Add a "#hash" of the state to each line)"),
      path_option("--screenshot", "F.png", options.screenshot, "Save the last tick's picture"),
      path_option("--wav", "F.wav", options.wav, "Save the sound of the ticks"),
      path_option("--save", "F", options.save, "Save a snapshot of the state after the last tick"),
      size_option("--asset-budget", options.asset_budget,
                  fmt::format("The memory for assets that are not in use (default: {}M)",
                              Streamer::default_budget >> 20)),
  };
  return own + machine_options(options.machine);
}

Options live_options(RunOptions& options) {
  const Options own{
      count_option("--ticks", options.ticks, 0, max_ticks,
                   "Stop after N ticks (headless default: to the last input line, or 1)"),
      path_option("--input", "F.jsonl", options.input,
                  R"(Inputs, as lines like {"tick": 3, "jump": true}; - is standard input)"),
      path_option("--load", "F", options.load, "Go on from a snapshot"),
      path_option("--record", "F", options.record, "Write a recording of the run, as it goes"),
      count_option(
          "--tick-rate", options.tick_rate, 1, max_tick_rate,
          fmt::format("Run N ticks a second (default: as the program states, or {})", default_tick_rate)),
      count_option(
          "--frame-rate", options.frame_rate, 1, max_tick_rate,
          "Draw N frames a second, if the program blends between its ticks (default: the display's)"),
      path_option("--controls", "FOLDER", options.controls,
                  "Keep the players' bindings there (default: with the user's settings; headless, nowhere)"),
      path_option("--save-folder", "FOLDER", options.save_folder,
                  "Keep the program's saved files there (default: with the user's data)"),
      path_option("--project-folder", "FOLDER", options.project_folder,
                  "Read the program's data files from there (default: the folder that it is in)"),
      path_option("--allow", "PATH", options.allowed,
                  "Let the program read and write this folder or file too; may be given again"),
      choice_option<bool>("--history", options.history, {{"on", true}, {"off", false}},
                          fmt::format("Keep the past, for rewinding (default: {})",
                                      options.history == false ? "off" : "on, but off when headless")),
      sync_test_option(options.sync_test),
  };
  return own + network_options(options.network);
}

Options replay_options(RunOptions& options) {
  return {
      count_option("--at", options.at, 0, max_ticks - 1, "Print this tick alone; in a window, pause on it")};
}

}  // namespace toco::player
