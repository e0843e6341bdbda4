#pragma once

#include "graph-editor/inspect/answerer.h"
#include "graph-editor/inspect/bench.h"

namespace toco::editor::inspect {

/// Copies the tick on view for an `Answerer`, as often as that leaves the game most of its time.
class TickTaker {
 public:
  explicit TickTaker(Bench& bench) : bench_(&bench), answerer_(std::make_shared<Answerer>(bench.exchange)) {}
  ~TickTaker() { answerer_->stop(); }
  TickTaker(const TickTaker&) = delete;
  TickTaker& operator=(const TickTaker&) = delete;

  void begin_run() { taken_at_.reset(); }
  /// For the last tick of a frame.
  void before_tick(live::LiveGame& game);
  void after_frame(live::LiveGame& game);

 private:
  [[nodiscard]] bool is_wanted() const;
  /// Null if the program cannot be inspected yet.
  std::shared_ptr<TakenTick> prepare(live::LiveGame& game, const Build& build);
  void take_again(live::LiveGame& game);
  void rest(live::LiveGame& game, Clock::time_point start);

  Bench* bench_;
  std::shared_ptr<Answerer> answerer_;
  std::shared_ptr<TakenTick> fresh_;  ///< Of a tick of this frame.
  std::shared_ptr<TakenTick> taken_;
  std::optional<Standpoint> taken_at_;
  Clock::time_point next_;
};

}  // namespace toco::editor::inspect
