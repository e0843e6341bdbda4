#include "runtime/network/outbox.h"

#include <algorithm>
#include <new>

namespace toco::network {
namespace {

/// With the headers of IP, UDP and ENet.
double size_on_line(std::size_t size) { return static_cast<double>(size + 43); }

}  // namespace

void Outbox::add(PieceKind kind, std::string_view message) {
  waiting_.push_back({kind, std::string(message)});
  backlog_ += message.size();
}

void Outbox::drop_unsent() {
  backlog_ += offset_;
  for (const Message& message : waiting_) backlog_ -= message.bytes.size();
  waiting_.clear();
  offset_ = 0;
}

void Outbox::send_piece(ENetPeer& peer) {
  const Message& message = waiting_.front();
  const std::size_t size = std::min(piece_bytes, message.bytes.size() - offset_);
  const bool last = offset_ + size == message.bytes.size();
  ENetPacket* packet = TOCO_ENET(packet_create)(nullptr, 1 + size, ENET_PACKET_FLAG_RELIABLE);
  if (packet == nullptr) throw std::bad_alloc();
  packet->data[0] = static_cast<enet_uint8>(last ? message.kind : PieceKind::Part);
  message.bytes.copy(reinterpret_cast<char*>(packet->data + 1), size, offset_);
  if (TOCO_ENET(peer_send)(&peer, static_cast<enet_uint8>(lane_), packet) != 0) {
    TOCO_ENET(packet_destroy)(packet);
    throw std::bad_alloc();
  }

  packet->userData = &open_.emplace_back(Piece{this, size, time()});
  // ENet frees a reliable packet when it is acknowledged, which is the only word of that which it gives.
  packet->freeCallback = [](ENetPacket* freed) {
    Piece& piece = *static_cast<Piece*>(freed->userData);
    piece.outbox->acknowledge(piece);
  };
  pacer_.sent(size_on_line(size));
  offset_ = last ? 0 : offset_ + size;
  if (last) waiting_.pop_front();
}

void Outbox::resend(const ENetPacket& packet, bool lost) {
  Piece& piece = *static_cast<Piece*>(packet.userData);
  Outbox& outbox = *piece.outbox;
  if (lost) outbox.pacer_.lost(piece.sent_at);
  outbox.pacer_.resent(size_on_line(piece.size));
  piece.sent_at = outbox.time();
  piece.resent = true;
}

void Outbox::acknowledge(Piece& piece) {
  piece.arrived = true;
  pacer_.arrived(size_on_line(piece.size), piece.sent_at, time(), piece.resent);
  for (; !open_.empty() && open_.front().arrived; open_.pop_front()) backlog_ -= open_.front().size;
}

}  // namespace toco::network
