#include "graph-editor/inspect/alarm.h"

#include <algorithm>
#include <utility>

namespace toco::editor::inspect {

Alarm::~Alarm() {
  std::unique_lock lock(mutex_);
  stopped_ = true;
  changed_.notify_one();
  lock.unlock();
  if (thread_.joinable()) thread_.join();
}

void Alarm::set(Clock::time_point when, std::function<void()> ring) {
  const std::scoped_lock lock(mutex_);
  when_ = ring_ ? std::min(when_, when) : when;
  ring_ = std::move(ring);
  if (!thread_.joinable()) thread_ = std::thread(&Alarm::run, this);
  if (when_ < wakes_at_) changed_.notify_one();
}

void Alarm::clear() {
  const std::scoped_lock lock(mutex_);
  ring_ = nullptr;
}

void Alarm::hasten() {
  const std::scoped_lock lock(mutex_);
  if (ring_) std::exchange(ring_, nullptr)();
}

void Alarm::run() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    if (when_ > Clock::now()) {
      wakes_at_ = when_;
      changed_.wait_until(lock, wakes_at_);
    } else if (ring_) {
      std::exchange(ring_, nullptr)();
    } else {
      wakes_at_ = Clock::time_point::max();
      changed_.wait(lock);
    }
  }
}

bool Alarm::bound(Moment& moment, Clock::duration limit, const std::function<void()>& questions) {
  const auto disarm = [&] {
    clear();
    moment.forget_cancel();
  };
  set(Clock::now() + limit, [&moment] { moment.cancel(); });
  bool finished = true;
  try {
    questions();
  } catch (const Cancelled&) {
    finished = false;
  } catch (...) {
    disarm();
    throw;
  }
  disarm();
  return finished;
}

}  // namespace toco::editor::inspect
