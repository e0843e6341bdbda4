#include "graph-editor/inspect/profiler.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

#include "compiler/text/load.h"
#include "vm/store/snapshot.h"

namespace toco::editor::inspect {
namespace {

using namespace std::chrono_literals;

constexpr std::int32_t most_ticks = 120;
/// A take of slow ticks ends when they add up to this.
constexpr Clock::duration most_work = 200ms;
constexpr Clock::duration limit = 20s;
constexpr Clock::duration settling = 250ms;
constexpr int rest_per_work = 20;

std::int32_t ticks_to_take(Clock::duration tick_cost) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(most_work / (tick_cost + 1ns), 2, most_ticks));
}

}  // namespace

/// Measures one take at a time, on a thread that keeps it alive.
class Profiler::Meter {
 public:
  Meter(std::filesystem::path file, std::shared_ptr<Exchange> exchange)
      : file_(std::move(file)), exchange_(std::move(exchange)) {}

  void measure(const Take& take) {
    auto profile = std::make_shared<Profile>();
    try {
      compile(take.program);
      *profile = {std::min(take.first + 1, take.end - 1), run(take), measurable_.copies, kernels_};
    } catch (const Cancelled&) {
      profile->failure = "its ticks take too long";
    } catch (const std::exception& error) {
      profile->failure = error.what();
    }
    alarm.clear();
    machine_.reset();
    exchange_->publish([&](Findings& findings) { findings.profile = profile; });
    busy = false;
    exchange_->poke();
  }

  std::atomic<bool> busy = false;
  Alarm alarm;

 private:
  void compile(const store::Value& source) {
    if (measurable_.program && source == source_) return;
    Diagnostics diagnostics;
    const Project project = load_value(source, diagnostics, file_);
    measurable_ = compile_measurable(project);
    kernels_ = placement(project, {}, diagnostics);
    source_ = source;
  }

  Costs run(const Take& take) {
    Machine& machine = machine_.emplace(measurable_.program);
    alarm.set(Clock::now() + limit, [&machine] { machine.cancel(); });
    store::restore_snapshot(machine, take.snapshot);
    InputFeeder feeder(take);
    measurable_.program->take_costs();
    for (std::int32_t tick = take.first; tick < take.end; ++tick) {
      // The first tick also computes the constants, and finds all memory cold.
      if (tick == take.first + 1) measurable_.program->take_costs();
      feeder.feed(machine);
      machine.step();
    }
    return measurable_.program->take_costs();
  }

  std::filesystem::path file_;
  std::shared_ptr<Exchange> exchange_;
  store::Value source_;
  Measurable measurable_;
  std::vector<KernelPlacement> kernels_;
  std::optional<Machine> machine_;
};

Profiler::Profiler(Bench& bench, const std::filesystem::path& file)
    : bench_(&bench), meter_(std::make_shared<Meter>(file, bench.exchange)) {}

Profiler::~Profiler() { meter_->alarm.hasten(); }

void Profiler::lose_track() {
  take_.reset();
  measured_at_.reset();
}

void Profiler::hand_over(Take take, Clock::duration cost) {
  next_ = Clock::now() + rest_per_work * (cost + bench_->tick_cost * (take.end - take.first));
  meter_->busy = true;
  std::thread([meter = meter_, take = std::move(take)] { meter->measure(take); }).detach();
}

void Profiler::before_tick(live::LiveGame& game) {
  const Machine& machine = session_of(game).machine();
  if (!bench_->wishes->profile || !is_live(game) || machine.program() != recorded_) take_.reset();
  if (!bench_->wishes->profile || !is_live(game)) return;
  if (!take_) {
    const Clock::time_point start = Clock::now();
    const bool edited = machine.program() != recorded_;
    if (meter_->busy || (start < next_ && !edited)) return;
    recorded_ = machine.program();
    next_ = start + limit;  // In case it throws.
    take_ = Take{session_of(game).build().source, store::take_snapshot(machine), machine.tick()};
    recorder_ = {};
    snapshot_cost_ = Clock::now() - start;
    next_ = start;
  }
  recorder_.record(machine, [this](RecordedEvent event) { take_->events.push_back(std::move(event)); });
  take_->end = machine.tick() + 1;
  if (take_->end - take_->first >= ticks_to_take(bench_->tick_cost))
    hand_over(*std::exchange(take_, std::nullopt), snapshot_cost_);
}

void Profiler::measure_past(live::LiveGame& game) {
  const Clock::time_point start = Clock::now();
  const std::int32_t from = session_of(game).machine().tick() - ticks_to_take(bench_->tick_cost);
  Take take;
  if (!game.visit_past([&](Session& session) { take = session.span(from); }) || take.first == take.end)
    return;
  take.program = build_on_view(game).source;
  hand_over(std::move(take), Clock::now() - start);
}

void Profiler::after_frame(live::LiveGame& game) {
  if (!bench_->wishes->profile || !is_paused(game)) return;
  const Standpoint here = standpoint_of(game);
  if (std::exchange(seen_at_, here) != here) settled_ = Clock::now() + settling;
  if (measured_at_ == here || meter_->busy || !bench_->has_come(settled_)) return;
  measured_at_ = here;
  measure_past(game);
}

}  // namespace toco::editor::inspect
