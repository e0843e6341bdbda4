#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/network/address.h"
#include "runtime/network/enet.h"

namespace toco::network {

struct DestroyHost {
  void operator()(ENetHost* host) const { TOCO_ENET(host_destroy)(host); }
};
using Socket = std::unique_ptr<ENetHost, DestroyHost>;

/// An ENet host with room for `slots` peers, and with the link's limits.
/// @throws Error with the cause.
Socket open_socket(const ENetAddress& address, std::size_t slots);

/// When the datagram that was read last reached the socket, in milliseconds of the date as ENet counts them.
std::uint16_t arrival_time(const ENetHost& host);

/// @throws Error if the name is unknown.
ENetAddress resolve(const Address& address);

/// In numbers.
Address to_address(const ENetAddress& address);

}  // namespace toco::network
