#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>

#include "runtime/network/enet.h"
#include "runtime/network/link.h"
#include "runtime/network/pacer.h"
#include "runtime/network/wire.h"

namespace toco::network {

/// The messages of one reliable lane that a peer has yet to acknowledge. ENet points into it, so the ENet
/// peer must be reset before it is destroyed.
class Outbox {
 public:
  /// The pacer's times count from `start`.
  Outbox(Lane lane, Pacer& pacer, Clock::time_point start) : lane_(lane), pacer_(pacer), start_(start) {}
  Outbox(const Outbox&) = delete;
  Outbox& operator=(const Outbox&) = delete;

  /// `kind` is that of the message's last piece.
  void add(PieceKind kind, std::string_view message);
  /// Forgets what ENet has not been given.
  void drop_unsent();

  /// Whether a piece waits, and the peer has room for it.
  [[nodiscard]] bool ready() const { return !waiting_.empty() && open_.size() < most_open_pieces; }
  /// Gives ENet the next piece, which must be `ready`.
  void send_piece(ENetPeer& peer);
  /// Notes that a piece's packet is sent again, and whether it counts as lost.
  static void resend(const ENetPacket& packet, bool lost);

  [[nodiscard]] bool empty() const { return waiting_.empty() && open_.empty(); }
  [[nodiscard]] std::size_t open_pieces() const { return open_.size(); }
  /// The bytes of the messages.
  [[nodiscard]] std::size_t backlog() const { return backlog_; }
  /// The same with what it takes to keep them, so that empty ones count too.
  [[nodiscard]] std::size_t memory() const { return backlog_ + waiting_.size() * sizeof(Message); }

 private:
  struct Message {
    PieceKind kind;
    std::string bytes;
  };
  struct Piece {
    Outbox* outbox;
    std::size_t size;
    double sent_at;
    bool resent = false;
    bool arrived = false;
  };

  [[nodiscard]] double time() const { return Seconds(Clock::now() - start_).count(); }
  void acknowledge(Piece& piece);

  Lane lane_;
  Pacer& pacer_;
  Clock::time_point start_;
  std::deque<Message> waiting_;
  std::size_t offset_ = 0;  ///< How much of the first waiting message has been sent.
  std::deque<Piece> open_;  ///< From the oldest that is not acknowledged.
  std::size_t backlog_ = 0;
};

}  // namespace toco::network
