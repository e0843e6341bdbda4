#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/network/enet.h"
#include "runtime/network/link.h"
#include "runtime/network/outbox.h"
#include "runtime/network/pacer.h"
#include "runtime/network/wire.h"

namespace toco::network {

/// What a link keeps of one peer: its life from greeting to farewell, and its messages in both directions.
class Connection {
 public:
  /// Takes over `peer`, whose `data` points here until it is given up. `name` is its address, for messages.
  Connection(PeerId id, ENetPeer& peer, std::string name);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// On the listener's side, accepts the peer.
  void welcome();
  void send(Lane lane, std::string_view bytes);
  /// As `Link::close`. With `after_bulk`, that lane is delivered first.
  void close(std::string_view reason, bool after_bulk);

  /// Keeps the time, and gives ENet what may be sent now. True if ENet has something to resend.
  bool advance();
  /// Takes a packet that ENet has received.
  void receive(Lane lane, const ENetPacket& packet);
  /// A datagram of the peer's took so long, as a report counts it.
  void note_transit(std::uint16_t milliseconds);
  /// Ends it, as the peer is not a link.
  void refuse_protocol() { end(Ending::Malformed, name_ + " speaks another protocol"); }
  /// ENet has reset the peer, which sent `data`.
  void disconnected(std::uint32_t data);

  /// The oldest event that the caller has yet to get.
  std::optional<LinkEvent> take_event();
  /// Whether so many events wait that no more data should be let in.
  [[nodiscard]] bool congested() const;

  [[nodiscard]] bool closing() const { return stage_ == Stage::Closing; }
  /// Whether it has ended, and has no event left.
  [[nodiscard]] bool finished() const { return stage_ == Stage::Ended && events_.empty(); }
  [[nodiscard]] bool waits_to_send() const { return control_.ready() || bulk_.ready() || resends_wait_; }
  [[nodiscard]] bool comes_from(std::uint32_t host) const { return peer_ && peer_->address.host == host; }
  [[nodiscard]] Link::Duration round_trip() const;
  [[nodiscard]] std::size_t backlog(Lane lane) const;

 private:
  enum class Stage : std::uint8_t { Greeting, Open, Closing, Ended };
  /// The message of a reliable lane whose pieces are arriving.
  struct Partial {
    std::string bytes;
    bool too_large = false;
  };

  void open();
  void keep_time();
  bool resend();
  void send_unsequenced(Lane lane, std::string_view bytes);
  void send_report();
  void receive_report(std::string_view bytes);
  void send_pieces();
  void receive_piece(Lane lane, PieceKind kind, std::string_view bytes);
  void report(LinkEvent::Kind kind, Lane lane, std::string bytes);
  /// Ends it now. The peer is sent `ending` once, and the caller gets `reason`.
  void end(Ending ending, std::string reason);

  PeerId id_;
  ENetPeer* peer_;  ///< Null once it has ended.
  std::string name_;
  Stage stage_ = Stage::Greeting;
  std::optional<std::string> farewell_;  ///< Until it is queued.

  Clock::time_point start_ = Clock::now();
  Clock::time_point advanced_at_ = start_;
  /// These count only the time in which this side listened.
  Seconds silence_{}, time_in_stage_{}, since_ping_{}, since_report_{};
  std::uint32_t last_answer_ = 0;  ///< On ENet's clock.

  std::optional<std::uint16_t> least_transit_;  ///< Since the last report to the peer.
  std::optional<std::uint16_t> first_report_;   ///< From the peer.

  Pacer pacer_;
  bool resends_wait_ = false;
  Outbox control_{Lane::Control, pacer_, start_};
  Outbox bulk_{Lane::Bulk, pacer_, start_};
  /// A sender keeps so far under the receiver's limit that pieces which were held up together do not pass it.
  Allowance control_out_{2000, 1000};
  Allowance control_in_{4000, 4000};
  Allowance inputs_in_{4000, 1000};

  std::array<Partial, lane_count> partial_;
  std::deque<LinkEvent> events_;
  std::size_t event_bytes_ = 0;
};

}  // namespace toco::network
