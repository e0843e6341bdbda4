#include "runtime/rollback/peer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/input/json_ports.h"
#include "vm/store/snapshot.h"

namespace toco::rollback {
namespace {

using namespace std::chrono_literals;

/// Catching up takes no longer at a time, so that the connections are served meanwhile.
constexpr Time longest_run = 25ms;
constexpr Time noticed_stall = 200ms;
constexpr Time status_period = 250ms;
constexpr Time journal_stretch = 10s;
constexpr double longest_stretch = 30'000;

std::int32_t bounded(std::int64_t tick, std::int32_t end) {
  return static_cast<std::int32_t>(std::min<std::int64_t>(tick, end));
}

}  // namespace

Peer::Peer(Session& session, PeerOptions options)
    : session_(&session),
      options_(std::move(options)),
      ports_(session.machine().program()),
      desk_(session.machine(), ports_, [this](const std::string& fault) { tell(fault, News::Warning); }),
      hasher_(session.machine()),
      own_(0, ports_.players().nobody()) {}

void Peer::start(const Rules& rules) {
  rules_ = rules;
  head_ = confirmed();
  clock_ = TickClock(rules, head_, now());
  rows_.assign(rules.seats, Row(head_, ports_.players().nobody()));
  rows_.emplace_back(head_, ports_.host().nobody());
  own_ = Row(head_, ports_.players().nobody());
  local_.clear();
  desk_.repeat_local();
  status_at_.reset();
  held_since_.reset();
  journal_.restart(static_cast<std::int32_t>(std::min(rules.ticks_in(journal_stretch), longest_stretch)));
  if (predictor_ != nullptr) predictor_->restart(session_->machine());
  playing_ = true;
  if (head_ > options_.end)
    end(fmt::format("the game is at tick {} already, and was to end before {}", head_, options_.end), false);
}

void Peer::attach(Predictor& predictor) {
  predictor_ = &predictor;
  predictor.restart(session_->machine());
}

void Peer::advance() {
  if (playing_ && confirmed() >= options_.end) end("", false);
  if (!playing_ || stalled()) session_->rest_devices();
  if (!playing_) return;
  const std::int32_t limit =
      bounded(std::int64_t{confirmed()} + (held_back_ ? 0 : rules_.window), options_.end);
  clock_.advance(now(), limit);
  if (clock_.tick() < limit || limit == options_.end) {
    held_since_.reset();
  } else if (!held_since_) {
    held_since_ = now();
  }
  has_waited_ = has_waited_ || stalled();
  while (head_ < clock_.tick()) {
    ++head_;
    while (own_.end() < bounded(std::int64_t{head_} + (seat_ != no_seat ? delay() : 0), options_.end))
      sample();
  }
  confirm_until(std::min(decide(), head_));
  dispatch();
}

void Peer::confirm_until(std::int32_t tick) {
  try {
    for (const Time began = now(); playing_ && confirmed() < tick && now() - began <= longest_run;) confirm();
  } catch (const Cancelled&) {
    if (!session_->machine().is_whole()) throw;
    end("", false);
  }
}

void Peer::sample() {
  const std::int32_t tick = own_.end();
  const auto feed = [this] {
    give_status();
    if (hooks.feed) hooks.feed();
  };
  Desk::Sample made = desk_.sample(tick, feed, script);
  own_.add(made.own);
  if (!made.local.empty()) local_[tick] = std::move(made.local);
  submit(made);
}

void Peer::give_status() {
  if (status_at_ && now() - *status_at_ < status_period) return;
  status_at_ = now();
  if (const InputSlot* me = desk().find_input("network.me"))
    set_from_json(desk(), *me, std::to_string(seat_));
  if (const InputSlot* status = desk().find_input("network.status")) {
    set_from_json(desk(), *status,
                  fmt::format(R"({{"ping": {:.3f}, "delay": {}, "ahead": {}, "waiting": {}}})",
                              std::chrono::duration<double>(round_trip()).count(), delay(),
                              head_ - confirmed(), std::exchange(has_waited_, false)));
  }
}

void Peer::confirm() {
  Machine& machine = session_->machine();
  const std::int32_t tick = machine.tick();
  TickInputs inputs = inputs_of(tick);
  journal_.begin_tick(machine);
  session_->step([&](bool /*jumped*/) {
    // The session's devices have had their say: files are local, and a player's settings go by the host.
    for (const InputSlot* input : machine.given_inputs()) {
      const std::size_t port = ports_.index_of(*input);
      if (ports_.source_of(port) == Source::Players) {
        desk_.take(machine, *input);
      } else {
        check_file_input(*input);
        inputs.local.insert(inputs.local.begin(), {port, pack(*input->type, machine.read(*input))});
      }
    }
    ports_.give(machine, inputs);
    journal_.add_inputs(machine);
  });
  check_file_requests(machine);
  const auto hash = static_cast<std::uint32_t>(hasher_.hash());
  journal_.end_tick(hash);
  note_seats(inputs);
  if (predictor_ != nullptr) predictor_->revise(tick, std::move(inputs));
  for (Row& row : rows_) row.forget_before(tick + 1);
  own_.forget_before(tick + 1);
  local_.erase(tick);
  check(hash);
  if (hooks.after_tick) hooks.after_tick();
}

void Peer::note_seats(const TickInputs& inputs) {
  const bool known = !present_.empty();
  present_.resize(rules_.seats);
  for (std::int32_t seat = 0; seat < rules_.seats; ++seat) {
    const bool present = inputs.turns[seat]->present;
    if (known && present != present_[seat] && seat != seat_)
      tell(fmt::format("Player {} {} on tick {}", seat + 1, present ? "joined" : "left", confirmed() - 1));
    present_[seat] = present;
  }
}

TickInputs Peer::inputs_of(std::int32_t tick) const {
  TickInputs inputs;
  inputs.turns.reserve(rows_.size());
  for (std::size_t k = 0; k < rows_.size(); ++k) {
    const Row& row = !rows_[k].has(tick) && std::cmp_equal(k, seat_) ? own_ : rows_[k];
    inputs.turns.push_back(row.has(tick) ? row.at(tick) : form_of(k).held(row.last()));
  }
  if (const auto local = local_.find(tick); local != local_.end()) inputs.local = local->second;
  return inputs;
}

void Peer::predict(const Predictor::Stepper& stepper) {
  for (std::int32_t tick = confirmed(); playing_ && tick < head_; ++tick)
    predictor_->revise(tick, inputs_of(tick));
  try {
    predictor_->run(confirmed(), stepper);
  } catch (const Cancelled&) {
    end("", false);
  }
}

void Peer::set_delay(std::int32_t ticks) { options_.delay = std::clamp(ticks, 0, most_delay); }

void Peer::end(std::string reason, bool failed) {
  playing_ = false;
  if (std::exchange(ended_, true)) return;
  ending_ = std::move(reason);
  failed_ = failed;
}

void Peer::tell(const std::string& sentence, News news) const {
  if (hooks.tell) hooks.tell(sentence, news);
}

void Peer::save_evidence(std::int32_t tick, const std::string& side) const {
  if (options_.evidence.empty()) return;
  const std::string stem = fmt::format("{}-tick-{}-{}", options_.evidence.string(), tick, side);
  try {
    journal_.save(stem + std::string(recording_extension), *session_);
    tell(fmt::format("The recording of this side is {}{}", stem, recording_extension));
    // A replay computes the state anew, and need not go wrong in the same way.
    if (confirmed() == tick + 1) store::save_snapshot(session_->machine(), stem + ".tocosnap");
  } catch (const Error& error) {
    tell(fmt::format("the recording of the desync was not saved: {}", error.what()), News::Warning);
  }
}

std::int32_t Peer::complete() const { return std::ranges::min_element(rows_, {}, &Row::end)->end(); }

const TurnForm& Peer::form_of(std::size_t row) const {
  return std::cmp_less(row, rules_.seats) ? ports_.players() : ports_.host();
}

bool Peer::stalled() const { return held_since_ && now() - *held_since_ > noticed_stall; }

}  // namespace toco::rollback
