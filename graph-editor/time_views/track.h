// Draws the timeline's ruler and lanes, and tells what it has drawn where.
#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

#include "graph-editor/time/time_axis.h"
#include "graph-editor/time_views/helm.h"

namespace toco::editor::time {

/// The timeline as one frame has it.
class Track {
 public:
  /// What lies under the pointer.
  struct Hit {
    std::optional<BranchId> branch;
    std::optional<std::int32_t> tick;  ///< Of a mark, which a click goes to exactly.
    std::optional<std::size_t> bookmark;
    std::string tip;
  };

  /// Names start at `edge`, and time runs from `left` to `right`, in pixels.
  Track(const Helm& helm, const Overview& overview, const TimeAxis& axis, float edge, float left,
        float right);

  [[nodiscard]] float x_of(double time) const;
  [[nodiscard]] double time_at(float x) const;
  /// The ticks in about a pixel and a half.
  [[nodiscard]] std::int32_t grain() const;

  /// These draw in the current window, from `top` to `bottom`.
  void draw_ruler(float top, float bottom, std::int32_t tick);
  void draw_lanes(const std::vector<Lane>& lanes, float top, float row_height);
  void draw_backdrop(float top, float bottom) const;
  void draw_overlay(float top, float bottom, std::int32_t tick) const;

  [[nodiscard]] const Hit& hit() const { return hit_; }

 private:
  [[nodiscard]] std::int32_t label_step() const;
  [[nodiscard]] std::pair<float, float> sides_of(Span span) const;
  void draw_bookmarks(float top, float bottom);
  void draw_name(const std::string& name, float top, float height, ImU32 color) const;
  void draw_branch(std::size_t index, float top, float height);
  void draw_marks(const Branch& branch, float middle, float height);
  bool place_mark(const char* kind, std::int32_t tick, ImVec2 center, float height);
  void draw_lane(const Lane& lane, float top, float height);

  const Helm* helm_;
  const Overview* overview_;
  const TimeAxis* axis_;
  float edge_;
  float left_;
  float right_;
  Hit hit_;
};

}  // namespace toco::editor::time
