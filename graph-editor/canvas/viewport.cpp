#include "graph-editor/canvas/viewport.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

constexpr float least_magnification = 0.005F;
constexpr float most_magnification = 3;
constexpr float readable = 0.7F;
/// A graph opens this small if it then fits whole.
constexpr float legible = 0.55F;
constexpr float margin = 36;
constexpr double glide_seconds = 0.16;

/// The nearest centre from which a span is in view, or its start if it is too long.
float centre_showing(float centre, float reach, float from, float to) {
  return std::min(std::max(centre, to - reach), from + reach);
}

/// The middle of the wired cards in the view of that reach that holds most of them.
Spot busiest_spot(const Scene& scene, Spot reach) {
  struct Crowd {
    Spot sum;
    float count = 0;
  };
  std::map<std::pair<float, float>, Crowd> views;  // They overlap by half.
  std::vector<bool> counted(scene.boxes.size());
  Crowd most{scene.boxes.front().rect.center(), 1};
  for (const Link& link : scene.links) {
    if (counted[link.to_box]) continue;
    counted[link.to_box] = true;
    const Spot at = scene.boxes[link.to_box].rect.center();
    for (const Spot step : {Spot{0, 0}, Spot{0, 1}, Spot{1, 0}, Spot{1, 1}}) {
      Crowd& crowd = views[{std::floor(at.x / reach.x) + step.x, std::floor(at.y / reach.y) + step.y}];
      crowd = {crowd.sum + at, crowd.count + 1};
      if (crowd.count > most.count) most = crowd;
    }
  }
  return most.sum * (1 / most.count);
}

}  // namespace

void Viewport::update(const Scene& scene, ImVec2 view_min, ImVec2 view_max) {
  const Spot before = extent(now_.magnification);
  camera_.view_min = view_min;
  camera_.view_max = view_max;
  if (canvas_ != scene.canvas) {
    if (canvas_) remembered_[*canvas_] = goal_.value_or(now_);
    canvas_ = scene.canvas;
    goal_.reset();
    const auto known = remembered_.find(scene.canvas);
    untouched_ = known == remembered_.end();
    now_ = untouched_ ? opening(scene) : known->second;
  } else if (untouched_ && before != extent(now_.magnification)) {
    now_ = opening(scene);
  }
  if (goal_) {
    const auto part = static_cast<float>(std::min((ImGui::GetTime() - start_time_) / glide_seconds, 1.0));
    const float eased = 1 - (1 - part) * (1 - part);
    now_ = {start_.center + (goal_->center - start_.center) * eased,
            start_.magnification * std::pow(goal_->magnification / start_.magnification, eased)};
    if (part == 1) goal_.reset();
  }
  take(now_);
}

void Viewport::pan(ImVec2 pixels) { center_on(now_.center - Spot{pixels.x, pixels.y} * (1 / camera_.zoom)); }

void Viewport::zoom(float factor, ImVec2 pixel) {
  const Spot fixed = camera_.to_canvas(pixel);
  const float wanted = std::clamp(now_.magnification * factor, least_magnification, most_magnification);
  const Spot center = fixed + (now_.center - fixed) * (now_.magnification / wanted);
  now_.magnification = wanted;
  center_on(center);
}

void Viewport::center_on(Spot at) {
  goal_.reset();
  untouched_ = false;
  take({at, now_.magnification});
}

Rect whole_of(const Scene& scene) {
  constexpr float room_for_values = 150;
  Rect whole = scene.bounds;
  const auto parameters = std::ranges::find(scene.boxes, CardKind::Parameters, &Box::kind);
  if (parameters != scene.boxes.end())
    whole.min.x = std::min(whole.min.x, parameters->rect.min.x - room_for_values);
  return whole;
}

void Viewport::fit(const Rect& area) { glide_to(fitting(area)); }

void Viewport::show(const Rect& area) {
  const Pose from = goal_.value_or(now_);
  if (from.magnification < readable / 2) return glide_to({area.center(), 1});
  const Spot reach = extent(from.magnification) * 0.5F;
  const Rect view{from.center - reach, from.center + reach};
  if (view.contains(area.min) && view.contains(area.max)) return;
  if (!view.grown(reach.y).overlaps(area)) return glide_to({area.center(), from.magnification});
  const Rect wanted = area.grown(margin);
  glide_to({{centre_showing(from.center.x, reach.x, wanted.min.x, wanted.max.x),
             centre_showing(from.center.y, reach.y, wanted.min.y, wanted.max.y)},
            from.magnification});
}

void Viewport::arrive() {
  take(goal_.value_or(now_));
  goal_.reset();
}

Spot Viewport::extent(float magnification) const {
  const Spot pixels{std::max(camera_.view_max.x - camera_.view_min.x, 1.0F),
                    std::max(camera_.view_max.y - camera_.view_min.y, 1.0F)};
  return pixels * (1 / (magnification * theme::scale()));
}

Viewport::Pose Viewport::fitting(const Rect& area) const {
  const Spot size = area.grown(margin).size();
  const Spot room = extent(1);
  return {area.center(), std::clamp(std::min(room.x / size.x, room.y / size.y), least_magnification, 1.0F)};
}

Viewport::Pose Viewport::opening(const Scene& scene) const {
  if (scene.boxes.empty()) return {extent(1) * 0.5F, 1};
  if (const Pose whole = fitting(whole_of(scene)); whole.magnification >= legible) return whole;
  const Spot reach = extent(readable) * 0.5F;
  const Spot heart = busiest_spot(scene, reach);
  const Rect room = whole_of(scene).grown(margin);
  const auto within = [](float wanted, float half, float least, float most) {
    return most - least < 2 * half ? (least + most) / 2 : std::clamp(wanted, least + half, most - half);
  };
  return {
      {within(heart.x, reach.x, room.min.x, room.max.x), within(heart.y, reach.y, room.min.y, room.max.y)},
      readable};
}

void Viewport::glide_to(Pose goal) {
  start_ = now_;
  goal_ = goal;
  start_time_ = ImGui::GetTime() - glide_seconds / 10;
  untouched_ = false;
}

void Viewport::take(Pose pose) {
  now_ = pose;
  camera_.zoom = pose.magnification * theme::scale();
  // On whole pixels, so that text stays sharp.
  const Spot corner = (pose.center - extent(pose.magnification) * 0.5F) * camera_.zoom;
  camera_.origin = Spot{std::round(corner.x), std::round(corner.y)} * (1 / camera_.zoom);
}

}  // namespace toco::editor::canvas
