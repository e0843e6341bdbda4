#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace toco::network {

/// An IPv4 address or a name, and a UDP port.
struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;
  friend bool operator==(const Address&, const Address&) = default;
};

/// Reads `HOST:PORT`, or `PORT` alone, which is on loopback.
/// @throws Error that says what is wrong.
Address parse_address(std::string_view text);

/// As `HOST:PORT`.
std::string to_string(const Address& address);

}  // namespace toco::network
