// What links say to each other through ENet, and the limits that both sides keep to.
//
// Each lane is the ENet channel of its number. An `Inputs` message is one unsequenced packet. Other messages
// are cut into pieces, each a reliable packet that fits a datagram, so that they can be paced, and so that
// ENet never sets memory aside on a peer's word.
//
// An unsequenced packet on the channel of `Control` is a report: two bytes, high first, with the least time
// that recent datagrams took to reach its sender's socket. It is in milliseconds, and off by the clocks'
// difference.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace toco::network {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// The data of ENet's request to connect is these two, added.
constexpr std::uint32_t link_mark = 0x746F6300;
constexpr std::uint32_t link_version = 1;

constexpr std::size_t lane_count = 3;

/// The first byte of a piece. `Farewell` is the same in every version, so that a refusal can be read.
enum class PieceKind : std::uint8_t {
  Farewell = 0xF0,  ///< The reason for closing follows.
  Welcome,          ///< The listener accepts the connection.
  Part,             ///< Some of a message.
  Last,             ///< The rest of a message.
};

/// The data of ENet's notice of disconnection, for when there is no waiting for a `Farewell` to arrive.
enum class Ending : std::uint32_t { Closed, Silent, Flooding, Malformed, Behind };

/// The bytes of a message in one piece.
constexpr std::size_t piece_bytes = 1200;
constexpr std::size_t report_bytes = 2;
/// With its UDP and IP headers this passes tunnels whole.
constexpr std::size_t largest_datagram = 1250;
/// How many pieces of a lane may be sent, counting from the oldest that is not acknowledged.
constexpr std::size_t most_open_pieces = 1024;

/// Allows `rate` a second, of which `burst` can be saved up.
class Allowance {
 public:
  Allowance(double rate, double burst) : rate_(rate), burst_(burst), left_(burst) {}

  void pass(Seconds time) {
    left_ += rate_ * time.count();
    if (left_ > burst_) left_ = burst_;
  }
  /// Whether one more is allowed, which is then counted.
  bool take() {
    if (left_ < 1) return false;
    left_ -= 1;
    return true;
  }

 private:
  double rate_, burst_, left_;
};

}  // namespace toco::network
