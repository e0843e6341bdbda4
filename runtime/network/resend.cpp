#include "runtime/network/resend.h"

#include <algorithm>

namespace toco::network {
namespace {

constexpr enet_uint32 hour = 3600 * 1000;

ENetOutgoingCommand& command_at(ENetListNode* node) { return *reinterpret_cast<ENetOutgoingCommand*>(node); }

}  // namespace

void hold_resends(ENetPeer& peer) {
  ENetList& sent = peer.sentReliableCommands;
  for (ENetListNode* node = enet_list_begin(&sent); node != enet_list_end(&sent); node = node->next)
    if (command_at(node).roundTripTimeout != 0) command_at(node).roundTripTimeout = hour;
}

Seconds resend_time(const ENetPeer& peer) {
  return std::chrono::milliseconds(peer.roundTripTime +
                                   std::max<enet_uint32>(4 * peer.roundTripTimeVariance, 40));
}

bool release_resends(ENetPeer& peer, Seconds wait, const std::function<bool(const ENetPacket&)>& allow) {
  const enet_uint32 now = peer.host->serviceTime;
  bool any = false;
  ENetList& sent = peer.sentReliableCommands;
  for (ENetListNode* node = enet_list_begin(&sent); node != enet_list_end(&sent); node = node->next) {
    ENetOutgoingCommand& command = command_at(node);
    if (std::chrono::milliseconds(now - command.sentTime) < wait) break;
    if (command.packet != nullptr && !allow(*command.packet)) continue;
    // `hold_resends` leaves 0 alone, and ENet replaces it as it sends.
    command.roundTripTimeout = 0;
    peer.nextTimeout = now;
    any = true;
  }
  return any;
}

}  // namespace toco::network
