#include "graph-editor/inspect/sampler.h"

#include <algorithm>
#include <utility>

namespace toco::editor::inspect {
namespace {

using namespace std::chrono_literals;

/// Each new tick earns this much time for looking at it. One question may overdraw the credit by its limit.
constexpr Clock::duration allowance = 2ms;
constexpr Clock::duration most_credit = 20ms;
constexpr Clock::duration live_limit = 15ms;
constexpr Clock::duration rest_after_limit = 2s;

constexpr Clock::duration filling_limit = 250ms;
constexpr Clock::duration filling_slice = 15ms;
/// While the game moves, gaps are filled only if its ticks are this cheap to run again.
constexpr Clock::duration cheap_tick = 200us;
constexpr Clock::duration plot_period = 50ms;

}  // namespace

void Sampler::forget_from(std::int32_t tick) {
  for (auto& [wire, series] : series_) {
    series.samples.erase(series.samples.lower_bound(tick), series.samples.end());
    series.too_slow = false;
  }
  plots_changed_ = true;
}

void Sampler::follow_wishes() {
  if (std::exchange(followed_, bench_->wishes) == bench_->wishes) return;
  const auto keep_only = [](auto& map, const std::set<Probe>& wanted) {
    return std::erase_if(map, [&](const auto& entry) { return !wanted.contains(entry.first); }) > 0;
  };
  keep_only(on_, followed_->flashes);
  keep_only(flashes_, followed_->flashes);
  plots_changed_ |= keep_only(series_, followed_->plots);
  for (const Probe& wire : followed_->plots) plots_changed_ |= series_.try_emplace(wire).second;
}

bool Sampler::attempt(Moment& moment, Clock::duration limit, const std::function<void()>& question) {
  try {
    return bench_->limits.bound(moment, limit, question);
  } catch (const std::exception&) {
    // The wire's value tells the user why.
    return false;
  }
}

void Sampler::note_flash(const Probe& wire, const Reading& reading) {
  const bool on = is_on(reading);
  if (std::exchange(on_.try_emplace(wire, on).first->second, on) || !on) return;
  flashes_[wire] = {Clock::now(),
                    reading.type != nullptr ? short_text(*reading.type, reading.leaves.data()) : ""};
  flashed_ = true;
}

void Sampler::sample_new_tick(Moment& moment) {
  const Clock::time_point start = Clock::now();
  std::erase_if(resting_, [&](const auto& entry) { return entry.second < start; });
  const auto ask = [&](const Probe& wire, const std::function<void()>& question) {
    if (Clock::now() > start + credit_ || resting_.contains(wire)) return;
    if (!attempt(moment, live_limit, question)) resting_[wire] = start + rest_after_limit;
  };
  for (auto& entry : series_)
    ask(entry.first, [&] { entry.second.samples[moment.tick()] = sample_of(read(moment, entry.first)); });
  for (const Probe& wire : followed_->flashes) ask(wire, [&] { note_flash(wire, read(moment, wire)); });
  if (followed_->profile) ask({}, [&] { bench_->exchange->add_strays(moment.stray_reads(), moment.tick()); });
}

void Sampler::before_tick(live::LiveGame& game) {
  follow_wishes();
  if (series_.empty() && followed_->flashes.empty() && !followed_->profile) return;
  credit_ = std::min(credit_ + allowance, most_credit);
  if (credit_ <= 0s) return;
  const Clock::time_point start = Clock::now();
  if (const std::shared_ptr<const Subject> subject = bench_->subjects.find(session_of(game).build()))
    bench_->lender.lend(*subject, session_of(game).machine(),
                        [this](Moment& moment) { sample_new_tick(moment); });
  credit_ -= Clock::now() - start;
}

std::optional<std::int32_t> Sampler::first_gap(Span span) const {
  for (std::int32_t tick = span.first; tick < span.end; ++tick) {
    for (const auto& [wire, series] : series_) {
      if (!series.too_slow && !series.samples.contains(tick)) return tick;
    }
  }
  return std::nullopt;
}

void Sampler::fill_gaps(live::LiveGame& game, Span span) {
  const std::optional<std::int32_t> gap = first_gap(span);
  if (!gap || !bench_->has_come(next_filling_)) return;
  const auto fill = [this](Moment& moment) {
    for (auto& entry : series_) {
      Series& series = entry.second;
      if (series.too_slow || series.samples.contains(moment.tick())) continue;
      series.too_slow = !attempt(moment, filling_limit, [&] {
        series.samples[moment.tick()] = sample_of(read(moment, entry.first));
      });
    }
  };
  const Session& session = session_of(game);
  const Clock::time_point start = Clock::now();
  std::optional<Clock::time_point> end;
  sweep(game, *gap, span.end, [&] {
    // Getting there and back must not take up most of the time.
    if (!end) end = Clock::now() + std::max(filling_slice, Clock::now() - start);
    const std::shared_ptr<const Subject> subject = bench_->subjects.find(session.build());
    if (!subject) return false;
    bench_->lender.lend(*subject, session.machine(), fill);
    for (auto& [wire, series] : series_) series.samples.try_emplace(session.machine().tick());
    return Clock::now() < *end;
  });
  plots_changed_ = true;
  next_filling_ =
      Clock::now() + std::max<Clock::duration>((is_paused(game) ? 2 : 6) * (Clock::now() - start), 5ms);
  bench_->has_come(next_filling_);
}

void Sampler::publish_plots(const Standpoint& here, Span span) {
  auto plots = std::make_shared<std::map<Probe, Plot>>();
  for (auto& [wire, series] : series_) {
    std::erase_if(series.samples, [&](const auto& entry) {
      return entry.first < span.first - Plot::ticks || entry.first > span.end + Plot::ticks;
    });
    Plot& plot = (*plots)[wire] = {span.first, here.tick - 1};
    plot.samples.resize(static_cast<std::size_t>(span.end - span.first));
    for (const auto& [tick, sample] : series.samples) {
      if (tick >= span.first && tick < span.end)
        plot.samples[static_cast<std::size_t>(tick - span.first)] = sample;
    }
  }
  bench_->exchange->publish([&](Findings& findings) { findings.plots = plots; });
  plots_changed_ = false;
  plotted_at_ = here;
  next_plots_ = Clock::now() + plot_period;
}

void Sampler::after_frame(live::LiveGame& game) {
  follow_wishes();
  if (std::exchange(flashed_, false)) {
    const auto flashes = std::make_shared<const std::map<Probe, Flash>>(flashes_);
    bench_->exchange->publish([&](Findings& findings) { findings.flashes = flashes; });
  }
  if (series_.empty() && !plots_changed_) return;
  const Standpoint here = standpoint_of(game);
  const History& history = *session_of(game).history();
  const std::int32_t end = here.tick + std::min(history.end() - here.tick, Plot::ticks_ahead);
  const Span span{std::max(history.first(), end - Plot::ticks), end};
  if (is_paused(game) || bench_->tick_cost < cheap_tick) fill_gaps(game, span);
  if ((plots_changed_ || here != plotted_at_) && (is_paused(game) || Clock::now() >= next_plots_))
    publish_plots(here, span);
}

}  // namespace toco::editor::inspect
