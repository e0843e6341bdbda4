#include "graph-editor/time/script.h"

#include <algorithm>

#include "vm/convert.h"
#include "vm/match_states.h"
#include "vm/store/snapshot.h"
#include "vm/store/typed_value.h"

namespace toco::editor::time {

ScriptReader::ScriptReader(Session& session, std::int32_t first, std::int32_t end, Start start)
    : session_(&session),
      branch_(session.history()->branch()),
      start_(start),
      tick_(first),
      script_{.take = {.first = first, .end = end}} {}

void ScriptReader::read_tick() {
  return_to(*session_, branch_.id, tick_);
  if (session_->machine().tick() != tick_ || !session_->replay_tick([this] { record(); }))
    throw Error("history no longer holds these ticks");
  ++tick_;
}

void ScriptReader::record() {
  const Machine& machine = session_->machine();
  if (script_.builds.empty() && start_ == Start::Snapshot)
    script_.take.snapshot = store::take_snapshot(machine);
  if (script_.builds.empty() || script_.builds.rbegin()->second.program != machine.program())
    script_.builds[tick_] = session_->build();
  for (const StateEdit& edit : std::ranges::equal_range(branch_.state_edits, tick_, {}, &StateEdit::tick)) {
    const auto state = std::ranges::find(machine.info().states, edit.state, &StateSlot::name);
    const Word* leaves = state != machine.info().states.end() ? machine.read(*state) : nullptr;
    if (leaves != nullptr)
      script_.edits.insert({tick_, {machine.program(), &*state, store::to_value(*state->type, leaves)}});
  }
  recorder_.record(machine, [this](RecordedEvent event) { script_.take.events.push_back(std::move(event)); });
}

void give_edits(const Script& script, Machine& machine,
                const std::function<void(const StateSlot&, std::span<const Word>)>& set) {
  const auto [first, last] = script.edits.equal_range(machine.tick());
  for (const auto& [tick, edit] : std::ranges::subrange(first, last)) {
    const Type& type = *edit.state->type;
    const std::vector<Word> leaves = store::from_value(edit.value, type, machine.heap());
    const CarriedValue carried{edit.state->name, edit.state->key, &type, leaves.data()};
    const std::vector<const CarriedValue*> matches = match_states({&carried, 1}, machine.info().states);
    if (const auto match = std::ranges::find(matches, &carried); match != matches.end()) {
      const StateSlot& state = machine.info().states[match - matches.begin()];
      StateChanges ignored;
      set(state,
          convert(type, leaves.data(), *state.type, {machine.read(state)}, machine.heap(), {}, ignored));
    }
    release(type.leaves, leaves.data());
  }
}

void return_to(Session& session, BranchId branch, std::int32_t position) {
  if (session.machine().tick() != position || !session.machine().is_whole() ||
      session.history()->branch().id != branch) {
    session.seek(branch, position);
  }
}

}  // namespace toco::editor::time
