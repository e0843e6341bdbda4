#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "graph-editor/live/live_game.h"
#include "graph-editor/time/traveller.h"
#include "runtime/time_step.h"

namespace toco::editor::live {

/// Runs a `LiveGame` in real time, and between its frames whatever other threads ask for, in order. It sleeps
/// while the game is paused and nothing is asked.
class GameThread {
 public:
  GameThread(std::filesystem::path file, std::shared_ptr<Board> board);

  /// These two need a thread each, and return after `stop`.
  void run();
  void watch() { watchdog_.run(); }
  void stop();

  /// These may be called from any thread, and do not wait.
  void set_program(Playable playable);
  void set_values(Tweak tweak);
  void set_view(PixelSize size);
  void set_paused(bool paused);
  void restart();
  /// It is dropped if there is no program by then.
  void post(std::function<void(LiveGame&)> job);
  void travel(std::function<void(time::Traveller&)> job);
  void seek(BranchId branch, std::int32_t tick);
  time::Desk& desk() { return desk_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Job = std::function<void()>;
  enum class Haste : std::uint8_t { CanWait, CancelsLongTick, Seek };

  void send(Job job, Haste haste = Haste::CanWait);
  /// False after `stop`.
  bool receive(std::vector<Job>& jobs);
  void attempt(const Job& job);
  void begin(Playable playable);
  void frame();
  [[nodiscard]] bool is_moving() const;
  [[nodiscard]] TimeStep::Seconds tick_length() const;

  std::filesystem::path file_;
  std::shared_ptr<Board> board_;
  Watchdog watchdog_;
  time::Desk desk_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Job> jobs_;
  bool last_job_seeks_ = false;
  std::weak_ptr<Program> last_sent_;
  PixelSize view_{1280, 720};
  bool stopped_ = false;

  // The rest is for the thread of `run` alone.
  SharedGpu gpu_;
  std::unique_ptr<LiveGame> game_;
  std::unique_ptr<time::Traveller> traveller_;  ///< There is one while there is a game.
  Tweak values_;
  bool start_paused_ = false;
  TimeStep time_step_{TimeStep::Seconds(MachineOptions().dt)};  ///< It follows the game's `dt`.
  Clock::time_point last_frame_;
  bool was_moving_ = false;
  bool slow_ = false;  ///< The last ticks took longer than they stand for.
};

}  // namespace toco::editor::live
