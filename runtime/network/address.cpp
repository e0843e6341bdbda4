#include "runtime/network/address.h"

#include <algorithm>
#include <charconv>

#include "vm/error.h"

namespace toco::network {

Address parse_address(std::string_view text) {
  const auto refuse = [&](const std::string& why) {
    return Error("`" + std::string(text) + "` is not an address: " + why);
  };
  if (std::ranges::count(text, ':') > 1)
    throw refuse("write HOST:PORT or PORT, where HOST is a name or an IPv4 address");

  Address address;
  std::string_view port = text;
  const std::size_t colon = text.find(':');
  if (colon != std::string_view::npos) {
    address.host = text.substr(0, colon);
    port = text.substr(colon + 1);
    if (address.host.empty()) throw refuse("there is no host before the colon");
    const auto allowed = [](char c) {
      return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '.' ||
             c == '-' || c == '_';
    };
    if (address.host.size() > 253 || !std::ranges::all_of(address.host, allowed))
      throw refuse("a host has at most 253 letters, digits, dots and dashes");
  }

  const auto [end, problem] = std::from_chars(port.data(), port.data() + port.size(), address.port);
  if (problem == std::errc() && end == port.data() + port.size()) return address;
  if (colon == std::string_view::npos && problem != std::errc::result_out_of_range)
    throw refuse("write HOST:PORT, or PORT alone for this machine");
  throw refuse("a port is a number from 0 to 65535");
}

std::string to_string(const Address& address) { return address.host + ":" + std::to_string(address.port); }

}  // namespace toco::network
