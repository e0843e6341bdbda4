#include "graph-editor/inspect/sentry.h"

#include <algorithm>
#include <utility>

namespace toco::editor::inspect {
namespace {

constexpr Clock::duration limit = std::chrono::seconds(1);

}  // namespace

void Sentry::lose_track() {
  on_.clear();
  nans_.reset();
}

void Sentry::check(Moment& moment, const Probe& wire, bool& was_on) {
  std::string failure;
  bool on = false;
  try {
    if (!bench_->limits.bound(moment, limit, [&] { on = is_on(read(moment, wire)); }))
      failure = "it takes too long to work out";
  } catch (const std::exception& error) {
    failure = error.what();
  }
  if (!failure.empty()) failed_.insert(wire);
  const bool fired = !std::exchange(was_on, on) && on;
  if (!failure.empty() || (fired && !halt_))
    halt_ = Halt{.tick = moment.tick(), .wire = wire, .failure = failure};
}

void Sentry::before_tick(live::LiveGame& game) {
  const Wishes& wishes = *bench_->wishes;
  Machine& machine = session_of(game).machine();
  halt_.reset();
  if (!wishes.break_on_nan) nans_.reset();
  if (wishes.break_on_nan && !nans_) nans_ = find_nans(machine);
  std::erase_if(on_, [&](const auto& entry) { return !wishes.breakpoints.contains(entry.first); });
  std::erase_if(failed_, [&](const Probe& wire) { return !wishes.breakpoints.contains(wire); });
  if (wishes.breakpoints.empty()) return;
  if (std::exchange(failed_in_, machine.program()).lock() != machine.program()) failed_.clear();
  // No tick may be missed, so the game waits for the inspector of a new program.
  bench_->lender.lend(*bench_->subjects.get(session_of(game).build()), machine, [&](Moment& moment) {
    for (const Probe& wire : wishes.breakpoints) {
      if (!failed_.contains(wire)) check(moment, wire, on_[wire]);
    }
  });
}

bool Sentry::after_tick(live::LiveGame& game) {
  const Machine& machine = session_of(game).machine();
  if (nans_) {
    const auto before = std::exchange(*nans_, find_nans(machine));
    const auto fresh =
        std::ranges::find_if(*nans_, [&](const auto& nan) { return !before.contains(nan.first); });
    if (fresh != nans_->end()) halt_ = Halt{.tick = machine.tick() - 1, .nan = fresh->second};
  }
  if (!halt_) return false;
  halt_->number = ++halts_;
  bench_->exchange->publish([this](Findings& findings) { findings.halt = *halt_; });
  return true;
}

}  // namespace toco::editor::inspect
