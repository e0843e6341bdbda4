#pragma once

#include <cstdint>
#include <string>

#include "graph-editor/time/chronicle.h"

namespace toco::editor::time {

/// The part of time that the timeline shows. Tick T lies from T to T + 1.
class TimeAxis {
 public:
  /// Call it for each frame, with all the ticks that there are. Until it is zoomed it shows them all, and
  /// grows in leaps, so that it mostly stands still.
  void cover(Span all);
  /// Brings a tick into view.
  void follow(std::int32_t tick);
  /// A `factor` over 1 shows less. The time `around` stays where it is.
  void zoom(double factor, double around);
  void pan(double ticks);
  void fit();

  [[nodiscard]] double first() const { return first_; }
  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] bool is_zoomed() const { return zoomed_; }
  /// The ticks that it touches.
  [[nodiscard]] Span ticks() const;

 private:
  void keep_inside();

  double start_ = 0;
  double whole_ = 1;
  double first_ = 0;
  double length_ = 1;
  bool zoomed_ = false;
};

/// A round number of ticks between a ruler's labels, of `least` or more. From a second on, it is round in
/// seconds.
std::int32_t ruler_step(double least, float dt);

/// Such as `1:07.25`, with so many decimals.
std::string clock_time(std::int32_t tick, float dt, int decimals);

}  // namespace toco::editor::time
