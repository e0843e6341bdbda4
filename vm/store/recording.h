// A run as data: its program and all that reached it from outside. docs/recordings.md describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "vm/store/value.h"

namespace toco {

/// What the files that Toco names itself end in. A recording may have any name.
inline constexpr std::string_view recording_extension = ".tocorec";

/// Something that reached the run just before a tick.
struct RecordedEvent {
  enum class Kind : std::uint8_t {
    Input,    ///< The input `port` got `value`, as `store::to_value` gives it.
    Port,     ///< The values of `port` that follow in this take have the type `value`.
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

/// Creates or replaces the file.
/// @throws Error, and an older file is then whole.
void write_recording(const std::filesystem::path& file, const Recording& recording);

/// One block of a recording's file. A take without a program goes on with the one before it.
store::Value recording_block(const Recording& part);

}  // namespace toco
