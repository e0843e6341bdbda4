#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "graph-editor/time/rerun.h"

namespace toco::editor::live {
class Board;
class LiveGame;
class Watchdog;
}  // namespace toco::editor::live

namespace toco::editor::time {

/// A recorded test, ready to be shown.
struct TestRun {
  std::string name;
  std::shared_ptr<const Script> recorded;
  std::shared_ptr<const Script>
      carried;            ///< The same in the names of the latest program. It has no `builds`.
  std::int32_t tick = 0;  ///< The one to show.
};

/// Moves one run of the game through time and changes its past, on the game's thread. All its ticks are ticks
/// on view. What it is asked and cannot do, it tells the desk.
///
/// Whatever takes long is a *task*, which `work` does bit by bit. A new task, a seek or playing ends it.
class Traveller {
 public:
  /// All must outlive it.
  Traveller(live::LiveGame& game, Desk& desk, live::Board& board, live::Watchdog& watchdog);
  Traveller(const Traveller&) = delete;
  Traveller& operator=(const Traveller&) = delete;

  /// Pauses there, or as near as the branch reaches.
  void go_to(BranchId branch, std::int32_t tick);
  /// Ends the task, and gives the transport for whatever else is to be done.
  Transport& take_over();

  /// Runs a tick of this branch again, as the start of a new one, with a part of a state replaced by what
  /// `text` spells. A branch that is no more than an edit of the same tick gives way to the new one.
  void edit_state(std::int32_t tick, const StatePlace& place, const std::string& text);
  /// Gives one of the program's own inputs a value on the next new tick, which runs at once if the game is
  /// not live.
  void send(const std::string& port, const std::string& text);

  /// As in `toco run`, and with its file. A load starts a branch with no past.
  void quick_save();
  void quick_load();

  /// Tasks. This one runs the inputs from the tick on view to the branch's end through the latest program.
  void replay();
  /// Runs a test's inputs through the latest program, in a branch with no past.
  void show_test(TestRun test);
  /// Hands over the start and inputs of some ticks of this branch, and whether the latest program ran them
  /// all.
  void cut_test(Span span, std::function<void(Take, bool as_seen)> done);

  [[nodiscard]] bool is_busy() const { return reader_ || rerun_; }
  /// Does a few milliseconds of the task. True if there is more, and the game must not be shown or moved.
  bool work();
  /// Call it before each frame's ticks.
  void deliver_inputs(PixelSize view);
  /// Puts how it stands on the desk.
  void publish();

 private:
  struct Spot {
    BranchId branch{};
    std::int32_t tick = 0;
    friend bool operator==(Spot, Spot) = default;
  };

  [[nodiscard]] Spot here() const;
  void attempt(std::string_view failure, const std::function<void()>& action);
  void tell(std::string message, bool is_error = false);
  void give_inputs();
  void note_tick();
  void start_task(std::string title, Span span);
  void step_task();
  void end_task();
  void rewrite_tick(std::int32_t tick, const StatePlace& place, const std::string& text);
  [[nodiscard]] Overview describe() const;
  void publish_states(const std::optional<Unfolded>& unfolded);

  live::LiveGame* game_;
  Session* session_;
  Desk* desk_;
  live::Board* board_;
  live::Watchdog* watchdog_;
  std::uint64_t run_;

  std::map<BranchId, std::string> origins_;
  std::map<BranchId, Comparison> comparisons_;
  std::optional<BranchId> last_edit_;
  std::map<std::string, std::string> unsent_;
  TickInputs coming_inputs_;

  std::string task_;
  std::string task_origin_;
  Span task_span_;
  Spot after_task_;
  std::optional<ScriptReader> reader_;
  std::function<void(Script)> when_read_;
  std::optional<Rerun> rerun_;

  std::unique_ptr<Ghost> ghost_;
  BranchId haunted_{};
  std::optional<std::pair<Spot, Unfolded>> tabulated_;
  std::chrono::steady_clock::time_point next_table_;
};

}  // namespace toco::editor::time
