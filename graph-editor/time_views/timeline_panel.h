#pragma once

#include "graph-editor/time_views/timeline_bar.h"
#include "graph-editor/time_views/track.h"

namespace toco::editor::time {

/// The strip along the window's foot: buttons, a ruler and lanes, and what the pointer does on them.
class TimelinePanel {
 public:
  explicit TimelinePanel(Helm& helm) : helm_(&helm), bar_(helm) {}

  void draw();

  TimelineBar& bar() { return bar_; }
  /// Around the tick on view.
  void zoom(double factor) { axis_.zoom(factor, shown_.tick + 0.5); }
  void fit() { axis_.fit(); }

 private:
  struct Drag {
    enum class Kind : std::uint8_t { Scrub, Choose, Pan };
    Kind kind = Kind::Scrub;
    BranchId branch{};
    std::int32_t from = 0;
    std::int32_t tick = 0;
    float x = 0;  ///< Where the pointer last was.
  };

  void take_overview();
  bool draw_lanes(Track& track, std::int32_t tick);
  [[nodiscard]] std::int32_t tick_under_pointer(const Track& track, BranchId branch) const;
  void press(const Track& track, bool on_names);
  void drag(const Track& track);
  void turn_wheel(const Track& track);

  Helm* helm_;
  TimelineBar bar_;
  TimeAxis axis_;
  Overview shown_;
  double shown_at_ = 0;
  std::optional<Drag> drag_;
  bool branch_is_new_ = false;
};

}  // namespace toco::editor::time
