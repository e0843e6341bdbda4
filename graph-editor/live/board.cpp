#include "graph-editor/live/board.h"

#include <tuple>
#include <utility>

namespace toco::editor::live {

void Board::change(const std::function<bool()>& edit) {
  if (const std::scoped_lock lock(mutex_); !edit()) return;
  const std::scoped_lock lock(waking_);
  if (wake_) wake_();
}

void Board::close() {
  const std::scoped_lock lock(waking_);
  wake_ = nullptr;
}

void Board::wake() {
  change([] { return true; });
}

void Board::set_submitted(std::uint64_t meaning) {
  change([&] { return std::exchange(submitted_, meaning) != meaning; });
}

void Board::set_compiling(bool compiling) {
  change([&] { return std::exchange(status_.compiling, compiling) != compiling; });
}

void Board::count_compile() {
  change([&] { return ++status_.compiles != 0; });
}

void Board::set_analysis(std::shared_ptr<const Analysis> analysis) {
  // The old one is freed outside the lock.
  change([&] {
    analysis_.swap(analysis);
    return true;
  });
}

void Board::set_game(RunStatus game, std::optional<std::uint64_t> meaning) {
  const auto own = [](RunStatus& s) {
    return std::tie(s.has_program, s.stuck, s.mode, s.tick, s.failure, s.picture, s.outputs, s.takes_pads,
                    s.takes_text);
  };
  change([&] {
    if (own(game) == own(status_) && meaning == running_) return false;
    game.compiling = status_.compiling;
    game.compiles = status_.compiles;
    std::swap(game, status_);
    running_ = meaning;
    return true;
  });
}

void Board::set_stuck() {
  change([&] { return !std::exchange(status_.stuck, true); });
}

void Board::log(LogLine line) {
  change([&] {
    log_.push_back(std::move(line));
    if (log_.size() > most_lines) log_.pop_front();
    return true;
  });
}

void Board::set_observer(std::shared_ptr<Observer> observer) {
  const std::scoped_lock lock(mutex_);
  observer_ = std::move(observer);
}

std::shared_ptr<Observer> Board::observer() const {
  const std::scoped_lock lock(mutex_);
  return observer_;
}

RunStatus Board::status() const {
  const std::scoped_lock lock(mutex_);
  RunStatus status = status_;
  status.current = running_ && running_ == submitted_;
  return status;
}

std::shared_ptr<const Analysis> Board::analysis() const {
  const std::scoped_lock lock(mutex_);
  return analysis_;
}

std::vector<LogLine> Board::take_log() {
  const std::scoped_lock lock(mutex_);
  std::vector<LogLine> lines(std::make_move_iterator(log_.begin()), std::make_move_iterator(log_.end()));
  log_.clear();
  return lines;
}

}  // namespace toco::editor::live
