// A run as data: its program and all that reached it from outside. docs/recordings.md describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "vm/store/value.h"

namespace toco {

/// Something that reached the run just before a tick.
struct RecordedEvent {
  enum class Kind : std::uint8_t {
    Input,    ///< The input `port` got `value`, which is typed and named as in a snapshot.
    Program,  ///< The run changed to the program `value`, and kept its state.
  };

  std::int32_t tick = 0;
  Kind kind = Kind::Input;
  std::string port;
  store::Value value;
  friend bool operator==(const RecordedEvent&, const RecordedEvent&) = default;
};

/// Ticks that ran one after another. A run starts a new take when it jumps: to a snapshot, or into its past.
struct Take {
  store::Value program;               ///< The one that it starts with, as the compiler stores it.
  store::Value snapshot;              ///< What it starts from; none for a program that starts afresh.
  std::int32_t first = 0;             ///< Its first tick.
  std::int32_t end = 0;               ///< The tick after its last.
  std::vector<RecordedEvent> events;  ///< In order; their ticks lie from `first` to before `end`.
  friend bool operator==(const Take&, const Take&) = default;
};

struct Recording {
  float dt = 1.0F / 60;
  std::vector<Take> takes;  ///< In the order in which they were played; at least one.
  friend bool operator==(const Recording&, const Recording&) = default;
};

/// @throws Error, naming the file and the cause, if it is missing, cut short, altered, foreign or newer.
Recording read_recording(const std::filesystem::path& file);

/// A take as a value, for keeping it in a file of another kind.
store::Value to_value(const Take& take);

/// @throws store::Damaged
Take take_of(const store::Value& value);

}  // namespace toco
