#pragma once

#include "graph-editor/inspect/bench.h"

namespace toco::editor::inspect {

/// Carries out the `Quest` that is wished for, a slice in each frame, so that the game's thread keeps
/// answering.
class Searcher {
 public:
  explicit Searcher(Bench& bench) : bench_(&bench), lender_(*bench.exchange) {}

  void begin_run();
  void after_frame(live::LiveGame& game);

 private:
  void begin(live::LiveGame& game, const Quest& quest);
  /// Gives the probed wire, or the formula, of the tick that the machine is about to run to `use`.
  /// @throws Error if it cannot be worked out.
  void look(live::LiveGame& game, const std::function<void(const Reading&)>& use);
  void replay(live::LiveGame& game, std::int32_t from, std::int32_t to, const std::function<bool()>& visit);
  void look_back(live::LiveGame& game);
  void look_forward(live::LiveGame& game);
  void conclude(Progress::State state, std::string failure = {});

  Bench* bench_;
  Lender lender_;
  Quest quest_;
  Progress progress_{.state = Progress::State::NotFound};
  BranchId branch_{};
  std::int32_t start_ = 0;
  std::int32_t cursor_ = 0;  ///< The next tick to look at.
  std::int32_t stride_ = 1;  ///< How many ticks a slice goes back.
  bool held_ = false;        ///< The formula did, on the tick before the cursor.
};

}  // namespace toco::editor::inspect
