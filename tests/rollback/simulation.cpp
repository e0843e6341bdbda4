#include "tests/rollback/simulation.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "compiler/compile.h"
#include "compiler/graph/project_file.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "vm/format.h"

namespace toco::rollback {

using network::Lane;
using network::LinkEvent;
using network::PeerId;
using Kind = LinkEvent::Kind;

Build build_of(const std::string& source) {
  Diagnostics diagnostics;
  const Project project = load_source(source, diagnostics, "main.toco");
  auto program = compile(project, {.backend = Backend::Cpu}, diagnostics);
  if (program == nullptr) throw Error(render(project, diagnostics));
  return {std::move(program), program_value(project)};
}

const Build& tally() {
  static const Build build = build_of(R"(
use std.input
use std.network

in weather: i32
in lamp: i32

state presses = [0, 0, 0, 0, 0, 0, 0, 0]
next presses = map(presses, (n, player) => n + i32(input.pressed(input.Key.space, player)))

state mix = 0
next mix = fold(range(8), mix + weather, (sum, player) =>
  sum * 31 + len(input.held_keys(player)) + i32(input.mouse(player).x) + i32(input.wheel(player).y))

state comings = 0
next comings = comings + count(range(8), player => network.joined(player))
state goings = 0
next goings = goings + count(range(8), player => network.left(player))

state rocks = map(range(4), i => {at: vec2(f32(i), 0)})
next rocks = map(rocks, rock => {at: rock.at + vec2(0, 1)})

local state lit = 0
next lit = lit + lamp
local state me = 0
next me = network.own_player()

out all = {presses, mix, comings, goings, rocks, lit, me}
)");
  return build;
}

std::string shown(const Machine& machine, std::string_view state) {
  const StateSlot& slot = *std::ranges::find(machine.info().states, state, &StateSlot::name);
  std::string json;
  append_json(json, *slot.type, machine.read(slot));
  return json;
}

std::string presses(int first, int end, int period) {
  std::string script;
  for (int tick = first; tick < end; tick += period) {
    script += fmt::format("{{\"tick\": {}, \"input.keys\": [[\"space\"]]}}\n", tick);
    script += fmt::format("{{\"tick\": {}, \"input.keys\": [[]]}}\n", tick + 3);
  }
  return script;
}

/// The host's is number 0, and a guest's has the number of its connection.
class Network::End final : public network::Link {
 public:
  End(Network& net, std::size_t number) : net_(&net), number_(number) {}

  void send(PeerId peer, Lane lane, std::string_view bytes) override {
    if (bytes.size() > network::largest_message(lane)) throw Error("the message is too large for its lane");
    if (!net_->queues_[static_cast<std::size_t>(peer)].open) return;
    if (lane == Lane::Inputs) net_->input_bytes_ += bytes.size();
    net_->post(other(peer), {Kind::Message, peer, lane, std::string(bytes)});
  }
  std::vector<LinkEvent> poll(Duration /*patience*/) override {
    std::vector<LinkEvent> due;
    auto& events = net_->queues_[number_].events;
    while (!events.empty() && events.begin()->first <= net_->now)
      due.push_back(std::move(events.extract(events.begin()).mapped()));
    return due;
  }
  void flush() override {}
  void close(PeerId peer, std::string_view reason) override {
    if (std::exchange(net_->queues_[static_cast<std::size_t>(peer)].open, false))
      net_->post(other(peer), {Kind::Disconnected, peer, Lane::Control, std::string(reason)});
  }
  [[nodiscard]] Duration round_trip(PeerId /*peer*/) const override { return 2 * net_->delay; }
  [[nodiscard]] std::size_t backlog(PeerId /*peer*/, Lane /*lane*/) const override { return 0; }
  [[nodiscard]] network::Address address() const override { return {}; }

 private:
  [[nodiscard]] std::size_t other(PeerId peer) const {
    return number_ == 0 ? static_cast<std::size_t>(peer) : 0;
  }

  Network* net_;
  std::size_t number_;
};

std::unique_ptr<network::Link> Network::link() {
  if (down) throw Error("no machine has that name");
  const std::size_t number = queues_.size();
  queues_.emplace_back();
  for (const std::size_t to : {std::size_t{0}, number}) {
    if (number != 0) post(to, {Kind::Connected, newest()});
  }
  return std::make_unique<End>(*this, number);
}

void Network::cut(PeerId guest) {
  queues_[static_cast<std::size_t>(guest)].open = false;
  for (const std::size_t to : {std::size_t{0}, static_cast<std::size_t>(guest)})
    queues_[to].events.emplace(now + 2s,
                               LinkEvent{Kind::Disconnected, guest, Lane::Control, "it does not answer"});
}

void Network::post(std::size_t to, LinkEvent event) {
  auto& events = queues_[to].events;
  if (event.lane != Lane::Inputs) {
    events.emplace(now + delay, std::move(event));
    return;
  }
  const auto chance = [this](double of) { return static_cast<double>(random() % 1000) < of * 1000; };
  for (int copies = chance(loss) ? 0 : chance(loss / 2) ? 2 : 1; copies > 0; --copies)
    events.emplace(now + delay - jitter + Time(random() % (2 * jitter.count() + 1)), event);
}

Node::Node(const Build& build)
    : machine(build.program, {.threads = 1}),
      session(machine, build.source, false, {}),
      predictor(build.program, {.threads = 1}) {}

PeerOptions Simulation::peer_options(const NodeOptions& options) {
  return {.identity = options.identity,
          .plays = options.plays,
          .delay = options.delay,
          .end = options.end,
          .evidence = sandbox.folder / "desync",
          .now = [this, rate = options.clock_rate] {
            return std::chrono::duration_cast<Time>(network.now * rate);
          }};
}

Node& Simulation::host(const HostOptions& hosting, const NodeOptions& options) {
  Node& node = nodes_.emplace_back(build_);
  node.peer = std::make_unique<Host>(node.session, network.link(), peer_options(options), hosting);
  return equip(node, options);
}

Node& Simulation::join(const NodeOptions& options) {
  Node& node = nodes_.emplace_back(build_);
  const auto connect = [this, &node] {
    std::unique_ptr<network::Link> link = network.link();
    node.line = network.newest();
    return link;
  };
  node.peer = std::make_unique<Guest>(node.session, connect, peer_options(options), options.secret);
  return equip(node, options);
}

Node& Simulation::equip(Node& node, const NodeOptions& options) {
  node.peer->script = {options.script, "script", node.machine};
  node.peer->hooks.tell = [&node](const std::string& sentence, News /*news*/) {
    node.told += sentence + "\n";
  };
  node.peer->hooks.after_tick = [&node] {
    node.hashes[node.machine.tick() - 1] = StateHasher(node.machine).hash();
  };
  node.peer->attach(node.predictor);
  return node;
}

void Simulation::step() {
  network.now += 8ms;
  for (Node& node : nodes_) {
    if (node.frozen) continue;
    if (node.peer->ended()) node.peer->leave();
    node.peer->exchange({});
    node.peer->advance();
    node.peer->predict([](const std::function<void()>& run, bool /*last*/) { run(); });
  }
}

void Simulation::run(Time time) {
  for (const Time end = network.now + time; network.now < end;) step();
}

bool Simulation::run_until(const std::function<bool()>& holds) {
  for (const Time end = network.now + 2min; !holds(); step()) {
    if (network.now > end) return false;
  }
  return true;
}

void expect_agreement(const Node& host, const Node& guest) {
  EXPECT_FALSE(guest.peer->failed()) << guest.peer->ending();
  ASSERT_FALSE(guest.hashes.empty()) << guest.told;
  for (const auto& [tick, hash] : guest.hashes)
    ASSERT_EQ(hash, host.hashes.at(tick)) << "after tick " << tick;
}

}  // namespace toco::rollback
