#include "graph-editor/live/watchdog.h"

#include <algorithm>
#include <utility>

namespace toco::editor::live {
namespace {

using namespace std::chrono_literals;

constexpr auto period = 50ms;
constexpr std::chrono::steady_clock::duration least_grace = 100ms;
constexpr std::chrono::steady_clock::duration stuck_after = 1s;

/// A request that came too late for its tick must not stop the next. A cancelled `step` changes nothing else.
void use_up_cancel(Machine& machine) {
  machine.cancel();
  try {
    machine.step();
  } catch (const Cancelled&) {
    return;
  }
}

}  // namespace

void Watchdog::run() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    const Clock::duration taken = Clock::now() - since_;
    const Clock::duration grace = std::clamp(3 * last_taken_, least_grace, stuck_after);
    if (machine_ != nullptr && taken > stuck_after) stuck_();
    if (machine_ != nullptr && hurried_ && taken > grace && !std::exchange(cancelled_, true))
      machine_->cancel();
    // While the game runs it looks now and then, which is cheaper than being woken for every tick.
    asleep_ = machine_ == nullptr && taken > stuck_after;
    if (asleep_) {
      changed_.wait(lock);
    } else {
      changed_.wait_for(lock, period);
    }
  }
}

void Watchdog::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  if (machine_ != nullptr) machine_->cancel();
  changed_.notify_one();
}

void Watchdog::hurry() {
  const std::scoped_lock lock(mutex_);
  hurried_ = true;
}

void Watchdog::relax() {
  const std::scoped_lock lock(mutex_);
  hurried_ = false;
}

Watchdog::Work::Work(Watchdog& watchdog, Machine& machine) : watchdog_(&watchdog) {
  const std::scoped_lock lock(watchdog.mutex_);
  watchdog.machine_ = &machine;
  watchdog.since_ = Clock::now();
  watchdog.cancelled_ = false;
  if (watchdog.stopped_) machine.cancel();
  if (watchdog.asleep_) watchdog.changed_.notify_one();
}

Watchdog::Work::~Work() {
  const std::scoped_lock lock(watchdog_->mutex_);
  Machine& machine = *std::exchange(watchdog_->machine_, nullptr);
  if (watchdog_->cancelled_) {
    use_up_cancel(machine);
  } else {
    watchdog_->last_taken_ = Clock::now() - watchdog_->since_;
  }
}

}  // namespace toco::editor::live
