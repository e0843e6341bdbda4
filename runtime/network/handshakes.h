#pragma once

#include <cstddef>
#include <vector>

#include "runtime/network/enet.h"
#include "runtime/network/wire.h"

namespace toco::network {

/// Bounds the connections that were asked for and never confirmed, which anybody can ask for in any name.
class Handshakes {
 public:
  static constexpr std::size_t most = 32;

  explicit Handshakes(ENetHost& host) : host_(host) {}

  /// Whether ENet should see a request from `sender`. If so, it has a slot, if need be in place of the oldest
  /// handshake of that machine or else of any.
  bool admit(const ENetAddress& sender);
  /// Forgets those that are confirmed, and gives up those that took too long. True if ENet has something to
  /// resend.
  bool advance();
  [[nodiscard]] bool empty() const { return open_.empty(); }

 private:
  struct Handshake {
    ENetPeer* peer;
    Clock::time_point start;
  };

  void forget_settled();

  ENetHost& host_;
  std::vector<Handshake> open_;  ///< Oldest first.
};

}  // namespace toco::network
