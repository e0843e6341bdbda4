// The options of a network game. docs/network.md describes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "player/options.h"
#include "runtime/network/address.h"

namespace toco::player {

struct NetworkOptions {
  std::optional<network::Address> host;
  std::optional<network::Address> join;
  std::int32_t players = 2;
  std::optional<std::int32_t> start_with;
  bool spectate = false;
  std::optional<std::int32_t> input_delay;
  std::optional<std::int32_t> prediction;
  std::int32_t patience = 400;  ///< In milliseconds.
  std::int32_t speed = 1;
  std::string secret;
  /// Stands for what the program computes. The command sets it if the run `is_on`.
  std::string program_hash;

  [[nodiscard]] bool is_on() const { return host || join; }
};

/// Their rows.
Options network_options(NetworkOptions& options);

struct RunOptions;

/// @throws UsageError if they do not go together, or with the run's other options.
void check_network_options(const RunOptions& run);

}  // namespace toco::player
