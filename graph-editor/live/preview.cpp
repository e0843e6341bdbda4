#include "graph-editor/live/preview.h"

#include "runtime/game.h"
#include "vm/store/snapshot.h"

namespace toco::editor::live {

Preview::Preview(Session& session) {
  const Machine& machine = session.machine();
  const auto copy = [&] {
    tick_.snapshot = store::take_snapshot(machine);
    InputRecorder().record(machine, [&](RecordedEvent event) { tick_.events.push_back(std::move(event)); });
  };
  if (machine.tick() == session.history()->first()) {
    copy();
  } else {
    session.seek(machine.tick() - 1);
    session.replay_tick(copy);
  }
}

std::shared_ptr<const Picture> Preview::draw(const Playable& playable, Watchdog& watchdog) const {
  Machine machine(playable.build.program);
  if (machine.find_output("screen") == nullptr) return nullptr;
  try {
    const Watchdog::Work work(watchdog, machine);
    store::restore_snapshot(machine, tick_.snapshot);
    InputFeeder(tick_).feed(machine);
    feed_knobs(machine, playable.knobs, playable.tweak);
    Game game(machine);
    game.revisit([&] { machine.step(); });
    return machine.read(*machine.find_output("screen")) != nullptr
               ? std::make_shared<const Picture>(game.picture())
               : nullptr;
  } catch (const Error&) {
    // The game reports it if it happens there too.
    return nullptr;
  }
}

}  // namespace toco::editor::live
