#include "player/tick_progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "player/console.h"

namespace toco::player {

TickProgress::TickProgress(const RunOptions& options, std::int64_t ticks)
    : is_shown_((options.at || options.print.value_or(Print::All) != Print::All) && shows_progress()),
      ticks_(ticks) {}

TickProgress::~TickProgress() {
  if (is_shown_) show_progress("");
}

void TickProgress::look() {
  using namespace std::chrono_literals;
  constexpr std::int32_t longest_stride = 1 << 28;
  const Clock::time_point now = Clock::now();
  const bool too_soon = now - std::exchange(last_look_, now) < 100ms;
  stride_ = std::clamp(too_soon ? stride_ * 2 : stride_ / 2, 1, longest_stride);
  looked_at_ = done_;
  if (now - start_ >= 1s && done_ < ticks_)
    show_progress(fmt::format("[{:3}%] {} of {} ticks", 100 * done_ / ticks_, done_, ticks_));
}

}  // namespace toco::player
