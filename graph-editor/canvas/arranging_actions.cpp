// Actions that only move things.
#include <algorithm>

#include "graph-editor/canvas/actions.h"
#include "graph-editor/canvas/gestures.h"
#include "graph-editor/canvas/popups.h"

namespace toco::editor::canvas {
namespace {

constexpr float nudge_step = 20;
constexpr float least_gap = 16;

using Axis = float Spot::*;
using Offsets = std::vector<std::pair<StableId, Spot>>;

std::vector<const Box*> movable(const Stage& stage) {
  std::vector<const Box*> boxes;
  for (const StableId id : outermost(stage.scene(), stage.workspace.selection))
    boxes.push_back(stage.scene().find(id));
  return boxes;
}

void nudge(const Stage& stage, Spot by) {
  Offsets offsets;
  for (const Box* box : movable(stage)) offsets.emplace_back(box->id, by * nudge_step);
  stage.request("Move", move_by(stage.scene(), offsets));
}

/// Lines up the cards' edges, and parts those that would then overlap.
void align(const Stage& stage, Axis axis, Spot Rect::* edge) {
  const Axis other = axis == &Spot::x ? &Spot::y : &Spot::x;
  const float line = stage.selection_bounds().value_or(Rect{}).*edge.*axis;
  std::vector<const Box*> boxes = movable(stage);
  std::ranges::stable_sort(boxes, {}, [&](const Box* box) { return box->rect.min.*other; });
  Offsets offsets;
  float free = boxes.front()->rect.min.*other;
  for (const Box* box : boxes) {
    Spot by;
    by.*axis = line - box->rect.*edge.*axis;
    by.*other = std::max(free - box->rect.min.*other, 0.0F);
    free = box->rect.max.*other + by.*other + least_gap;
    offsets.emplace_back(box->id, by);
  }
  stage.request("Align", move_by(stage.scene(), offsets));
}

void distribute(const Stage& stage, Axis axis) {
  std::vector<const Box*> boxes = movable(stage);
  if (boxes.size() < 2) return;
  std::ranges::stable_sort(boxes, {}, [&](const Box* box) { return box->rect.center().*axis; });
  const Rect bounds = stage.selection_bounds().value_or(Rect{});
  float room = bounds.size().*axis;
  for (const Box* box : boxes) room -= box->rect.size().*axis;
  const float gap = std::max(room / static_cast<float>(boxes.size() - 1), least_gap);
  Offsets offsets;
  float at = bounds.min.*axis;
  for (const Box* box : boxes) {
    Spot by;
    by.*axis = at - box->rect.min.*axis;
    at += box->rect.size().*axis + gap;
    offsets.emplace_back(box->id, by);
  }
  stage.request("Distribute", move_by(stage.scene(), offsets));
}

/// One card alone has no arrangement, so then it is all of them.
void tidy_up(Stage& stage) {
  const bool all = stage.workspace.selection.size() < 2;
  stage.request("Tidy",
                Move{tidy(stage.scene(), all ? std::vector<StableId>{} : stage.workspace.selection),
                     stage.scene().canvas.id},
                [&stage, all](const Outcome& /*outcome*/) {
                  if (all) stage.viewport.fit(whole_of(stage.scene()));
                });
}

void add_backdrop(Stage& stage) {
  const Spot corner = stage.default_site().at;
  Rect area = stage.selection_bounds().value_or(Rect{corner, corner + Spot{320, 180}}).grown(24);
  area.min.y -= 32;
  std::vector<graph::Frame> frames = frames_of(stage.scene());
  frames.push_back({"Comment", rounded(area.min), rounded(area.size())});
  stage.request("Add a comment frame", SetBackdrops{stage.scene().canvas.id, frames},
                [&stage, index = frames.size() - 1](const Outcome& outcome) {
                  if (!outcome.refusal) retitle_backdrop(stage, index);
                });
}

}  // namespace

void add_arranging_actions(Stage& stage) {
  const auto add = [&](std::string title, std::string key, std::function<void()> run,
                       std::function<bool()> enabled, bool starts_group = false) {
    stage.actions.push_back({.menu = "Arrange",
                             .title = std::move(title),
                             .keys = {std::move(key)},
                             .run = std::move(run),
                             .enabled = std::move(enabled),
                             .starts_group = starts_group});
  };
  add(
      "Tidy", "L", [&] { tidy_up(stage); },
      [&] { return editable(stage)() && !stage.scene().boxes.empty(); });
  add("Add a comment frame", "Ctrl+J", [&] { add_backdrop(stage); }, editable(stage));
  add(
      "Align left", "Alt+Shift+Left", [&] { align(stage, &Spot::x, &Rect::min); }, with_cards(stage, 2),
      true);
  add("Align right", "Alt+Shift+Right", [&] { align(stage, &Spot::x, &Rect::max); }, with_cards(stage, 2));
  add("Align top", "Alt+Shift+Up", [&] { align(stage, &Spot::y, &Rect::min); }, with_cards(stage, 2));
  add("Align bottom", "Alt+Shift+Down", [&] { align(stage, &Spot::y, &Rect::max); }, with_cards(stage, 2));
  add("Distribute across", "Shift+H", [&] { distribute(stage, &Spot::x); }, with_cards(stage, 3));
  add("Distribute down", "Shift+V", [&] { distribute(stage, &Spot::y); }, with_cards(stage, 3));
  add("Nudge left", "Shift+Left", [&] { nudge(stage, {-1, 0}); }, with_cards(stage), true);
  add("Nudge right", "Shift+Right", [&] { nudge(stage, {1, 0}); }, with_cards(stage));
  add("Nudge up", "Shift+Up", [&] { nudge(stage, {0, -1}); }, with_cards(stage));
  add("Nudge down", "Shift+Down", [&] { nudge(stage, {0, 1}); }, with_cards(stage));
}

}  // namespace toco::editor::canvas
