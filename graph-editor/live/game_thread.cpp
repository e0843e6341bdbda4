#include "graph-editor/live/game_thread.h"

#include <algorithm>
#include <utility>

namespace toco::editor::live {

using Mode = Transport::Mode;

namespace {

/// Faster than real time, several ticks share a frame.
TimeStep::Seconds shortest_frame(double speed) { return TimeStep::Seconds(speed > 1 ? 0.01 : 0); }

}  // namespace

GameThread::GameThread(std::filesystem::path file, std::shared_ptr<Board> board)
    : file_(std::move(file)),
      board_(std::move(board)),
      watchdog_([this] { board_->set_stuck(); }),
      desk_([this] { send([] {}); }) {}

void GameThread::send(Job job, Haste haste) {
  const std::scoped_lock lock(mutex_);
  if (haste == Haste::Seek && last_job_seeks_ && !jobs_.empty()) jobs_.pop_back();
  last_job_seeks_ = haste == Haste::Seek;
  jobs_.push_back(std::move(job));
  if (haste != Haste::CanWait) watchdog_.hurry();
  changed_.notify_one();
}

void GameThread::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  watchdog_.stop();
  changed_.notify_one();
}

void GameThread::set_program(Playable playable) {
  std::unique_lock lock(mutex_);
  const bool is_new = std::exchange(last_sent_, playable.build.program).lock() != playable.build.program;
  lock.unlock();
  send(
      [this, playable = std::move(playable)]() mutable {
        if (playable.tweak.drag == values_.drag) playable.tweak = values_;
        if (game_) {
          game_->set_program(std::move(playable));
        } else {
          begin(std::move(playable));
        }
      },
      is_new ? Haste::CancelsLongTick : Haste::CanWait);
}

void GameThread::set_values(Tweak tweak) {
  send(
      [this, tweak = std::move(tweak)] {
        values_ = tweak;
        if (game_) game_->set_values(tweak);
      },
      Haste::CancelsLongTick);
}

void GameThread::set_view(PixelSize size) {
  const std::scoped_lock lock(mutex_);
  if (!size.empty()) view_ = size;
}

void GameThread::set_paused(bool paused) {
  send(
      [this, paused] {
        start_paused_ = paused;
        if (game_ && (!paused || is_moving()))
          game_->transport().set_mode(paused ? Mode::Paused : Mode::Live);
      },
      paused || board_->status().mode == Mode::Paused ? Haste::CancelsLongTick : Haste::CanWait);
}

void GameThread::restart() {
  send(
      [this] {
        if (!game_) return;
        start_paused_ = !is_moving() && game_->transport().failure().empty();
        const InputQueue held = game_->transport().game().input();
        begin(game_->playable());
        game_->transport().game().input() = held;
      },
      Haste::CancelsLongTick);
}

void GameThread::post(std::function<void(LiveGame&)> job) {
  send([this, job = std::move(job)] {
    if (game_) job(*game_);
  });
}

void GameThread::travel(std::function<void(time::Traveller&)> job) {
  send(
      [this, job = std::move(job)] {
        if (traveller_) job(*traveller_);
      },
      Haste::CancelsLongTick);
}

void GameThread::seek(BranchId branch, std::int32_t tick) {
  send(
      [this, branch, tick] {
        if (traveller_) traveller_->go_to(branch, tick);
      },
      Haste::Seek);
}

void GameThread::begin(Playable playable) {
  auto game = std::make_unique<LiveGame>(std::move(playable), file_, *board_, watchdog_, gpu_);
  traveller_ = std::make_unique<time::Traveller>(*game, desk_, *board_, watchdog_);
  game_ = std::move(game);
  if (start_paused_) game_->transport().set_mode(Mode::Paused);
  was_moving_ = false;
}

TimeStep::Seconds GameThread::tick_length() const {
  return TimeStep::Seconds(game_->session().machine().dt());
}

bool GameThread::is_moving() const { return game_ && game_->transport().mode() != Mode::Paused; }

void GameThread::run() {
  for (std::vector<Job> jobs; receive(jobs); jobs.clear()) {
    for (const Job& job : jobs) attempt(job);
    if (game_) attempt([this] { frame(); });
  }
  traveller_.reset();
  game_.reset();
  gpu_.reset();
}

bool GameThread::receive(std::vector<Job>& jobs) {
  std::unique_lock lock(mutex_);
  const auto asked = [this] { return stopped_ || !jobs_.empty(); };
  if (is_moving()) {
    const auto wait = std::max(time_step_.until_next_tick() / desk_.speed(), shortest_frame(desk_.speed()));
    changed_.wait_until(lock, last_frame_ + std::chrono::ceil<Clock::duration>(wait), asked);
  } else if (!traveller_ || !traveller_->is_busy()) {
    changed_.wait(lock, asked);
  }
  jobs.swap(jobs_);
  watchdog_.relax();
  return !stopped_;
}

void GameThread::attempt(const Job& job) {
  try {
    job();
  } catch (const std::exception& error) {
    board_->log({LogLine::Kind::Error, board_->status().tick, error.what()});
  }
}

void GameThread::frame() {
  if (traveller_->work()) return;
  // A snapshot brings its own rate.
  if (time_step_.tick() != tick_length()) time_step_ = TimeStep(tick_length());
  const double speed = desk_.speed();
  const Clock::time_point now = Clock::now();
  const Clock::duration elapsed = now - std::exchange(last_frame_, now);
  // A game that starts or resumes does so at once. A slow one goes tick by tick, so that it keeps answering.
  int ticks = was_moving_ ? time_step_.advance(elapsed * speed) : 1;
  if (slow_) ticks = std::min(ticks, 1);
  was_moving_ = is_moving();
  std::unique_lock lock(mutex_);
  const PixelSize view = view_;
  lock.unlock();

  traveller_->deliver_inputs(view);
  game_->advance(ticks, view);
  if (ticks > 0) slow_ = Clock::now() - now > ticks * tick_length();
  game_->publish();
  traveller_->publish();
}

}  // namespace toco::editor::live
