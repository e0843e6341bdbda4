#include "runtime/network/datagram.h"

#include <cstddef>

#include "runtime/network/link.h"
#include "runtime/network/wire.h"

namespace toco::network {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr unsigned acknowledged = ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE;
constexpr unsigned unsequenced = ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED;

std::size_t number_at(Bytes bytes, std::size_t offset) {
  return std::size_t{bytes[offset]} << 8 | bytes[offset + 1];
}

/// These give the size of the command that `rest` starts with, or 0 if it is refused.
std::size_t unsequenced_size(Bytes rest) {
  if (rest.size() < sizeof(ENetProtocolSendUnsequenced)) return 0;
  const auto lane = static_cast<Lane>(rest[1]);
  const std::size_t length = number_at(rest, offsetof(ENetProtocolSendUnsequenced, dataLength));
  const bool allowed = lane == Lane::Inputs ? length <= largest_message(lane)
                                            : lane == Lane::Control && length == report_bytes;
  return allowed ? sizeof(ENetProtocolSendUnsequenced) + length : 0;
}

std::size_t piece_size(const ENetPeer& peer, Bytes rest) {
  if (rest.size() < sizeof(ENetProtocolSendReliable)) return 0;
  const std::size_t channel = rest[1];
  if (static_cast<Lane>(channel) == Lane::Inputs || channel >= peer.channelCount) return 0;
  const auto ahead = static_cast<std::uint16_t>(
      number_at(rest, offsetof(ENetProtocolCommandHeader, reliableSequenceNumber)) -
      peer.channels[channel].incomingReliableSequenceNumber);
  // The upper half of the numbers is behind. ENet acknowledges such a repeat, and does not keep it.
  if (ahead > most_open_pieces && ahead < 0x8000) return 0;
  const std::size_t length = number_at(rest, offsetof(ENetProtocolSendReliable, dataLength));
  return length >= 1 && length <= 1 + piece_bytes ? sizeof(ENetProtocolSendReliable) + length : 0;
}

std::size_t upkeep_size(unsigned command) {
  switch (command & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE: return sizeof(ENetProtocolAcknowledge);
    case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT: return sizeof(ENetProtocolVerifyConnect);
    case ENET_PROTOCOL_COMMAND_DISCONNECT: return sizeof(ENetProtocolDisconnect);
    case ENET_PROTOCOL_COMMAND_PING: return sizeof(ENetProtocolPing);
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT: return sizeof(ENetProtocolBandwidthLimit);
    default: return 0;
  }
}

}  // namespace

Datagram inspect_datagram(const ENetHost& host, Bytes bytes) {
  if (bytes.size() < 2 || bytes.size() > ENET_HOST_DEFAULT_MTU) return {};
  const std::size_t head = number_at(bytes, 0);
  const bool timed = (head & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
  const std::size_t header = (timed ? 4 : 2) + sizeof(enet_uint32);
  if ((head & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) != 0 || bytes.size() <= header) return {};
  Bytes rest = bytes.subspan(header);

  const std::size_t slot = head & ENET_PROTOCOL_MAXIMUM_PEER_ID;
  if (slot == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
    const bool request = rest.size() == sizeof(ENetProtocolConnect) &&
                         rest[0] == (ENET_PROTOCOL_COMMAND_CONNECT | acknowledged);
    return {request ? Datagram::Kind::Request : Datagram::Kind::Refused};
  }
  if (slot >= host.peerCount) return {};

  Datagram datagram{Datagram::Kind::Upkeep, &host.peers[slot]};
  if (timed) datagram.sent_at = static_cast<std::uint16_t>(number_at(bytes, 2));
  for (int count = 0; !rest.empty(); ++count) {
    if (count == ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS) return {};
    const unsigned command = rest[0];
    std::size_t size = upkeep_size(command);
    if (size == 0) datagram.kind = Datagram::Kind::Data;
    if (command == (ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED | unsequenced)) size = unsequenced_size(rest);
    if (command == (ENET_PROTOCOL_COMMAND_SEND_RELIABLE | acknowledged))
      size = piece_size(*datagram.peer, rest);
    if (size == 0 || size > rest.size()) return {};
    rest = rest.subspan(size);
  }
  return datagram;
}

}  // namespace toco::network
