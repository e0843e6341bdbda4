#include "graph-editor/time/rerun.h"

#include <fmt/core.h>

namespace toco::editor::time {

Rerun::Rerun(Session& session, live::Playable playable, std::shared_ptr<const Script> script,
             std::shared_ptr<const Script> old)
    : session_(&session),
      playable_(std::move(playable)),
      script_(std::move(script)),
      feeder_(script_->take),
      ghost_(std::make_unique<Ghost>(std::move(old))),
      branch_(session.history()->branch().id),
      comparison_{{script_->take.first, script_->take.first}} {}

void Rerun::step() {
  Machine& machine = session_->machine();
  const bool is_first = comparison_.span.first == comparison_.span.end;
  return_to(*session_, branch_, comparison_.span.end);
  run_by_script(*session_, *script_, playable_.build, [&] {
    feeder_.feed(machine);
    live::feed_knobs(machine, playable_.knobs, playable_.tweak);
  });
  if (is_first) branch_ = session_->history()->branch().id;
  ++comparison_.span.end;
  ghost_->step();
  if (!comparison_.divergence) comparison_.divergence = ghost_->compare(machine);
}

void run_by_script(Session& session, const Script& script, const Build& build,
                   const std::function<void()>& feed) {
  if (build.program != session.machine().program()) session.change_program(build);
  give_edits(script, session.machine(),
             [&](const StateSlot& state, std::span<const Word> leaves) { session.set_state(state, leaves); });
  session.step_by_script(feed);
}

Take as_test(Script script) {
  Take take = std::move(script.take);
  if (const auto edit = script.edits.upper_bound(take.first); edit != script.edits.end()) {
    throw Error(fmt::format(
        "`{0}` was edited on tick {1}, and a test holds only inputs. Start the span on tick {1}, or end "
        "it before",
        edit->second.state->name, edit->first));
  }
  std::erase_if(take.events, [](const RecordedEvent& event) { return event.port.starts_with('#'); });
  // A test from the very start then also guards the initial values.
  if (take.first == 0 && script.edits.empty()) take.snapshot = {};
  return take;
}

}  // namespace toco::editor::time
