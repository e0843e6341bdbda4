#include "runtime/network/handshakes.h"

#include <algorithm>
#include <span>

#include "runtime/network/resend.h"

namespace toco::network {

bool Handshakes::admit(const ENetAddress& sender) {
  forget_settled();
  const auto same_machine = [&](const Handshake& other) { return other.peer->address.host == sender.host; };
  const auto same_socket = [&](const Handshake& other) {
    return same_machine(other) && other.peer->address.port == sender.port;
  };
  if (std::ranges::any_of(open_, same_socket)) return false;
  if (open_.size() == most) {
    auto oldest = std::ranges::find_if(open_, same_machine);
    if (oldest == open_.end()) oldest = open_.begin();
    TOCO_ENET(peer_reset)(oldest->peer);
    open_.erase(oldest);
  }

  // ENet takes the first free slot, unless it refuses the request.
  const std::span peers(host_.peers, host_.peerCount);
  const auto slot = std::ranges::find(peers, ENET_PEER_STATE_DISCONNECTED, &ENetPeer::state);
  if (slot == peers.end()) return false;
  open_.push_back({&*slot, Clock::now()});
  return true;
}

bool Handshakes::advance() {
  forget_settled();
  const Clock::time_point now = Clock::now();
  bool resending = false;
  for (const Handshake& handshake : open_) {
    if (now - handshake.start > Seconds(5))
      TOCO_ENET(peer_reset)(handshake.peer);
    else
      resending |= release_resends(*handshake.peer, Seconds(0.5), [](const ENetPacket&) { return true; });
  }
  return resending;
}

void Handshakes::forget_settled() {
  std::erase_if(open_, [](const Handshake& handshake) {
    return handshake.peer->state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT;
  });
}

}  // namespace toco::network
