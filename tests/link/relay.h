// A bad line between sockets on this machine.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace toco::test {

/// What happens to datagrams, in each direction on its own.
struct Line {
  std::chrono::milliseconds delay{0};
  /// Each delay is off by up to this much, either way.
  std::chrono::milliseconds jitter{0};
  /// Chances from 0 to 1. A reordered datagram is held for 20 to 40 ms more.
  double loss = 0, duplication = 0, reordering = 0;
  /// Shared by all clients, and counting 28 bytes of headers for each datagram. 0 is no limit.
  std::size_t bytes_per_second = 0;
  /// What may wait for that limit. More is dropped.
  std::size_t queue_bytes = 256 << 10;
  std::uint64_t seed = 1;
};

/// What has happened in one direction.
struct Traffic {
  std::uint64_t datagrams = 0, bytes = 0;  ///< Delivered.
  std::uint64_t dropped = 0;               ///< Datagrams, for any cause.
  /// The bytes that waited for the rate limit, as each datagram found them: the most, and the mean.
  double longest_queue = 0, mean_queue = 0;
};

/// A UDP proxy on a thread of its own. Clients send to `port()`, and the server sees each at another port.
class Relay {
 public:
  /// Both ports are on loopback. With 0, the system chooses the relay's.
  /// @throws std::system_error if it cannot listen.
  explicit Relay(std::uint16_t server_port, const Line& line = {}, std::uint16_t port = 0);
  ~Relay();

  [[nodiscard]] std::uint16_t port() const;

  /// Drops everything, also what is on its way, until `restore`.
  void cut();
  /// Cuts the line once so many more bytes have been delivered, in both directions together.
  void cut_after(std::uint64_t bytes);
  void restore();
  [[nodiscard]] bool is_cut() const;

  [[nodiscard]] Traffic to_server() const;
  [[nodiscard]] Traffic to_clients() const;
  /// Delivered in both directions together.
  [[nodiscard]] std::uint64_t bytes() const { return to_server().bytes + to_clients().bytes; }

 private:
  class Proxy;
  std::unique_ptr<Proxy> proxy_;
};

/// A UDP socket on loopback that does not block.
class UdpSocket {
 public:
  /// @throws std::system_error
  explicit UdpSocket(std::uint16_t port = 0);
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;
  ~UdpSocket();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::uint16_t port() const;
  void send(std::uint16_t port, std::string_view bytes) const;
  /// The sender's port, if a datagram was waiting.
  std::optional<std::uint16_t> receive(std::string& bytes) const;

 private:
  int descriptor_;
};

}  // namespace toco::test
