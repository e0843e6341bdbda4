#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "runtime/game.h"
#include "runtime/overlay/notices.h"
#include "runtime/replay.h"
#include "runtime/session.h"

namespace toco {

/// What came of an edit to the program's files: a program, or else the errors.
struct Edit {
  Build build;
  std::string errors;
};

struct TransportOptions {
  /// Stops after this many new ticks; without it, when the window is closed.
  std::optional<std::int64_t> ticks;
  /// Called before each new tick, after the devices have set their ports, so what it sets wins. May be empty.
  std::function<void()> before_tick;
  /// Called after each new tick. May be empty.
  std::function<void()> after_tick;
  /// Where new ticks come from, in place of the devices.
  Replay* replay = nullptr;
  /// Gives each edit once, without waiting. May be empty.
  std::function<std::optional<Edit>()> next_edit;
  /// Gets a line for the terminal. May be empty.
  std::function<void(const std::string&)> report;
  /// The file of quick save and load.
  std::filesystem::path quick_save;
  /// A program that quits is paused, and not `finished`.
  bool outlives_quit = false;
  /// Stores a span as a test, and gives its file. May be empty.
  std::function<std::filesystem::path(const Take&)> save_test;
};

/// Moves a game through time, as the buttons of a tape recorder do, and takes edits in. It needs no window.
/// All that moves the game off its present needs the session's history.
class Transport {
 public:
  enum class Mode : std::uint8_t {
    Live,  ///< Runs new ticks, with the latest program.
    Paused,
    Backward,  ///< Plays the branch backward, and pauses at its start.
    Forward,   ///< Plays the branch forward, and pauses at its end.
  };

  /// What a recorded test spans if no start was marked.
  static constexpr float test_seconds = 10;

  /// `session` must outlive it.
  /// @throws Error if `screen` has the wrong type.
  Transport(Session& session, TransportOptions options);

  [[nodiscard]] const Session& session() const { return *session_; }
  [[nodiscard]] const TransportOptions& options() const { return options_; }
  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] std::optional<std::int32_t> mark() const { return mark_; }
  /// Whether `TransportOptions::ticks` have run, or the program has quit.
  [[nodiscard]] bool finished() const { return ticks_left_ <= 0; }
  /// The program of new ticks.
  [[nodiscard]] const Build& latest() const { return latest_; }
  /// The error that it is paused for, or empty.
  [[nodiscard]] const std::string& failure() const { return failure_; }
  Game& game() { return game_; }
  Notices& notices() { return notices_; }

  /// Takes in an edit, and moves by the `ticks` of one frame. `target` and `draw` are as for `Game::run`.
  /// If a tick fails and an edit could mend that, it pauses and shows the error.
  /// @throws Error if a tick fails otherwise.
  void advance(std::int64_t ticks, PixelSize target, bool draw);

  void set_mode(Mode mode);
  /// Pauses and shows the error, until the next edit or change of mode.
  void stop_for(const Error& error);
  /// Pauses, and moves by so many ticks. Those past the end of the branch are new ones.
  void step(std::int32_t ticks);
  /// Pauses before that tick of a branch, or as near to it as the branch reaches.
  void go_to(BranchId branch, std::int32_t tick);
  /// Pauses in the next (1) or previous (-1) branch, at the same tick if it has that.
  void switch_branch(int direction);

  void quick_save();
  void quick_load();
  /// Makes this tick the start of the next recorded test.
  void set_mark();
  /// Saves the ticks from the mark up to this one as a test.
  void save_test();

 private:
  void take_edit();
  void apply_latest();
  void refuse_edit(const std::string& errors);
  void run_new(std::int64_t ticks, PixelSize target, bool draw);
  bool replay_known_tick();
  void play_recording(std::int64_t ticks, PixelSize target, bool draw);
  void play(std::int64_t ticks, PixelSize target, bool draw);
  void seek(std::int32_t tick);
  void tell(const std::string& message, Notices::Tone tone = Notices::Tone::Plain);
  void tell_changes(const StateChanges& changes);
  void report(const std::string& line) const;

  Session* session_;
  TransportOptions options_;
  Game game_;
  Notices notices_;
  Build latest_;
  std::string failure_;
  Mode mode_ = Mode::Live;
  std::int64_t ticks_left_;
  std::int32_t steps_due_ = 0;
  std::optional<std::int32_t> mark_;
  bool has_run_ = false;
  bool told_of_recording_ = false;
};

}  // namespace toco
