#include "tests/link/relay.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <map>
#include <mutex>
#include <random>
#include <system_error>
#include <thread>
#include <vector>

namespace toco::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

sockaddr_in on_loopback(std::uint16_t port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return address;
}

/// Decides the fate of the datagrams that go one way.
class Direction {
 public:
  Direction(const Line& line, std::uint64_t seed) : line_(line), random_(seed) {}

  /// When the copies of a datagram arrive. Times are since the relay's start.
  std::vector<Seconds> arrivals(std::size_t size, Seconds now) {
    Seconds sent = now;
    if (line_.bytes_per_second != 0) {
      const auto rate = static_cast<double>(line_.bytes_per_second);
      const double queue = std::max(0.0, (free_at_ - now).count() * rate);
      const auto on_line = static_cast<double>(size + 28);
      traffic.longest_queue = std::max(traffic.longest_queue, queue);
      traffic.mean_queue += (queue - traffic.mean_queue) / ++offered_;
      if (queue + on_line > static_cast<double>(line_.queue_bytes)) return {};
      sent = free_at_ = std::max(free_at_, now) + Seconds(on_line / rate);
    }
    if (chance() < line_.loss) return {};
    std::vector<Seconds> times(chance() < line_.duplication ? 2 : 1);
    for (Seconds& time : times) {
      time = sent + line_.delay + line_.jitter * (2 * chance() - 1);
      if (chance() < line_.reordering) time += 20ms * (1 + chance());
    }
    return times;
  }

  Traffic traffic;

 private:
  /// From 0 up to 1, and the same with every standard library.
  double chance() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

  Line line_;
  std::mt19937_64 random_;
  Seconds free_at_{};
  double offered_ = 0;
};

}  // namespace

UdpSocket::UdpSocket(std::uint16_t port)
    : descriptor_(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address = on_loopback(port);
  if (descriptor_ < 0 ||
      bind(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    const int error = errno;
    close(descriptor_);
    throw std::system_error(error, std::generic_category(), "cannot listen on port " + std::to_string(port));
  }
  const int room = 4 << 20;
  setsockopt(descriptor_, SOL_SOCKET, SO_RCVBUF, &room, sizeof room);
}

UdpSocket::~UdpSocket() { close(descriptor_); }

std::uint16_t UdpSocket::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

void UdpSocket::send(std::uint16_t port, std::string_view bytes) const {
  const sockaddr_in address = on_loopback(port);
  sendto(descriptor_, bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&address),
         sizeof address);
}

std::optional<std::uint16_t> UdpSocket::receive(std::string& bytes) const {
  std::array<char, 65536> buffer;
  sockaddr_in address{};
  socklen_t size = sizeof address;
  const ssize_t count =
      recvfrom(descriptor_, buffer.data(), buffer.size(), 0, reinterpret_cast<sockaddr*>(&address), &size);
  if (count < 0) return std::nullopt;
  bytes.assign(buffer.data(), static_cast<std::size_t>(count));
  return ntohs(address.sin_port);
}

class Relay::Proxy {
 public:
  Proxy(std::uint16_t server_port, const Line& line, std::uint16_t port)
      : front(port), up(line, 2 * line.seed), down(line, 2 * line.seed + 1), server_port_(server_port) {
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) step();
    });
  }

  const UdpSocket front;
  /// Guards what follows it here.
  std::mutex mutex;
  Direction up, down;
  bool cut = false;
  std::optional<std::uint64_t> bytes_until_cut;

 private:
  struct Delivery {
    Direction* direction;
    const UdpSocket* from;
    std::uint16_t to;
    std::string bytes;
  };

  [[nodiscard]] Seconds now() const { return Clock::now() - start_; }

  void step() {
    std::vector<pollfd> sockets{{front.descriptor(), POLLIN, 0}};
    for (const auto& [client, back] : backs_) sockets.push_back({back.descriptor(), POLLIN, 0});
    Seconds wait = 20ms;
    if (!on_the_way_.empty()) wait = std::clamp<Seconds>(on_the_way_.begin()->first - now(), 0s, wait);
    const timespec limit{0, static_cast<long>(wait / 1ns)};
    ppoll(sockets.data(), sockets.size(), &limit, nullptr);

    const std::scoped_lock lock(mutex);
    constexpr int most_reads = 256;
    std::string bytes;
    for (int reads = 0; reads < most_reads; ++reads) {
      const std::optional<std::uint16_t> client = front.receive(bytes);
      if (!client) break;
      accept({&up, &backs_[*client], server_port_, bytes});
    }
    for (const auto& [client, back] : backs_)
      for (int reads = 0; reads < most_reads && back.receive(bytes); ++reads)
        accept({&down, &front, client, bytes});
    while (!on_the_way_.empty() && on_the_way_.begin()->first <= now())
      deliver(on_the_way_.extract(on_the_way_.begin()).mapped());
  }

  void accept(const Delivery& delivery) {
    std::vector<Seconds> times;
    if (!cut) times = delivery.direction->arrivals(delivery.bytes.size(), now());
    if (times.empty()) ++delivery.direction->traffic.dropped;
    for (const Seconds time : times) on_the_way_.emplace(time, delivery);
  }

  void deliver(const Delivery& delivery) {
    Traffic& traffic = delivery.direction->traffic;
    if (cut) {
      ++traffic.dropped;
      return;
    }
    delivery.from->send(delivery.to, delivery.bytes);
    ++traffic.datagrams;
    traffic.bytes += delivery.bytes.size();
    if (!bytes_until_cut) return;
    cut = *bytes_until_cut <= delivery.bytes.size();
    if (cut)
      bytes_until_cut.reset();
    else
      *bytes_until_cut -= delivery.bytes.size();
  }

  std::uint16_t server_port_;
  Clock::time_point start_ = Clock::now();
  std::map<std::uint16_t, UdpSocket> backs_;  ///< By the client's port, the socket that the server sees.
  std::multimap<Seconds, Delivery> on_the_way_;
  std::jthread thread_;
};

Relay::Relay(std::uint16_t server_port, const Line& line, std::uint16_t port)
    : proxy_(std::make_unique<Proxy>(server_port, line, port)) {}
Relay::~Relay() = default;

std::uint16_t Relay::port() const { return proxy_->front.port(); }

void Relay::cut() {
  const std::scoped_lock lock(proxy_->mutex);
  proxy_->cut = true;
}

void Relay::cut_after(std::uint64_t bytes) {
  const std::scoped_lock lock(proxy_->mutex);
  proxy_->bytes_until_cut = bytes;
}

void Relay::restore() {
  const std::scoped_lock lock(proxy_->mutex);
  proxy_->cut = false;
  proxy_->bytes_until_cut.reset();
}

bool Relay::is_cut() const {
  const std::scoped_lock lock(proxy_->mutex);
  return proxy_->cut;
}

Traffic Relay::to_server() const {
  const std::scoped_lock lock(proxy_->mutex);
  return proxy_->up.traffic;
}

Traffic Relay::to_clients() const {
  const std::scoped_lock lock(proxy_->mutex);
  return proxy_->down.traffic;
}

}  // namespace toco::test
