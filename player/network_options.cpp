#include "player/network_options.h"

#include <fmt/core.h>

#include <utility>

#include "player/run_options.h"
#include "runtime/rollback/messages.h"

namespace toco::player {
namespace {

constexpr std::int32_t most_patience = 600'000;
constexpr std::int32_t most_speed = 100;

Option address_option(const std::string& name, std::string value, std::optional<network::Address>& target,
                      std::string help) {
  const auto read = [name, &target](const std::string& word) {
    try {
      target = network::parse_address(word);
    } catch (const Error& error) {
      throw UsageError(fmt::format("{}: {}", name, error.what()));
    }
  };
  return {name, std::move(value), std::move(help), read};
}

void refuse_if(bool wrong, const std::string& message) {
  if (wrong) throw UsageError(message);
}

}  // namespace

Options network_options(NetworkOptions& options) {
  const auto of_host = [](Option option) { return needing("--host", std::move(option)); };
  return {
      address_option("--host", "[ADDRESS:]PORT", options.host,
                     "Host a network game; with no address, for this computer alone"),
      address_option("--join", "HOST:PORT", options.join, "Join a network game"),
      of_host(count_option("--players", options.players, 2, rollback::most_seats,
                           "The seats of the hosted game (default: 2)")),
      of_host(count_option("--start-with", options.start_with, 0, rollback::most_seats,
                           "Start once N players are there; others may join later (default: all)")),
      flag("--spectate", options.spectate, "Host or join without a player of your own"),
      count_option("--input-delay", options.input_delay, 0, rollback::most_delay,
                   "Hold your inputs back by N ticks, for fewer corrections (default: 2)"),
      needing("--join", text_option("--secret", "TEXT", options.secret, "Come back to the seat that has it")),
      of_host(count_option("--patience", options.patience, 0, most_patience,
                           "Wait N milliseconds for a late input, and then go on without (default: 400)")),
      of_host(count_option("--prediction", options.prediction, 1, rollback::largest_window,
                           "Let each machine predict at most N ticks (default: those of a second)")),
      of_host(count_option("--speed", options.speed, 1, most_speed,
                           "Play N times as fast as real time, as for a test (default: 1)")),
  };
}

void check_network_options(const RunOptions& run) {
  const NetworkOptions& options = run.network;
  if (!options.is_on()) {
    return refuse_if(
        options.spectate || options.input_delay,
        fmt::format("{} needs --host or --join", options.spectate ? "--spectate" : "--input-delay"));
  }
  refuse_if(options.host && options.join, "--host does not go with --join");
  refuse_if(options.join && options.join->port == 0,
            "--join needs the port that the host has printed, not 0");
  refuse_if(options.start_with > options.players,
            fmt::format("--start-with is more than the game's {} seats; see --players", options.players));
  refuse_if(options.spectate && !options.secret.empty(), "--secret is for a player, and not with --spectate");
  refuse_if(options.join && run.load, "--load does not go with --join, since the host gives the state");
  refuse_if(run.gpu_forced,
            "a network game runs on the CPU, since a GPU may compute other floats on each "
            "machine; add --backend cpu");
  refuse_if(run.history == true, "--history on does not go with a network game, which cannot be rewound");
  refuse_if(run.sync_test.has_value(), "--sync-test is for one machine, and does not go with a network game");
}

}  // namespace toco::player
