#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <optional>
#include <vector>

#include "runtime/session.h"

namespace toco::rollback {

/// The last confirmed ticks of a machine, as a recording and with their hashes. It keeps between two and
/// three stretches, each of which starts with a snapshot.
class Journal {
 public:
  /// Forgets all. A stretch has that many ticks.
  void restart(std::int32_t stretch);

  /// Call these before the tick's inputs are given, once they are, and after the tick.
  void begin_tick(const Machine& machine);
  void add_inputs(const Machine& machine);
  void end_tick(std::uint32_t hash);

  /// That of the state after the tick; none if it is not kept.
  [[nodiscard]] std::optional<std::uint32_t> hash_after(std::int32_t tick) const;
  /// From the last snapshot that is no later than `tick`, or else the oldest, to the newest tick. It has no
  /// program. There must have been a tick.
  [[nodiscard]] Take take_from(std::int32_t tick) const;

  /// Writes all that it keeps, with the program and its assets, and makes the file's folder.
  /// @throws Error
  void save(const std::filesystem::path& file, const Session& session) const;

 private:
  struct Stretch {
    Take take;
    std::vector<std::uint32_t> hashes;
  };

  std::int32_t length_ = 1;
  std::deque<Stretch> stretches_;
  InputRecorder recorder_;
};

}  // namespace toco::rollback
