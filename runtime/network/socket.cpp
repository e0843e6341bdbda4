#include "runtime/network/socket.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/time.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <string>

#include "runtime/network/wire.h"
#include "vm/error.h"

namespace toco::network {
namespace {

std::string explain(int error) {
  switch (error) {
    case EADDRINUSE: return "the port is in use";
    case EADDRNOTAVAIL: return "that is not an address of this machine";
    case EACCES: return "the system does not allow that port; choose one from 1024 up";
    default: return std::strerror(error);
  }
}

}  // namespace

Socket open_socket(const ENetAddress& address, std::size_t slots) {
  Socket host(TOCO_ENET(host_create)(&address, slots, lane_count, 0, 0));
  if (host == nullptr) {
    const std::string cause = explain(errno);
    throw Error("cannot listen on " + to_string(to_address(address)) + ": " + cause);
  }
  fcntl(host->socket, F_SETFD, FD_CLOEXEC);
  // The system gives as much of this as it allows.
  TOCO_ENET(socket_set_option)(host->socket, ENET_SOCKOPT_RCVBUF, 2 << 20);
  host->checksum = TOCO_ENET(crc32);
  host->maximumPacketSize = 1 + piece_bytes;
  // More than a sender can have open, or the piece that the others wait for could find no room.
  host->maximumWaitingData = lane_count * most_open_pieces * piece_bytes;
  return host;
}

std::uint16_t arrival_time(const ENetHost& host) {
  timeval time{};
  if (ioctl(host.socket, SIOCGSTAMP, &time) != 0) gettimeofday(&time, nullptr);
  return static_cast<std::uint16_t>(time.tv_sec * 1000 + time.tv_usec / 1000);
}

ENetAddress resolve(const Address& address) {
  ENetAddress result{0, address.port};
  if (TOCO_ENET(address_set_host_ip)(&result, address.host.c_str()) != 0 &&
      TOCO_ENET(address_set_host)(&result, address.host.c_str()) != 0)
    throw Error("no machine with an IPv4 address is known as `" + address.host + "`");
  return result;
}

Address to_address(const ENetAddress& address) {
  std::array<char, INET_ADDRSTRLEN> text{};
  inet_ntop(AF_INET, &address.host, text.data(), text.size());
  return {text.data(), address.port};
}

}  // namespace toco::network
