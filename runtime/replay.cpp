#include "runtime/replay.h"

#include <utility>

namespace toco {

Replay::Replay(Recording recording, Programs programs, InputFeeder::Warn warn)
    : recording_(std::move(recording)), programs_(std::move(programs)), warn_(std::move(warn)) {
  for (const Take& take : recording_.takes) ticks_left_ += take.end - take.first;
}

void Replay::step(Session& session) {
  Machine& machine = session.machine();
  if (take_ != nullptr && machine.tick() != next_tick_)
    throw Error("the history had no room for the place that the replay had reached; replay it with --at");
  while (take_ == nullptr || machine.tick() >= take_->end) start_take(session);
  for (; next_event_ < take_->events.size() && take_->events[next_event_].tick <= machine.tick();
       ++next_event_) {
    const RecordedEvent& event = take_->events[next_event_];
    if (event.kind != RecordedEvent::Kind::Program) continue;
    if (const Build build = programs_(event.value); build.program != machine.program())
      session.change_program(build);
  }
  session.step([&](bool /*jumped*/) { feeder_->feed(machine); });
  next_tick_ = machine.tick();
  --ticks_left_;
}

void Replay::start_take(Session& session) {
  take_ = &recording_.takes.at(next_take_++);
  next_event_ = 0;
  feeder_.emplace(*take_, warn_);
  if (take_->snapshot.kind() == store::Kind::None) return;
  for (const StateChange& change : session.restore(programs_(take_->program), take_->snapshot)) {
    if (change.kind != StateChange::Kind::Added) warn_(change.message);
  }
  if (session.machine().tick() != take_->first) throw store::Damaged("a take's snapshot is of another tick");
}

}  // namespace toco
