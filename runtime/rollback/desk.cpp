#include "runtime/rollback/desk.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/rollback/messages.h"
#include "vm/image.h"

namespace toco::rollback {
namespace {

std::shared_ptr<Program> inputs_alone(const ProgramInfo& game) {
  ProgramInfo info{.types = game.types, .inputs = game.inputs};
  for (InputSlot& input : info.inputs) {
    input.offset = info.memory_words;
    info.memory_words += 1 + input.type->leaves.size();
  }
  const auto nothing = [](Frame* /*frame*/) {};
  return std::make_shared<ImageProgram>(std::move(info), ImageCode{nothing, nothing});
}

/// Gives `turn`, in `last` if that is the same, and takes its events out.
SharedTurn hand_in(Turn& turn, SharedTurn& last, const TurnForm& form) {
  if (turn != *last) last = std::make_shared<Turn>(turn);
  if (const SharedTurn held = form.held(last); held != last) turn = *held;
  return last;
}

}  // namespace

Desk::Desk(const Machine& game, const Ports& ports, Warn warn)
    : ports_(&ports),
      warn_(std::move(warn)),
      machine_(inputs_alone(game.info()), {.threads = 1, .dt = game.dt()}),
      own_{true, ports.players().nobody()->values},
      hosts_{true, ports.host().nobody()->values},
      last_own_(ports.players().nobody()),
      last_hosts_(ports.host().nobody()) {}

Desk::Sample Desk::sample(std::int32_t tick, const std::function<void()>& feed, InputScript& script) {
  while (script.next_tick() < tick) {
    stand_at(script.next_tick());
    script.feed(machine_);
    collect();
  }
  stand_at(tick);
  feed();
  if (script.next_tick() == tick) script.feed(machine_);
  collect();
  Sample made{hand_in(own_, last_own_, ports_->players()), hand_in(hosts_, last_hosts_, ports_->host())};
  for (auto& [port, bytes] : std::exchange(news_, {})) made.local.push_back({port, std::move(bytes)});
  return made;
}

void Desk::take(const Machine& from, const InputSlot& input) {
  const Array* items = as_array(*from.read(input));
  set(own_, ports_->players(), &input - from.info().inputs.data(),
      length_of(items) > 0 ? pack_item(*input.type->item, *items, 0) : "");
}

void Desk::repeat_local() { news_.insert(local_.begin(), local_.end()); }

/// It also empties every input, so that all that is set next counts as given.
void Desk::stand_at(std::int32_t tick) {
  machine_.adopt(machine_.program(), {.tick = tick, .dt = machine_.dt()});
}

void Desk::collect() {
  for (const InputSlot* input : machine_.given_inputs()) {
    const std::size_t port = input - machine_.info().inputs.data();
    const auto whole = [&] { return pack(*input->type, machine_.read(*input)); };
    switch (ports_->source_of(port)) {
      case Source::Players: take(machine_, *input); break;
      case Source::Host: set(hosts_, ports_->host(), port, whole()); break;
      case Source::Seats: break;
      case Source::Local:
        if (std::string bytes = whole(); input->event || std::exchange(local_[port], bytes) != bytes)
          news_[port] = std::move(bytes);
        break;
    }
  }
}

void Desk::set(Turn& turn, const TurnForm& form, std::size_t port, std::string bytes) {
  const auto channel = std::ranges::find(form.channels(), port, &Channel::port);
  std::string fault = bytes.empty() ? "" : fault_of(bytes, *channel->type, form.origin());
  // Beside each value, a turn holds its channel and its length.
  constexpr std::size_t overhead = 8;
  if (bytes.size() + overhead > largest_host_turn / form.channels().size()) fault = "it is too large";
  if (fault.empty()) {
    turn.values[channel - form.channels().begin()] = std::move(bytes);
  } else if (warned_.insert(port).second) {
    warn_(fmt::format("a value of `{}` is left out of the game, since {}", channel->name, fault));
  }
}

}  // namespace toco::rollback
