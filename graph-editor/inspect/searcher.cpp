#include "graph-editor/inspect/searcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace toco::editor::inspect {
namespace {

using namespace std::chrono_literals;
using State = Progress::State;

constexpr Clock::duration limit = 2s;
constexpr Clock::duration slice = 30ms;

}  // namespace

void Searcher::conclude(State state, std::string failure) {
  progress_.state = state;
  progress_.failure = std::move(failure);
}

void Searcher::begin_run() {
  if (progress_.state != State::Running) return;
  conclude(State::Failed, "the game was restarted");
  bench_->exchange->publish([this](Findings& findings) { findings.progress = progress_; });
}

void Searcher::begin(live::LiveGame& game, const Quest& quest) {
  if (!is_paused(game)) game.transport().set_mode(Transport::Mode::Paused);
  const History& history = *session_of(game).history();
  quest_ = quest;
  progress_ = {quest.number};
  branch_ = history.branch().id;
  stride_ = 1;
  held_ = quest.beyond.has_value();
  if (quest.formula.empty()) {
    start_ = quest.beyond.value_or(session_of(game).machine().tick()) - 1;
  } else {
    start_ = quest.beyond ? *quest.beyond + 1 : history.first();
    const auto subject = bench_->subjects.get(game.playable().build, {quest.probe.node, quest.formula});
    if (!subject->inspector) conclude(State::Failed, subject->failure);
  }
  cursor_ = start_ = std::clamp(start_, history.first(), history.end());
}

void Searcher::look(live::LiveGame& game, const std::function<void(const Reading&)>& use) {
  const Session& session = session_of(game);
  const bool typed = !quest_.formula.empty();
  const auto subject =
      bench_->subjects.get(session.build(), typed ? Formula{quest_.probe.node, quest_.formula} : Formula{});
  // The program of that time may lack the formula's names.
  if (!subject->inspector) return use({});
  lender_.lend(*subject, session.machine(), [&](Moment& moment) {
    const Probe probe = typed ? Probe{subject->formula, "", quest_.probe.focus} : quest_.probe;
    if (!bench_->limits.bound(moment, limit, [&] { use(read(moment, probe)); }))
      throw Error(fmt::format("tick {} takes too long to work out", moment.tick()));
  });
}

void Searcher::replay(live::LiveGame& game, std::int32_t from, std::int32_t to,
                      const std::function<bool()>& visit) {
  const bool finished = sweep(game, from, to, [&] {
    try {
      return visit();
    } catch (const std::exception& error) {
      conclude(State::Failed, error.what());
      return false;
    }
  });
  if (!finished) conclude(State::Failed, "it was interrupted");
}

void Searcher::look_back(live::LiveGame& game) {
  const std::int32_t first = session_of(game).history()->first();
  if (cursor_ <= first) return conclude(State::NotFound);
  const std::int32_t from = cursor_ - std::min(stride_, cursor_ - first);
  const Clock::time_point start = Clock::now();
  Clock::duration looking{};
  std::optional<std::uint64_t> before;
  std::optional<std::int32_t> change;
  replay(game, from, cursor_ + 1, [&] {
    const Clock::time_point now = Clock::now();
    look(game, [&](const Reading& reading) {
      const std::uint64_t value = fingerprint(reading);
      if (std::exchange(before, value).value_or(value) != value) change = session_of(game).machine().tick();
    });
    looking += Clock::now() - now + bench_->tick_cost;
    return true;
  });
  if (change && progress_.state == State::Running) {
    progress_.tick = *change;
    conclude(State::Found);
  }
  if (looking < std::max(slice, (Clock::now() - start) / 2) && stride_ < 1 << 20) stride_ *= 2;
  cursor_ = from;
  progress_.done = static_cast<float>(start_ - cursor_) / static_cast<float>(std::max(start_ - first, 1));
}

void Searcher::look_forward(live::LiveGame& game) {
  const std::int32_t last = session_of(game).history()->end();
  if (cursor_ >= last) return conclude(State::NotFound);
  const Clock::time_point start = Clock::now();
  std::optional<Clock::time_point> end;
  replay(game, cursor_, last, [&] {
    // Getting there and back must not take up most of the time.
    if (!end) end = Clock::now() + std::max(slice, 2 * (Clock::now() - start));
    progress_.tick = session_of(game).machine().tick();
    look(game, [&](const Reading& reading) {
      if (!std::exchange(held_, is_on(reading)) && held_) conclude(State::Found);
    });
    cursor_ = progress_.tick + 1;
    return progress_.state == State::Running && Clock::now() < *end;
  });
  progress_.done = static_cast<float>(cursor_ - start_) / static_cast<float>(std::max(last - start_, 1));
}

void Searcher::after_frame(live::LiveGame& game) {
  const std::optional<Quest>& wanted = bench_->wishes->quest;
  if (!wanted) return;
  if (wanted->number != quest_.number) {
    begin(game, *wanted);
  } else if (progress_.state != State::Running) {
    return;
  } else if (!is_paused(game) || session_of(game).history()->branch().id != branch_) {
    conclude(State::Failed, "the game went on");
  } else if (quest_.formula.empty()) {
    look_back(game);
  } else {
    look_forward(game);
  }
  if (progress_.state == State::Found) game.transport().go_to(branch_, progress_.tick + 1);
  bench_->exchange->publish([this](Findings& findings) { findings.progress = progress_; });
  bench_->exchange->poke();
}

}  // namespace toco::editor::inspect
