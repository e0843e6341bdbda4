#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/rollback/journal.h"

namespace toco::rollback {

/// Makes the host's state after a past tick again, from its journal, for a guest whose hash differs there.
/// It does so a few ticks at a time, so that the game goes on.
class Inquiry {
 public:
  /// One of the two is empty.
  struct Result {
    std::string packed_state;
    std::string finding;
  };

  /// `journal` is that of `host`, and must have the tick.
  Inquiry(const Journal& journal, Machine& host, std::int32_t tick);

  /// Runs one tick, and gives the result with the last.
  /// @throws Error if the tick fails, or the state is too large to send.
  std::optional<Result> step();

 private:
  std::int32_t tick_;
  std::uint32_t hash_;
  Take take_;
  store::Value present_;  ///< The host's state at the take's end.
  Machine machine_;
  InputFeeder feeder_;
};

}  // namespace toco::rollback
