#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "graph-editor/live/board.h"
#include "graph-editor/live/recipe.h"

namespace toco::editor::live {

/// Analyses and compiles the latest that was asked for, on threads that keep it alive.
///
/// The compiler cannot be interrupted. So when a job takes long and another revision is waiting, the job is
/// left to finish beside the next, and its results count only if nothing newer has come by then.
class Builder : public std::enable_shared_from_this<Builder> {
 public:
  /// `deliver` gets each program in order, under a lock, and may get the same one again.
  Builder(std::shared_ptr<Board> board, std::function<void(Playable)> deliver)
      : board_(std::move(board)), deliver_(std::move(deliver)) {}

  /// Starts jobs until `stop`.
  void run();
  void stop();

  void request(std::shared_ptr<const Revision> revision, Tweak tweak);

 private:
  using Clock = std::chrono::steady_clock;
  struct Job {
    std::uint64_t number = 0;
    std::shared_ptr<const Revision> revision;
    Tweak tweak;
  };

  void start();
  void work(const Job& job, Recipe recipe);

  std::shared_ptr<Board> board_;
  std::function<void(Playable)> deliver_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Job wanted_;
  Job started_;  ///< The latest.
  Clock::time_point started_at_;
  Recipe recipe_;
  std::uint64_t finished_ = 0;  ///< This and the next two are the highest numbers of such jobs.
  std::uint64_t analysed_ = 0;
  std::uint64_t delivered_ = 0;
  int running_ = 0;
  bool stopped_ = false;
};

}  // namespace toco::editor::live
