#include "graph-editor/inspect/bench.h"

namespace toco::editor::inspect {

Standpoint standpoint_of(live::LiveGame& game) {
  const Session& session = session_of(game);
  Standpoint here{session.history()->branch().id, session.machine().tick(), session.machine().program()};
  if (game.shows_edit()) {
    here.program = game.playable().build.program;
    here.tweak = game.playable().tweak;
  }
  return here;
}

Build build_on_view(live::LiveGame& game) {
  return game.shows_edit() ? game.playable().build : session_of(game).build();
}

bool sweep(live::LiveGame& game, std::int32_t from, std::int32_t to, const std::function<bool()>& visit) {
  return game.visit_past([&](Session& session) {
    session.seek(from);
    for (bool going = true; going && session.machine().tick() < to;) {
      if (!session.replay_tick([&] { going = visit(); })) break;
    }
  });
}

bool Bench::has_come(Clock::time_point time) {
  if (Clock::now() >= time) return true;
  reminder_.set(time, [this] { exchange->poke(); });
  return false;
}

}  // namespace toco::editor::inspect
