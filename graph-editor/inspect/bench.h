#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "graph-editor/inspect/alarm.h"
#include "graph-editor/inspect/subjects.h"
#include "graph-editor/live/live_game.h"

namespace toco::editor::inspect {

/// Where a game stands, and what its picture is of.
struct Standpoint {
  BranchId branch{};
  std::int32_t tick = 0;  ///< The one that the machine would run next.
  std::shared_ptr<Program> program;
  live::Tweak tweak;
  friend bool operator==(const Standpoint&, const Standpoint&) = default;
};

Standpoint standpoint_of(live::LiveGame& game);
/// The program that made the picture.
Build build_on_view(live::LiveGame& game);
inline const Session& session_of(live::LiveGame& game) { return game.transport().session(); }
inline bool is_paused(live::LiveGame& game) { return game.transport().mode() == Transport::Mode::Paused; }
inline bool is_live(live::LiveGame& game) { return game.transport().mode() == Transport::Mode::Live; }

/// Runs the ticks from `from` up to `to` again. `visit` is called when the machine has a tick's inputs, and
/// gives false to stop. The machine is then put back. False if it was cut short from outside.
bool sweep(live::LiveGame& game, std::int32_t from, std::int32_t to, const std::function<bool()>& visit);

/// What the parts of the debugger that work on the game's thread share.
class Bench {
 public:
  Bench(const std::filesystem::path& file, const std::shared_ptr<Exchange>& meeting)
      : exchange(meeting), subjects(file, meeting), lender(*meeting) {}

  /// False until `time`, and then a frame comes even if the game is paused.
  bool has_come(Clock::time_point time);

  std::shared_ptr<Exchange> exchange;
  std::shared_ptr<const Wishes> wishes;
  Subjects subjects;
  Lender lender;
  Alarm limits;                 ///< For the questions of borrowed ticks.
  Clock::duration tick_cost{};  ///< Of recent new ticks.

 private:
  Alarm reminder_;
};

}  // namespace toco::editor::inspect
