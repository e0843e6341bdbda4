#include "runtime/rollback/stream.h"

#include <algorithm>
#include <utility>

#include "vm/flat.h"
#include "vm/store/encoding.h"

namespace toco::rollback {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t largest_piece = 1000;
/// A packet is filled up to this with bytes that were sent before.
constexpr std::int64_t repeated_bytes = 500;
constexpr std::int64_t most_in_flight = std::int64_t{64} << 10;
constexpr std::size_t most_early = 256;
constexpr std::size_t most_at_once = 4;
constexpr std::size_t longest_header = 10;

/// The least time between packets: with new bytes, with old ones or an answer, and with nothing to say.
constexpr Time news_gap = 6ms;
constexpr Time repeat_gap = 20ms;
constexpr Time idle_gap = 100ms;
constexpr Time longest_round_trip = 5s;

std::uint32_t stamp_of(Time time) { return static_cast<std::uint32_t>(time.count()); }

void fields(auto& io, auto& packet) {
  io(packet.stamp, packet.echo, packet.head, packet.received, packet.offset, packet.bytes);
}

}  // namespace

std::string write_packet(const Packet& packet) {
  FlatWriter io;
  fields(io, packet);
  return std::move(io.bytes);
}

std::optional<Packet> read_packet(std::string_view bytes) {
  Packet packet;
  try {
    FlatReader io(bytes);
    fields(io, packet);
  } catch (const Error&) {
    return std::nullopt;
  }
  if (packet.head < 0 || packet.received < 0 || packet.offset < 0 || std::ssize(packet.bytes) > largest_piece)
    return std::nullopt;
  return packet;
}

void Stream::push(std::size_t kind, std::string_view body) {
  store::append_count(outbox_, body.size() * kinds + kind);
  outbox_ += body;
}

std::vector<std::string> Stream::packets(Time now, std::int32_t head) {
  if (cursor_ == acknowledged_) progress_at_ = now;
  if (now - progress_at_ > (round_trip_ != Time() ? round_trip_ * 3 / 2 + 3 * repeat_gap : 500ms)) {
    cursor_ = acknowledged_;
    progress_at_ = now;
  }
  const std::int64_t limit = acknowledged_ + std::min<std::int64_t>(std::ssize(outbox_), most_in_flight);
  const Time gap = cursor_ < limit ? news_gap : owes_answer_ || !outbox_.empty() ? repeat_gap : idle_gap;
  if (sent_at_ && now - *sent_at_ < gap) return {};
  sent_at_ = now;
  owes_answer_ = false;

  Packet packet{.stamp = stamp_of(now), .head = head, .received = received_};
  if (stamp_) packet.echo = *stamp_ + stamp_of(now - stamp_at_);
  std::vector<std::string> made;
  do {
    const std::int64_t end = std::min(limit, cursor_ + largest_piece);
    packet.offset = std::min(cursor_, std::max(acknowledged_, end - repeated_bytes));
    packet.bytes = std::string_view(outbox_).substr(packet.offset - acknowledged_, end - packet.offset);
    made.push_back(write_packet(packet));
    cursor_ = end;
  } while (cursor_ < limit && made.size() < most_at_once);
  sent_ = std::max(sent_, cursor_);
  return made;
}

std::optional<std::int32_t> Stream::receive(std::string_view message, Time now) {
  const std::optional<Packet> packet = read_packet(message);
  if (!packet || packet->received > sent_ || packet->offset > received_ + most_in_flight) return std::nullopt;
  if (packet->received > acknowledged_) {
    outbox_.erase(0, packet->received - acknowledged_);
    acknowledged_ = packet->received;
    cursor_ = std::max(cursor_, acknowledged_);
    progress_at_ = now;
  }
  add_piece(packet->offset, packet->bytes);

  if (stamp_ && static_cast<std::int32_t>(packet->stamp - *stamp_) <= 0) return std::nullopt;
  stamp_ = packet->stamp;
  stamp_at_ = now;
  if (const Time sample(stamp_of(now) - packet->echo.value_or(0));
      packet->echo && sample < longest_round_trip)
    round_trip_ += (sample - round_trip_) / (round_trip_ == Time() ? 1 : 16);
  return packet->head;
}

void Stream::add_piece(std::int64_t offset, std::string_view bytes) {
  if (bytes.empty()) return;
  owes_answer_ = true;
  if (offset > received_) {
    if (early_.size() < most_early && bytes.size() > early_[offset].size()) early_[offset] = bytes;
    return;
  }
  inbox_.erase(0, std::exchange(popped_, 0));
  const auto append = [this](std::int64_t start, std::string_view piece) {
    piece.remove_prefix(std::min<std::size_t>(received_ - start, piece.size()));
    inbox_ += piece;
    received_ += std::ssize(piece);
  };
  append(offset, bytes);
  for (auto first = early_.begin(); first != early_.end() && first->first <= received_;
       first = early_.erase(first))
    append(first->first, first->second);
}

std::optional<Stream::Record> Stream::pop(std::size_t largest) {
  store::Cursor in{std::string_view(inbox_).substr(popped_)};
  const auto goes_on = [](char byte) { return (byte & 0x80) != 0; };
  if (in.rest.size() < longest_header && std::ranges::all_of(in.rest, goes_on)) return std::nullopt;
  const std::uint64_t header = in.take_count();
  if (header / kinds > largest) throw store::Damaged("it is too large");
  if (header / kinds > in.rest.size()) return std::nullopt;
  const Record record{header % kinds, in.take(header / kinds)};
  popped_ = inbox_.size() - in.rest.size();
  return record;
}

}  // namespace toco::rollback
