#include "graph-editor/inspect/tick_taker.h"

#include <algorithm>
#include <utility>

namespace toco::editor::inspect {
namespace {

/// Numbers that changed more often could not be read.
constexpr Clock::duration least_period = std::chrono::milliseconds(80);
constexpr int rest_while_moving = 12;
constexpr int rest_while_paused = 2;

void give_dragged_values(Moment& moment, const live::Playable& playable) {
  if (playable.knobs.empty()) return;
  Machine holder(playable.build.program, {.threads = 1});
  feed_knobs(holder, playable.knobs, playable.tweak);
  moment.copy_given_inputs(holder);
}

}  // namespace

bool TickTaker::is_wanted() const {
  const Wishes& wishes = *bench_->wishes;
  return !wishes.values.empty() || !wishes.functions.empty() || wishes.inquiry || wishes.profile;
}

std::shared_ptr<TakenTick> TickTaker::prepare(live::LiveGame& game, const Build& build) {
  const std::shared_ptr<const Subject> subject = bench_->subjects.find(build);
  if (!subject || !subject->inspector) return nullptr;
  auto tick = std::make_shared<TakenTick>(subject->inspector);
  tick->earlier_program = build.program != game.playable().build.program;
  bench_->exchange->count_inspection();
  return tick;
}

void TickTaker::rest(live::LiveGame& game, Clock::time_point start) {
  const Clock::time_point now = Clock::now();
  next_ = is_paused(game) ? now + rest_while_paused * (now - start)
                          : now + std::max(least_period, rest_while_moving * (now - start));
}

void TickTaker::before_tick(live::LiveGame& game) {
  if (!is_wanted()) return;
  const Clock::time_point start = Clock::now();
  if (start < next_ || (!is_paused(game) && !answerer_->is_rested())) return;
  const std::shared_ptr<TakenTick> tick = prepare(game, session_of(game).build());
  if (!tick) return;
  next_ = start + std::chrono::seconds(1);  // In case it throws.
  tick->moment.copy(session_of(game).machine());
  fresh_ = tick;
  rest(game, start);
}

void TickTaker::take_again(live::LiveGame& game) {
  const Clock::time_point start = Clock::now();
  const std::shared_ptr<TakenTick> tick = prepare(game, build_on_view(game));
  if (!tick) return;
  next_ = start + std::chrono::seconds(1);
  const Machine& machine = session_of(game).machine();
  const auto copy = [&] {
    tick->moment.copy(machine);
    return false;
  };
  const std::int32_t now = machine.tick();
  if (now == session_of(game).history()->first()) {
    copy();
  } else if (!sweep(game, now - 1, now, copy)) {
    bench_->has_come(next_);
    return;
  }
  if (game.shows_edit()) give_dragged_values(tick->moment, game.playable());
  taken_ = tick;
  taken_at_ = standpoint_of(game);
  rest(game, start);
}

void TickTaker::after_frame(live::LiveGame& game) {
  const std::shared_ptr<TakenTick> fresh = std::exchange(fresh_, nullptr);
  if (!is_wanted()) {
    taken_.reset();
    taken_at_.reset();
  } else if (fresh && fresh->moment.tick() + 1 == session_of(game).machine().tick() && !game.shows_edit()) {
    taken_ = fresh;
    taken_at_ = standpoint_of(game);
  } else if (!is_live(game) && taken_at_ != standpoint_of(game)) {
    if ((is_paused(game) || answerer_->is_rested()) && bench_->has_come(next_)) take_again(game);
  }
  const bool moving = taken_ && (!is_paused(game) || taken_at_ != standpoint_of(game));
  answerer_->assign({taken_, bench_->wishes, moving});
}

}  // namespace toco::editor::inspect
