#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "runtime/network/link.h"
#include "tests/link/relay.h"

namespace toco::network {

/// A link, and all that it has been told.
struct End {
  explicit End(std::unique_ptr<Link> made) : link(std::move(made)) {}

  void poll() {
    for (LinkEvent& event : link->poll({})) {
      if (event.kind == LinkEvent::Kind::Connected) peers.push_back(event.peer);
      if (event.kind == LinkEvent::Kind::Disconnected) reasons.push_back(event.bytes);
      if (event.kind == LinkEvent::Kind::Message) messages[event.lane].push_back(std::move(event.bytes));
    }
  }
  /// To the latest peer.
  void send(Lane lane, std::string_view bytes) const { link->send(peers.back(), lane, bytes); }
  [[nodiscard]] std::uint16_t port() const { return link->address().port; }

  std::unique_ptr<Link> link;
  std::vector<PeerId> peers;
  std::vector<std::string> reasons;
  std::map<Lane, std::vector<std::string>> messages;
};

/// Runs any number of links on the test's thread.
class LinkFixture : public testing::Test {
 protected:
  /// Says goodbye while both sides poll, since a link's destructor would wait for the other.
  void TearDown() override {
    for (const auto& end : ends_)
      for (const PeerId peer : end->peers)
        if (end->link) end->link->close(peer, "");
    for (int round = 0; round < 5; ++round) step();
    std::vector<std::jthread> leaving;
    for (auto& end : ends_) leaving.emplace_back([&end] { end.reset(); });
  }

  End& host(std::size_t most_peers = 8) { return add(listen({}, most_peers)); }
  End& caller(std::uint16_t port) { return add(connect({.port = port})); }
  /// A client that `server` has accepted, directly or at a relay's `port`.
  End& client(End& server, std::optional<std::uint16_t> port = {}) {
    const std::size_t before = server.peers.size();
    End& end = caller(port.value_or(server.port()));
    until([&] { return !end.peers.empty() && server.peers.size() > before; });
    return end;
  }
  test::Relay& relay(const End& server, const test::Line& line = {}) {
    return *relays_.emplace_back(std::make_unique<test::Relay>(server.port(), line));
  }

  void step() {
    for (const auto& end : ends_)
      if (end->link && end.get() != stalled) end->poll();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  /// Polls until `done`. The limit only ends a test that has failed.
  void until(const std::function<bool()>& done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(90);
    while (!done()) {
      if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("it never happened");
      step();
    }
  }
  void pass(std::chrono::milliseconds time) {
    const auto end = std::chrono::steady_clock::now() + time;
    until([&] { return std::chrono::steady_clock::now() > end; });
  }

  std::string random_bytes(std::size_t size) {
    std::string bytes(size, 0);
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
  }

  std::mt19937 random{1};
  /// This one is not polled.
  const End* stalled = nullptr;

 private:
  End& add(std::unique_ptr<Link> link) { return *ends_.emplace_back(std::make_unique<End>(std::move(link))); }

  std::vector<std::unique_ptr<test::Relay>> relays_;
  std::vector<std::unique_ptr<End>> ends_;
};

}  // namespace toco::network
