#include "graph-editor/inspect/debugger.h"

#include <limits>
#include <utility>

#include "graph-editor/inspect/profiler.h"
#include "graph-editor/inspect/sampler.h"
#include "graph-editor/inspect/searcher.h"
#include "graph-editor/inspect/sentry.h"
#include "graph-editor/inspect/tick_taker.h"

namespace toco::editor::inspect {
namespace {

/// Inspecting needs memory that the game does not, and the game must go on without it.
void spare_the_game(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error&) {
    return;
  } catch (const std::bad_alloc&) {
    return;
  }
}

/// The debugger's work on the game's thread.
class Follower final : public live::Observer {
 public:
  Follower(const std::filesystem::path& file, const std::shared_ptr<Exchange>& exchange)
      : bench_(file, exchange), profiler_(bench_, file) {}

  void begin_run() override {
    branch_.reset();
    lose_track();
    taker_.begin_run();
    searcher_.begin_run();
  }

  void before_tick(live::LiveGame& game, bool last) override {
    catch_up(game);
    const std::int32_t tick = session_of(game).machine().tick();
    if (std::exchange(next_tick_, std::nullopt) != tick) lose_track();
    first_new_ = std::min(first_new_, tick);
    spare_the_game([&] { sentry_.before_tick(game); });
    spare_the_game([&] { sampler_.before_tick(game); });
    spare_the_game([&] { profiler_.before_tick(game); });
    if (last) spare_the_game([&] { taker_.before_tick(game); });
    tick_start_ = Clock::now();
  }

  bool after_tick(live::LiveGame& game) override {
    bench_.tick_cost += (Clock::now() - tick_start_ - bench_.tick_cost) / 4;
    next_tick_ = session_of(game).machine().tick();
    return sentry_.after_tick(game);
  }

  void after_frame(live::LiveGame& game) override {
    catch_up(game);
    follow_branch(session_of(game));
    spare_the_game([&] { taker_.after_frame(game); });
    spare_the_game([&] { sampler_.after_frame(game); });
    spare_the_game([&] { profiler_.after_frame(game); });
    spare_the_game([&] { searcher_.after_frame(game); });
  }

 private:
  static constexpr std::int32_t never = std::numeric_limits<std::int32_t>::max();

  void lose_track() {
    sentry_.lose_track();
    profiler_.lose_track();
  }

  void catch_up(live::LiveGame& game) {
    bench_.wishes = bench_.exchange->wishes();
    bench_.subjects.note(game.playable());
    const std::shared_ptr<Program>& latest = game.playable().build.program;
    if (std::exchange(latest_, latest).lock() == latest) return;
    bench_.exchange->publish([](Findings& findings) { findings.strays.clear(); });
  }

  void follow_branch(const Session& session) {
    const std::int32_t first_new = std::exchange(first_new_, never);
    const BranchId now = session.history()->branch().id;
    const std::optional<BranchId> before = std::exchange(branch_, now);
    if (before == now) return;
    const bool forked = before && first_new != never && session.parent_of(now) == before;
    sampler_.forget_from(forked ? first_new : std::numeric_limits<std::int32_t>::min());
    if (first_new == never) next_tick_.reset();
    bench_.exchange->publish([&](Findings& findings) {
      findings.branch = now;
      findings.strays.clear();
    });
  }

  Bench bench_;
  TickTaker taker_{bench_};
  Sentry sentry_{bench_};
  Sampler sampler_{bench_};
  Searcher searcher_{bench_};
  Profiler profiler_;
  std::optional<BranchId> branch_;
  std::weak_ptr<Program> latest_;
  std::optional<std::int32_t> next_tick_;  ///< The one after the last that was followed.
  std::int32_t first_new_ = never;         ///< The first new tick of this frame.
  Clock::time_point tick_start_;
};

}  // namespace

Debugger::Debugger(Runner& runner, const std::filesystem::path& file, std::function<void()> wake)
    : exchange_(std::make_shared<Exchange>(std::move(wake),
                                           [&runner] { runner.post_to_game([](live::LiveGame&) {}); })) {
  runner.observe(std::make_shared<Follower>(file, exchange_));
}

Debugger::~Debugger() { exchange_->close(); }

void Debugger::wish(Wishes wishes) { exchange_->wish(std::move(wishes)); }
Findings Debugger::findings() const { return exchange_->findings(); }

}  // namespace toco::editor::inspect
