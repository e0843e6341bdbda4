// Messages between machines. It knows nothing of games or projects.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/network/address.h"

namespace toco::network {

/// One connection of a link. A number is never used twice.
enum class PeerId : std::uint32_t {};

/// On a saturated link, an earlier lane goes before a later one, also that of another peer.
enum class Lane : std::uint8_t {
  Inputs,   ///< Sent once, so a message may be lost, repeated or overtaken.
  Control,  ///< Reliable and in order.
  Bulk,     ///< Reliable and in order, and sent only as fast as leaves the other lanes room.
};

/// The most bytes that one message may have. Larger ones that arrive are dropped.
constexpr std::size_t largest_message(Lane lane) {
  return lane == Lane::Inputs    ? 1100
         : lane == Lane::Control ? std::size_t{128} << 10
                                 : std::size_t{256} << 10;
}

/// A peer is disconnected if more than this waits for it on a reliable lane.
constexpr std::size_t largest_backlog(Lane lane) { return std::size_t{lane == Lane::Bulk ? 64U : 8U} << 20; }

struct LinkEvent {
  enum class Kind : std::uint8_t { Connected, Message, Disconnected };
  Kind kind = Kind::Message;
  PeerId peer{};
  Lane lane = Lane::Control;
  /// The message; or why the connection ended or was never made, in a sentence with no full stop.
  std::string bytes;
};

/// One socket and its connections, for one thread at a time. Nothing is sent or received between its calls.
/// A peer that hears nothing for 8 s ends the connection; see `KeepAlive`.
class Link {
 public:
  using Duration = std::chrono::microseconds;

  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  /// Closes every connection, and waits briefly for what is reliable to arrive.
  virtual ~Link() = default;

  /// Queues a message. One for a peer that has gone is dropped.
  /// @throws Error if it is larger than its lane allows.
  virtual void send(PeerId peer, Lane lane, std::string_view bytes) = 0;
  /// Sends what is queued, and gives what has happened, waiting up to `patience` for the first of it. The
  /// result is of bounded size. A signal ends the wait.
  virtual std::vector<LinkEvent> poll(Duration patience) = 0;
  /// Sends what is queued, and answers the peers. What arrives waits for `poll`.
  virtual void flush() = 0;
  /// Ends a connection once its `Control` messages have arrived. The peer is told `reason`, and this side
  /// gets no further event of it.
  virtual void close(PeerId peer, std::string_view reason) = 0;

  /// The smoothed time there and back.
  [[nodiscard]] virtual Duration round_trip(PeerId peer) const = 0;
  /// The bytes of that lane that the peer has yet to get. A sender of much keeps this small.
  [[nodiscard]] virtual std::size_t backlog(PeerId peer, Lane lane) const = 0;
  /// Where this side is, with the port that the system chose if it was asked for 0.
  [[nodiscard]] virtual Address address() const = 0;
};

/// Waits for up to `most_peers` at a time.
/// @throws Error with the cause, such as that the port is in use.
std::unique_ptr<Link> listen(const Address& address, std::size_t most_peers);

/// Starts to connect. The first event is `Connected` or, after some seconds, `Disconnected`.
/// @throws Error if the name is unknown.
std::unique_ptr<Link> connect(const Address& address);

}  // namespace toco::network
