// The small timeline at the foot of a game's window. It only draws, and says what lies under the pointer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/overlay/overlay.h"

namespace toco {

/// What the timeline shows. A position is the tick that would run next.
struct Timeline {
  struct Branch {
    std::int32_t first = 0;  ///< Where it leaves its parent, or starts.
    std::int32_t end = 0;
    std::optional<std::size_t> parent;
  };
  struct Hint {
    std::string_view key;
    std::string_view action;
  };
  struct Spot {
    std::size_t branch = 0;
    std::int32_t position = 0;
  };

  std::string_view status;  ///< Such as "Paused".
  float dt = 1.0F / 60;
  std::vector<Branch> branches;  ///< At least one, and parents come first.
  Spot now;
  std::vector<Spot> code_changes;
  std::optional<std::int32_t> mark;  ///< Where the span of a recorded test starts.
  std::vector<Hint> hints;
};

/// A timeline laid out for one window. Each branch has a lane; if there are many, those near the current one.
class TimelineView {
 public:
  /// Draws it.
  TimelineView(Timeline timeline, Overlay& overlay);

  /// Whether a point of the overlay is on its panel.
  [[nodiscard]] bool covers(Vec2 point) const;
  /// The branch whose lane is nearest to a point.
  [[nodiscard]] std::size_t branch_at(Vec2 point) const;
  /// The position above or below a point, which a branch may not reach.
  [[nodiscard]] std::int32_t position_at(Vec2 point) const;

 private:
  [[nodiscard]] double x_of(std::int32_t position) const;
  [[nodiscard]] double y_of(std::size_t branch) const;
  [[nodiscard]] bool has_lane(std::size_t branch) const;
  void draw_heading(Overlay& overlay) const;
  void draw_lanes(Overlay& overlay) const;
  void draw_way_here(Overlay& overlay) const;

  Timeline timeline_;
  Vec2 corner_;
  Vec2 size_;
  std::int32_t first_ = 0;
  std::int32_t end_ = 0;
  std::size_t first_lane_ = 0;
  std::size_t lanes_ = 0;
};

}  // namespace toco
