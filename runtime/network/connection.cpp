#include "runtime/network/connection.h"

#include <algorithm>
#include <new>
#include <utility>

#include "runtime/network/resend.h"

namespace toco::network {
namespace {

constexpr Seconds longest_silence{8};
constexpr Seconds longest_greeting{5};
constexpr Seconds ping_interval{0.25};
constexpr Seconds report_interval{0.005};
/// A longer time between calls was a stall of this side, and is not held against the peer.
constexpr Seconds longest_step{0.5};

/// So many `Control` pieces may be on their way even when `Bulk` has taken all the room.
constexpr std::size_t unpaced_pieces = 4;
constexpr std::size_t most_events = 4096;
constexpr std::size_t most_event_bytes = std::size_t{2} << 20;

/// A peer's words, made safe to print on a terminal.
std::string printable(std::string_view text) {
  std::string result(text);
  unsigned char before = 0;
  for (char& c : result) {
    const auto byte = static_cast<unsigned char>(c);
    const bool control = (byte < 0x20 && c != '\n') || byte == 0x7F;
    // The UTF-8 of U+0080 to U+009F, which some terminals obey, becomes that of a space.
    if (before == 0xC2 && byte >= 0x80 && byte < 0xA0) c = '\xA0';
    if (control) c = ' ';
    before = byte;
  }
  return result;
}

/// The start of `text` that fits one piece, in whole characters.
std::string_view first_piece(std::string_view text) {
  if (text.size() <= piece_bytes) return text;
  std::size_t size = piece_bytes;
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xC0) == 0x80) --size;
  return text.substr(0, size);
}

/// Turns off ENet's own control of the rate, which drops unreliable packets when the round trip varies, and
/// allows only 64 KB on the way. ENet and the peer can change these fields, so they are set again and again.
void lift_throttle(ENetPeer& peer) {
  peer.packetThrottle = peer.packetThrottleLimit = ENET_PEER_PACKET_THROTTLE_SCALE;
  peer.packetThrottleDeceleration = 0;
  peer.windowSize = lane_count * most_open_pieces * piece_bytes;
  peer.mtu = largest_datagram;
}

}  // namespace

Connection::Connection(PeerId id, ENetPeer& peer, std::string name)
    : id_(id), peer_(&peer), name_(std::move(name)) {
  peer.data = this;
  // `advance` decides when a peer is dead. ENet would count a stall of this side, or a change of the date.
  constexpr enet_uint32 never = 12 * 3600 * 1000;
  TOCO_ENET(peer_timeout)(&peer, 0, never, never);
}

Connection::~Connection() {
  if (peer_ == nullptr) return;
  peer_->data = nullptr;
  TOCO_ENET(peer_disconnect_now)(peer_, static_cast<enet_uint32>(Ending::Closed));
}

void Connection::welcome() {
  control_.add(PieceKind::Welcome, {});
  open();
}

void Connection::open() {
  stage_ = Stage::Open;
  report(LinkEvent::Kind::Connected, Lane::Control, {});
}

void Connection::send(Lane lane, std::string_view bytes) {
  if (stage_ != Stage::Open) return;
  if (lane == Lane::Inputs) return send_unsequenced(lane, bytes);
  Outbox& outbox = lane == Lane::Control ? control_ : bulk_;
  if (outbox.memory() + bytes.size() > largest_backlog(lane))
    end(Ending::Behind, name_ + " fell too far behind what was sent to it");
  else
    outbox.add(PieceKind::Last, bytes);
}

void Connection::send_unsequenced(Lane lane, std::string_view bytes) {
  ENetPacket* packet = TOCO_ENET(packet_create)(bytes.data(), bytes.size(), ENET_PACKET_FLAG_UNSEQUENCED);
  if (packet == nullptr) throw std::bad_alloc();
  if (TOCO_ENET(peer_send)(peer_, static_cast<enet_uint8>(lane), packet) != 0)
    TOCO_ENET(packet_destroy)(packet);
}

void Connection::close(std::string_view reason, bool after_bulk) {
  events_.clear();
  event_bytes_ = 0;
  if (stage_ == Stage::Closing || stage_ == Stage::Ended) return;
  stage_ = Stage::Closing;
  time_in_stage_ = {};
  partial_ = {};
  farewell_ = first_piece(reason);
  if (!after_bulk) bulk_.drop_unsent();
  if (!after_bulk || bulk_.empty())
    control_.add(PieceKind::Farewell, *std::exchange(farewell_, std::nullopt));
  if (peer_->state != ENET_PEER_STATE_CONNECTED) end(Ending::Closed, {});
}

bool Connection::advance() {
  if (stage_ != Stage::Ended) keep_time();
  if (stage_ == Stage::Ended) return false;
  if (peer_->state != ENET_PEER_STATE_CONNECTED) return resend();

  lift_throttle(*peer_);
  // ENet pings only while nothing else is on its way, but a congested peer answers nothing else.
  if (silence_ > ping_interval && since_ping_ > ping_interval) {
    since_ping_ = {};
    TOCO_ENET(peer_ping)(peer_);
  }
  // ENet has only a guess until the first answer.
  if (last_answer_ != 0)
    pacer_.advance(Seconds(advanced_at_ - start_).count(), Seconds(round_trip()).count());
  if (least_transit_ && since_report_ > report_interval) send_report();
  const bool resending = resend();
  send_pieces();
  return resending;
}

void Connection::keep_time() {
  const Clock::time_point now = Clock::now();
  const Seconds passed = now - std::exchange(advanced_at_, now);
  for (Allowance* allowance : {&control_out_, &control_in_, &inputs_in_}) allowance->pass(passed);
  for (Seconds* timer : {&silence_, &time_in_stage_, &since_ping_, &since_report_})
    *timer += std::min(passed, longest_step);
  if (std::exchange(last_answer_, peer_->lastReceiveTime) != peer_->lastReceiveTime) silence_ = {};

  const bool connected = peer_->state == ENET_PEER_STATE_CONNECTED;
  if (stage_ == Stage::Greeting && time_in_stage_ > (connected ? longest_silence : longest_greeting))
    return end(Ending::Silent, connected ? name_ + " answers, but not as Toco does"
                                         : "nobody answers at " + name_ + " (UDP)");
  if (silence_ > longest_silence) return end(Ending::Silent, name_ + " stopped answering");
  if (closing()) {
    if (farewell_ && bulk_.empty())
      control_.add(PieceKind::Farewell, *std::exchange(farewell_, std::nullopt));
    if ((!farewell_ && control_.empty()) || time_in_stage_ > longest_silence) return end(Ending::Closed, {});
  }
}

bool Connection::resend() {
  const Seconds usual = resend_time(*peer_);
  // When nothing at all arrives, the line is cut or the peer has stalled, which says nothing of the line's
  // rate.
  const bool line_is_up = silence_ < 0.75 * usual;
  resends_wait_ = false;
  return release_resends(*peer_, std::max(usual, std::min(silence_ / 4, Seconds(0.5))),
                         [&](const ENetPacket& packet) {
                           if (!pacer_.may_resend()) {
                             resends_wait_ = true;
                             return false;
                           }
                           Outbox::resend(packet, line_is_up);
                           return true;
                         });
}

void Connection::send_pieces() {
  while (control_.ready() && (pacer_.may_send() || control_.open_pieces() < unpaced_pieces) &&
         control_out_.take())
    control_.send_piece(*peer_);
  while (bulk_.ready() && pacer_.may_send()) bulk_.send_piece(*peer_);
}

void Connection::note_transit(std::uint16_t milliseconds) {
  if (!least_transit_ || static_cast<std::int16_t>(milliseconds - *least_transit_) < 0)
    least_transit_ = milliseconds;
}

void Connection::send_report() {
  const std::uint16_t transit = *std::exchange(least_transit_, std::nullopt);
  since_report_ = {};
  send_unsequenced(Lane::Control, std::string{static_cast<char>(transit >> 8), static_cast<char>(transit)});
}

void Connection::receive_report(std::string_view bytes) {
  const auto transit = static_cast<std::uint16_t>(static_cast<std::uint8_t>(bytes[0]) << 8 |
                                                  static_cast<std::uint8_t>(bytes[1]));
  if (!first_report_) first_report_ = transit;
  pacer_.reported(static_cast<std::int16_t>(transit - *first_report_) / 1000.0);
}

void Connection::receive(Lane lane, const ENetPacket& packet) {
  // `inspect_datagram` has checked the sizes.
  const std::string_view bytes(reinterpret_cast<const char*>(packet.data), packet.dataLength);
  if (lane == Lane::Inputs) {
    if (stage_ == Stage::Open && inputs_in_.take())
      report(LinkEvent::Kind::Message, lane, std::string(bytes));
  } else if ((packet.flags & ENET_PACKET_FLAG_UNSEQUENCED) != 0) {
    receive_report(bytes);
  } else if (lane == Lane::Control && !control_in_.take()) {
    end(Ending::Flooding, name_ + " sent too many messages");
  } else {
    receive_piece(lane, static_cast<PieceKind>(bytes.front()), bytes.substr(1));
  }
}

void Connection::receive_piece(Lane lane, PieceKind kind, std::string_view bytes) {
  if (kind == PieceKind::Farewell)
    return end(Ending::Closed, bytes.empty() ? name_ + " closed the connection" : printable(bytes));
  if (kind != PieceKind::Welcome && kind != PieceKind::Part && kind != PieceKind::Last)
    return refuse_protocol();
  // `Bulk` can overtake the welcome.
  if (stage_ == Stage::Greeting) open();
  if (stage_ != Stage::Open || kind == PieceKind::Welcome) return;

  Partial& partial = partial_[static_cast<std::size_t>(lane)];
  if (partial.bytes.size() + bytes.size() > largest_message(lane)) partial = {{}, true};
  if (!partial.too_large) partial.bytes += bytes;
  if (kind == PieceKind::Part) return;
  if (!partial.too_large) report(LinkEvent::Kind::Message, lane, std::move(partial.bytes));
  partial = {};
}

void Connection::disconnected(std::uint32_t data) {
  std::exchange(peer_, nullptr)->data = nullptr;
  const auto ending = static_cast<Ending>(data);
  end(ending, name_ + (ending == Ending::Silent      ? " heard nothing from this side for too long"
                       : ending == Ending::Flooding  ? " was sent too many messages"
                       : ending == Ending::Malformed ? " could not read what it was sent"
                       : ending == Ending::Behind    ? " had more to send than this side could take"
                                                     : " closed the connection"));
}

void Connection::end(Ending ending, std::string reason) {
  if (!closing()) report(LinkEvent::Kind::Disconnected, Lane::Control, std::move(reason));
  stage_ = Stage::Ended;
  control_.drop_unsent();
  bulk_.drop_unsent();
  if (peer_ == nullptr) return;
  peer_->data = nullptr;
  TOCO_ENET(peer_disconnect_now)(std::exchange(peer_, nullptr), static_cast<enet_uint32>(ending));
}

void Connection::report(LinkEvent::Kind kind, Lane lane, std::string bytes) {
  event_bytes_ += bytes.size();
  events_.push_back({kind, id_, lane, std::move(bytes)});
}

std::optional<LinkEvent> Connection::take_event() {
  if (events_.empty()) return std::nullopt;
  LinkEvent event = std::move(events_.front());
  events_.pop_front();
  event_bytes_ -= event.bytes.size();
  return event;
}

bool Connection::congested() const {
  return events_.size() >= most_events || event_bytes_ >= most_event_bytes;
}

Link::Duration Connection::round_trip() const {
  return std::chrono::milliseconds(peer_ == nullptr ? 0 : peer_->roundTripTime);
}

std::size_t Connection::backlog(Lane lane) const {
  return lane == Lane::Control ? control_.backlog() : lane == Lane::Bulk ? bulk_.backlog() : 0;
}

}  // namespace toco::network
