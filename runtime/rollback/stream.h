// Records that arrive once and in order over a lane that loses, repeats and reorders packets. Each packet
// repeats the newest bytes that are not yet acknowledged, so a loss costs no round trip.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace toco::rollback {

/// Since any fixed moment.
using Time = std::chrono::microseconds;

/// One message of the lane for inputs.
struct Packet {
  std::uint32_t stamp = 0;            ///< The low bits of the sender's time.
  std::optional<std::uint32_t> echo;  ///< The newest stamp that it has had, plus the time since.
  std::int32_t head = 0;              ///< The host's clock, or a guest's first unconfirmed tick.
  std::int64_t received = 0;          ///< How many of the other side's bytes it has.
  std::int64_t offset = 0;            ///< Where `bytes` lie among its own.
  std::string_view bytes;
};

std::string write_packet(const Packet& packet);
/// None if the bytes are no packet. It points into them.
std::optional<Packet> read_packet(std::string_view bytes);

/// Both ways of one connection.
class Stream {
 public:
  static constexpr std::uint64_t kinds = 16;

  struct Record {
    std::size_t kind = 0;
    std::string_view body;
  };

  /// An empty record takes one byte.
  void push(std::size_t kind, std::string_view body);
  /// What is to be sent now: a few packets at most, and often none.
  std::vector<std::string> packets(Time now, std::int32_t head);
  /// The bytes that the other side is not known to have.
  [[nodiscard]] std::size_t backlog() const { return outbox_.size(); }

  /// Takes a packet in, and gives its `head` if it is the newest so far. One that is faulty, repeated or too
  /// far ahead changes nothing. Call `pop` until it gives nothing before the next.
  std::optional<std::int32_t> receive(std::string_view message, Time now);
  /// The next whole record, which is valid until the next call.
  /// @throws store::Damaged if it claims more than `largest` bytes. The stream cannot go on then.
  std::optional<Record> pop(std::size_t largest);

  /// Smoothed, and zero until it is known.
  [[nodiscard]] Time round_trip() const { return round_trip_; }

 private:
  void add_piece(std::int64_t offset, std::string_view bytes);

  std::string outbox_;  ///< From `acknowledged_` on.
  std::int64_t acknowledged_ = 0;
  std::int64_t cursor_ = 0;  ///< Where sending goes on.
  std::int64_t sent_ = 0;    ///< The furthest that it has been.
  std::optional<Time> sent_at_;
  Time progress_at_{};
  bool owes_answer_ = false;

  std::string inbox_;  ///< It ends at `received_`.
  std::size_t popped_ = 0;
  std::int64_t received_ = 0;
  std::map<std::int64_t, std::string> early_;
  std::optional<std::uint32_t> stamp_;
  Time stamp_at_{};
  Time round_trip_{};
};

}  // namespace toco::rollback
