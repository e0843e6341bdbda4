// What a host and a guest tell each other on the reliable lanes. docs/network.md gives the order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "runtime/rollback/identity.h"
#include "runtime/rollback/stream.h"

namespace toco::rollback {

constexpr std::int32_t most_seats = 8;
constexpr std::int32_t no_seat = -1;
constexpr std::int32_t most_delay = 30;
constexpr std::int32_t largest_window = 10'000;

/// In a stream from the host, a record is a turn of the row of its kind, or the hash of the next confirmed
/// tick. A guest's records are its own turns, of kind 0, so it has no way to name a tick or a seat.
constexpr std::size_t hash_record = Stream::kinds - 1;
constexpr std::size_t largest_player_turn = std::size_t{66} << 10;
constexpr std::size_t largest_host_turn = std::size_t{1} << 20;

/// What the host decides for all.
struct Rules {
  std::int32_t seats = 2;
  /// How many ticks a machine may be past the last confirmed one.
  std::int32_t window = 60;
  /// The real time of one tick.
  std::int64_t tick_nanoseconds = 16'666'667;

  /// How many ticks that time lasts.
  [[nodiscard]] double ticks_in(Time time) const {
    return static_cast<double>(time.count()) * 1000 / static_cast<double>(tick_nanoseconds);
  }
};

/// A guest's first message. Its start, up to the release, and the whole of `Farewell` never change, so that
/// any two releases can say that they differ.
struct Hello {
  Identity identity;
  bool plays = true;
  std::string secret;  ///< That of the seat that it comes back to, or empty.
};

/// The sender is going, and waits for the other side to close the connection.
struct Farewell {
  enum class Kind : std::uint8_t {
    Done,
    Refused,  ///< Trying again will not help.
    Dropped,  ///< The guest may come back.
  };
  Kind kind = Kind::Done;
  std::string reason;
};

/// The guest is let in. Until the game starts, it is sent again whenever `missing` changes.
struct Admitted {
  std::int32_t seat = no_seat;
  std::string secret;
  std::int32_t missing = 0;  ///< The players that the host still waits for.
};

/// Both streams start at this tick. Unless that is 0, the state before it comes on the bulk lane.
struct Start {
  Rules rules;
  std::int32_t tick = 0;
};

/// The guest's state after this tick has another hash than the host's. The host answers with its state on the
/// bulk lane, or with a `Finding`.
struct Desync {
  std::int32_t tick = 0;
};

/// What differs, from the side that found out.
struct Finding {
  std::string text;
};

using Message = std::variant<Hello, Farewell, Admitted, Start, Desync, Finding>;

std::string write_message(const Message& message);

/// None if the bytes are no message, or one with a number out of its range. Texts are cut to a few hundred
/// bytes, and cannot steer a terminal.
std::optional<Message> read_message(std::string_view bytes);

}  // namespace toco::rollback
