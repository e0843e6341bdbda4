#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "runtime/network/enet.h"

namespace toco::network {

/// What a datagram asks of ENet.
struct Datagram {
  enum class Kind : std::uint8_t {
    Refused,  ///< No link sends this.
    Request,  ///< For a new connection.
    Upkeep,   ///< Acknowledgements and the like, which take no memory.
    Data,
  };
  Kind kind = Kind::Refused;
  /// Whom `Upkeep` or `Data` says that it is from. ENet checks that, and the checksum.
  const ENetPeer* peer = nullptr;
  /// In milliseconds on the sender's clock, if it has anything reliable.
  std::optional<std::uint16_t> sent_at;
};

/// Looks a datagram over before ENet does. ENet's own limit counts only the bytes of what waits for its turn,
/// so it would keep and search tens of thousands of empty packets or fragments.
Datagram inspect_datagram(const ENetHost& host, std::span<const std::uint8_t> bytes);

}  // namespace toco::network
