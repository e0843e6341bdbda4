#include "tests/fuzz/targets/datagrams.h"

#include <array>

#include "runtime/network/connection.h"
#include "runtime/network/datagram.h"
#include "vm/store/encoding.h"

namespace toco::fuzz {
namespace {

using namespace network;
using Bytes = std::span<std::uint8_t>;

/// Hands on each command's data as ENet would, though at once and in any order.
void take_commands(Bytes rest, Connection& connection) {
  while (!rest.empty()) {
    const unsigned command = rest[0] & ENET_PROTOCOL_COMMAND_MASK;
    const std::size_t size = TOCO_ENET(protocol_command_size)(rest[0]);
    require(size > 0 && size <= rest.size(), "an admitted command is whole");
    std::size_t length = 0;
    if (const bool reliable = command == ENET_PROTOCOL_COMMAND_SEND_RELIABLE;
        reliable || command == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) {
      length = std::size_t{rest[size - 2]} << 8 | rest[size - 1];
      require(size + length <= rest.size() && rest[1] < lane_count, "admitted data is whole, and on a lane");
      // A copy of its own lets a read past its end be seen.
      const Bytes part = rest.subspan(size, length);
      std::vector data(part.begin(), part.end());
      connection.receive(static_cast<Lane>(rest[1]),
                         {.flags = reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED,
                          .data = data.data(),
                          .dataLength = length});
    }
    rest = rest.subspan(size + length);
  }
}

void take_datagrams(std::string_view bytes) {
  // ENet does nothing for a peer that is not connected, so this needs no socket.
  std::array<ENetChannel, lane_count> channels{};
  ENetPeer peer{.channels = channels.data(), .channelCount = lane_count};
  const ENetHost host{.peers = &peer, .peerCount = 1};
  Connection connection({}, peer, "the peer");
  for (store::Cursor in{bytes}; !in.rest.empty();) {
    const std::string_view next = in.take(in.take_count());
    std::vector<std::uint8_t> datagram(next.begin(), next.end());
    const Datagram found = inspect_datagram(host, datagram);
    if (found.peer != nullptr) take_commands(Bytes(datagram).subspan(found.sent_at ? 8 : 6), connection);
  }
  bool has_message = false;
  while (const std::optional<LinkEvent> event = connection.take_event()) {
    has_message = has_message || event->kind == LinkEvent::Kind::Message;
    require(event->bytes.size() <= largest_message(event->lane), "a message fits its lane");
  }
  if (!has_message) throw Error("no message came");
}

/// With its length, and a header for the first peer.
std::string datagram_of(const std::string& commands) {
  std::string bytes;
  store::append_count(bytes, 8 + commands.size());
  return bytes + '\x80' + std::string(7, '\0') + commands;
}

std::string command_of(unsigned command, Lane lane, const std::string& data) {
  std::string bytes(TOCO_ENET(protocol_command_size)(command), '\0');
  bytes[0] = static_cast<char>(command);
  bytes[1] = static_cast<char>(lane);
  bytes.back() = static_cast<char>(data.size());
  return bytes + data;
}

std::vector<std::string> datagram_seeds() {
  const auto piece = [](Lane lane, PieceKind kind, const std::string& data) {
    return command_of(ENET_PROTOCOL_COMMAND_SEND_RELIABLE | unsigned{ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE},
                      lane, static_cast<char>(kind) + data);
  };
  constexpr unsigned loose =
      ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED | unsigned{ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED};
  return {
      datagram_of(piece(Lane::Control, PieceKind::Welcome, "") + piece(Lane::Bulk, PieceKind::Part, "some")) +
      datagram_of(command_of(loose, Lane::Inputs, "keys") + command_of(loose, Lane::Control, "12") +
                  command_of(ENET_PROTOCOL_COMMAND_PING, Lane::Inputs, "")) +
      datagram_of(piece(Lane::Bulk, PieceKind::Last, "more") +
                  piece(Lane::Control, PieceKind::Farewell, "bye"))};
}

}  // namespace

Entry datagram_entry() { return {take_datagrams, datagram_seeds}; }

}  // namespace toco::fuzz
