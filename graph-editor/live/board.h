#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "graph-editor/live/runner.h"

namespace toco::editor::live {

/// Where the threads of a `Runner` leave what there is to show. Any thread may call it, and none waits long.
class Board {
 public:
  /// Of the lines that have not been taken, it keeps the latest so many.
  static constexpr std::size_t most_lines = 1000;

  explicit Board(std::function<void()> wake) : wake_(std::move(wake)) {}

  /// No call of `wake` runs or starts after it.
  void close();

  /// For what has changed elsewhere.
  void wake();

  void set_submitted(std::uint64_t meaning);
  void set_compiling(bool compiling);
  void count_compile();
  void set_analysis(std::shared_ptr<const Analysis> analysis);
  /// Takes the fields that are the game's own. `meaning` is that of the revision that it runs.
  void set_game(RunStatus game, std::optional<std::uint64_t> meaning);
  void set_stuck();
  void log(LogLine line);
  void set_observer(std::shared_ptr<Observer> observer);
  [[nodiscard]] std::shared_ptr<Observer> observer() const;

  [[nodiscard]] RunStatus status() const;
  [[nodiscard]] std::shared_ptr<const Analysis> analysis() const;
  std::vector<LogLine> take_log();

 private:
  /// `edit` runs under the lock, and tells whether there is something new.
  void change(const std::function<bool()>& edit);

  std::mutex waking_;
  std::function<void()> wake_;

  mutable std::mutex mutex_;
  RunStatus status_;
  std::optional<std::uint64_t> submitted_;
  std::optional<std::uint64_t> running_;
  std::shared_ptr<const Analysis> analysis_;
  std::deque<LogLine> log_;
  std::shared_ptr<Observer> observer_;
};

}  // namespace toco::editor::live
