#pragma once

#include <chrono>
#include <cstdint>

#include "player/run_options.h"

namespace toco::player {

/// Tells a terminal how far a headless run is, once it has taken a second, unless each tick prints a line.
class TickProgress {
 public:
  TickProgress(const RunOptions& options, std::int64_t ticks);
  ~TickProgress();
  TickProgress(const TickProgress&) = delete;
  TickProgress& operator=(const TickProgress&) = delete;

  [[nodiscard]] bool is_shown() const { return is_shown_; }
  /// After how many ticks it next looks at the clock.
  [[nodiscard]] std::int32_t stride() const { return stride_; }

  /// Counts ticks that have run.
  void pass(std::int32_t ticks) {
    done_ += ticks;
    if (is_shown_ && done_ >= looked_at_ + stride_) look();
  }

 private:
  using Clock = std::chrono::steady_clock;

  void look();

  bool is_shown_;
  std::int64_t ticks_;
  std::int64_t done_ = 0;
  std::int64_t looked_at_ = 0;
  std::int32_t stride_ = 1;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_look_ = start_;
};

}  // namespace toco::player
