#pragma once

#include <map>
#include <optional>

#include "graph-editor/inspect/bench.h"

namespace toco::editor::inspect {

/// Looks at new ticks for plots, flashes and reads that are out of range, as far as a small part of the
/// game's time allows. It fills the gaps of plots from the history.
class Sampler {
 public:
  explicit Sampler(Bench& bench) : bench_(&bench) {}

  /// The ticks from that one on are others now.
  void forget_from(std::int32_t tick);
  void before_tick(live::LiveGame& game);
  void after_frame(live::LiveGame& game);

 private:
  struct Series {
    std::map<std::int32_t, Sample> samples;
    bool too_slow = false;  ///< For the ticks that have passed.
  };
  struct Span {
    std::int32_t first = 0;
    std::int32_t end = 0;
  };

  void follow_wishes();
  /// False if it fails or takes longer than `limit`.
  bool attempt(Moment& moment, Clock::duration limit, const std::function<void()>& question);
  void sample_new_tick(Moment& moment);
  void note_flash(const Probe& wire, const Reading& reading);
  [[nodiscard]] std::optional<std::int32_t> first_gap(Span span) const;
  void fill_gaps(live::LiveGame& game, Span span);
  void publish_plots(const Standpoint& here, Span span);

  Bench* bench_;
  std::shared_ptr<const Wishes> followed_;
  std::map<Probe, Series> series_;
  std::map<Probe, bool> on_;
  std::map<Probe, Flash> flashes_;
  /// Until when each wire that took too long is left out. That of no node stands for the reads.
  std::map<Probe, Clock::time_point> resting_;
  Clock::duration credit_{};
  bool flashed_ = false;
  bool plots_changed_ = false;
  Standpoint plotted_at_;
  Clock::time_point next_plots_;
  Clock::time_point next_filling_;
};

}  // namespace toco::editor::inspect
