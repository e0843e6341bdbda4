// Whole network games in one process, on a seeded network and a clock that the test moves.
#pragma once

#include <chrono>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "runtime/rollback/guest.h"
#include "runtime/rollback/host.h"
#include "tests/runtime/process.h"

namespace toco::rollback {

using namespace std::chrono_literals;

/// The program in `source`, as machine code.
Build build_of(const std::string& source);

/// It counts each player's presses of Space in `presses`, and stirs all their inputs into `mix`.
const Build& tally();

/// A slot's value as JSON.
std::string shown(const Machine& machine, std::string_view state);

/// A script that presses Space for three ticks, at every `period` from `first` to before `end`.
std::string presses(int first, int end, int period);

/// Links whose messages take time. Those of the lane for inputs may be lost, repeated and overtaken.
class Network {
 public:
  class End;

  Time now = 1s;
  Time delay = 150ms;
  Time jitter = 30ms;
  double loss = 0.1;
  bool down = false;  ///< No link can be made.
  std::mt19937_64 random{1};

  /// The first is the host's, and each later one connects to it.
  std::unique_ptr<network::Link> link();
  /// Ends a guest's connection, with no word from either side.
  void cut(network::PeerId guest);
  /// The connection that the last `link` made.
  [[nodiscard]] network::PeerId newest() const { return static_cast<network::PeerId>(queues_.size() - 1); }
  /// The bytes that have been sent on the lane for inputs.
  [[nodiscard]] std::size_t input_bytes() const { return input_bytes_; }

 private:
  struct Queue {
    std::multimap<Time, network::LinkEvent> events;
    bool open = true;
  };
  void post(std::size_t to, network::LinkEvent event);

  std::deque<Queue> queues_;
  std::size_t input_bytes_ = 0;
};

/// One machine of a simulated game.
struct Node {
  explicit Node(const Build& build);

  Machine machine;
  Session session;
  Predictor predictor;
  std::unique_ptr<Peer> peer;
  network::PeerId line{};
  std::map<std::int32_t, std::uint64_t> hashes;  ///< After each confirmed tick.
  std::string told;
  bool frozen = false;  ///< It is not run, as if its process were stopped.
};

struct NodeOptions {
  std::string script;
  bool plays = true;
  std::int32_t delay = 2;
  std::int32_t end = max_ticks;
  std::string secret;
  double clock_rate = 1;
  Identity identity{.release = "1", .name = "tally", .program = "abc"};
};

class Simulation {
 public:
  explicit Simulation(Build build = tally()) : build_(std::move(build)) {}

  Node& host(const HostOptions& hosting = {}, const NodeOptions& options = {});
  Node& join(const NodeOptions& options = {});

  /// Lets that much time pass.
  void run(Time time);
  /// Runs until the condition holds. False if two minutes pass first.
  [[nodiscard]] bool run_until(const std::function<bool()>& holds);

  Sandbox sandbox;
  Network network;

 private:
  PeerOptions peer_options(const NodeOptions& options);
  Node& equip(Node& node, const NodeOptions& options);
  void step();

  Build build_;
  std::deque<Node> nodes_;
};

/// Fails the test unless the guest has confirmed some ticks, and all with the host's hashes.
void expect_agreement(const Node& host, const Node& guest);

}  // namespace toco::rollback
