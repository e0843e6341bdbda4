#pragma once

#include <map>
#include <optional>

#include "graph-editor/paint/paint_scene.h"

namespace toco::editor::canvas {

/// The camera, which it remembers for each canvas. Its magnifications leave out the display's scale.
class Viewport {
 public:
  /// Call once a frame. A canvas that is new to it is shown whole, or its start if that would be too small
  /// to read.
  void update(const Scene& scene, ImVec2 view_min, ImVec2 view_max);

  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] float magnification() const { return now_.magnification; }
  /// Whether it is on its way somewhere, and so needs more frames.
  [[nodiscard]] bool gliding() const { return goal_.has_value(); }

  void pan(ImVec2 pixels);
  /// What is at `pixel` stays there.
  void zoom(float factor, ImVec2 pixel);
  void center_on(Spot at);
  /// These glide. `show` goes no further than it must to make `area` readable.
  void fit(const Rect& area);
  void show(const Rect& area);
  /// Ends a glide at its goal.
  void arrive();

 private:
  struct Pose {
    Spot center;
    float magnification = 1;
  };

  [[nodiscard]] Spot extent(float magnification) const;
  [[nodiscard]] Pose fitting(const Rect& area) const;
  [[nodiscard]] Pose opening(const Scene& scene) const;
  void glide_to(Pose goal);
  void take(Pose pose);

  Camera camera_;
  Pose now_;
  Pose start_;
  std::optional<Pose> goal_;
  double start_time_ = 0;
  bool untouched_ = true;  ///< It is as it opened, so it opens again if the view is resized.
  std::optional<CanvasRef> canvas_;
  std::map<CanvasRef, Pose> remembered_;
};

/// All of a scene, with room for the values that stand left of its parameters.
Rect whole_of(const Scene& scene);

}  // namespace toco::editor::canvas
