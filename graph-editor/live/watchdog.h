#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "vm/machine.h"

namespace toco::editor::live {

/// Looks after work that may never end. A cancelled tick costs a replay, so one that is short, or as slow as
/// the last, is left to finish.
class Watchdog {
 public:
  /// `stuck` is called, on the thread of `run`, when some work has taken long.
  explicit Watchdog(std::function<void()> stuck) : stuck_(std::move(stuck)) {}

  /// Watches until `stop`.
  void run();
  /// Cancels the work that is running, and any that follows.
  void stop();

  /// Something waits for the game's thread, so the work there is cancelled if it takes long.
  void hurry();
  /// What was waiting has been taken.
  void relax();

  /// While it lives, the machine may be cancelled, once.
  class Work {
   public:
    Work(Watchdog& watchdog, Machine& machine);
    ~Work();
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;

   private:
    Watchdog* watchdog_;
  };

 private:
  using Clock = std::chrono::steady_clock;

  std::function<void()> stuck_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Machine* machine_ = nullptr;
  Clock::time_point since_;       ///< When the last work began.
  Clock::duration last_taken_{};  ///< By the last work that was left to finish.
  bool cancelled_ = false;
  bool hurried_ = false;
  bool asleep_ = false;
  bool stopped_ = false;
};

}  // namespace toco::editor::live
