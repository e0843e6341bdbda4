#include "runtime/rollback/desk.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/rollback/messages.h"
#include "runtime/rollback/seat.h"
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
      last_hosts_(ports.host().nobody()),
      credit_(largest_player_turn) {}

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
  Sample made{hand_in_own(), hand_in(hosts_, last_hosts_, ports_->host())};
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
  } else {
    warn_of(*channel, fault);
  }
}

/// Leaves out the largest changes until the host will take the rest. An event is then lost, and a held value
/// goes with a later turn.
SharedTurn Desk::hand_in_own() {
  const TurnForm& form = ports_->players();
  const SharedTurn before = form.held(last_own_);
  hand_in(own_, last_own_, form);
  credit_ = std::min<std::int64_t>(credit_ + player_bytes_a_tick, largest_player_turn);
  std::int64_t size = 0;
  while ((size = std::ssize(form.write(last_own_, before))) > credit_) {
    const auto less = std::make_shared<Turn>(*last_own_);
    const auto change = [&](std::size_t k) {
      return less->values[k] != before->values[k] ? less->values[k].size() + 1 : 0;
    };
    std::size_t largest = 0;
    for (std::size_t k = 1; k < less->values.size(); ++k) {
      if (change(k) > change(largest)) largest = k;
    }
    less->values[largest] = before->values[largest];
    last_own_ = less;
    warn_of(form.channels()[largest], "this player has sent too much in a short time");
  }
  credit_ -= size;
  return last_own_;
}

void Desk::warn_of(const Channel& channel, std::string_view fault) {
  if (warned_.insert(channel.port).second)
    warn_(fmt::format("a value of `{}` is left out of the game, since {}", channel.name, fault));
}

}  // namespace toco::rollback
