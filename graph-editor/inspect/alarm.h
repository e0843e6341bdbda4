#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "compiler/inspect/inspector.h"

namespace toco::editor::inspect {

using Clock = std::chrono::steady_clock;

/// Calls a function at a time, on a thread that it starts when it is first set. The function runs under its
/// lock, so it must be short.
class Alarm {
 public:
  Alarm() = default;
  ~Alarm();
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;

  /// If it is set already, the earlier time holds.
  void set(Clock::time_point when, std::function<void()> ring);
  /// Nothing rings after it returns.
  void clear();
  /// Rings at once, if it is set.
  void hasten();

  /// Runs `questions` of `moment`. False if they were cancelled for taking longer than `limit`.
  /// @throws what they do otherwise.
  bool bound(Moment& moment, Clock::duration limit, const std::function<void()>& questions);

 private:
  void run();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> ring_;
  Clock::time_point when_;
  Clock::time_point wakes_at_;  ///< Setting it for later than this need not wake the thread.
  bool stopped_ = false;
  std::thread thread_;
};

}  // namespace toco::editor::inspect
