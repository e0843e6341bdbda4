// Actions that move the view, the selection and the focus.
#include <algorithm>
#include <cmath>

#include "graph-editor/canvas/actions.h"
#include "graph-editor/canvas/popups.h"

namespace toco::editor::canvas {
namespace {

struct Direction {
  const char* name;
  const char* key;
  Spot step;
};
constexpr Direction directions[] = {{"to the left", "Left", {-1, 0}},
                                    {"to the right", "Right", {1, 0}},
                                    {"above", "Up", {0, -1}},
                                    {"below", "Down", {0, 1}}};

Spot handle_of(const Box& box) { return (box.kind == CardKind::Frame ? box.header : box.rect).center(); }

/// The nearest card that way. Straying aside counts against one, and sharing a wire counts for it.
const Box* neighbour(const Scene& scene, const Box& from, Spot step) {
  std::vector<bool> wired(scene.boxes.size());
  for (const Link& link : scene.links) {
    if (step.x > 0 && &scene.boxes[link.from_box] == &from) wired[link.to_box] = true;
    if (step.x < 0 && &scene.boxes[link.to_box] == &from) wired[link.from_box] = true;
  }
  const Box* best = nullptr;
  float least = 0;
  for (std::size_t i = 0; i < scene.boxes.size(); ++i) {
    const Spot away = handle_of(scene.boxes[i]) - handle_of(from);
    const float along = away.x * step.x + away.y * step.y;
    const float cost = (along + 3 * std::abs(away.x * step.y + away.y * step.x)) * (wired[i] ? 0.2F : 1);
    if (along <= 0 || (best != nullptr && cost >= least)) continue;
    best = &scene.boxes[i];
    least = cost;
  }
  return best;
}

const Box* nearest(const Scene& scene, Spot at) {
  const auto found =
      std::ranges::min_element(scene.boxes, {}, [&](const Box& box) { return distance(handle_of(box), at); });
  return found == scene.boxes.end() ? nullptr : &*found;
}

/// Up and down go through the card's sockets, left follows the wire, and right goes back to the card.
void go_from_socket(Stage& stage, const Hit& focus, Spot step) {
  const std::vector<Socket>& sockets = focus.box->sockets;
  const std::ptrdiff_t next = focus.socket - sockets.data() + static_cast<std::ptrdiff_t>(step.y);
  if (step.y != 0 && next >= 0 && next < std::ssize(sockets))
    focus_on(stage, {*focus.box, sockets[static_cast<std::size_t>(next)]});
  if (step.x > 0) stage.focus.reset();
  if (step.x < 0 && focus.socket->source)
    stage.workspace.reveal({stage.scene().canvas.module, focus.socket->source->node});
}

void go(Stage& stage, Spot step, bool extend) {
  stage.pointing = false;
  if (const Hit focus = stage.focused(); focus.socket != nullptr && !extend)
    return go_from_socket(stage, focus, step);
  const Box* from = stage.current();
  const Box* to = from != nullptr ? neighbour(stage.scene(), *from, step)
                                  : nearest(stage.scene(), stage.camera().visible().center());
  if (to == nullptr) return;
  std::vector<StableId> cards = extend ? stage.workspace.selection : std::vector<StableId>{};
  std::erase(cards, to->id);
  cards.push_back(to->id);
  stage.select(std::move(cards));
  stage.viewport.show(to->rect);
}

void select_all(Stage& stage) {
  std::vector<StableId> cards;
  for (const Box& box : stage.scene().boxes) cards.push_back(box.id);
  stage.select(std::move(cards));
}

void step_back(Stage& stage) {
  if (stage.focus) return stage.focus.reset();
  stage.select({});
}

void zoom_by(Stage& stage, float factor) {
  stage.viewport.zoom(factor, stage.pointing ? ImGui::GetIO().MousePos
                                             : stage.camera().to_screen(stage.camera().visible().center()));
}

void add_selecting_actions(Stage& stage) {
  const auto add = [&](std::string title, std::vector<std::string> keys, std::function<void()> run,
                       std::function<bool()> enabled = {}) {
    stage.actions.push_back(
        {"Select", std::move(title), std::move(keys), std::move(run), std::move(enabled)});
  };
  add("Select all", {"Ctrl+A", "A"}, [&] { select_all(stage); });
  add(
      "Select nothing", {"Escape"}, [&] { step_back(stage); },
      [&] { return stage.current() != nullptr || stage.backdrop; });
  for (const Direction& way : directions) {
    add(std::string("Go to the node ") + way.name, {way.key}, [&] { go(stage, way.step, false); });
  }
  for (const Direction& way : directions) {
    add(std::string("Also select the node ") + way.name, {std::string("Ctrl+") + way.key},
        [&] { go(stage, way.step, true); });
  }
  add(
      "Context menu", {"Shift+F10", "Application"},
      [&] { open_context_menu(stage, stage.camera().to_screen(stage.current()->header.center())); },
      has_selection(stage));
}

}  // namespace

void add_navigation_actions(Stage& stage) {
  const auto add = [&](std::string title, std::vector<std::string> keys, std::function<void()> run,
                       std::function<bool()> enabled = {}, bool starts_group = false) {
    stage.actions.push_back({.menu = "View",
                             .title = std::move(title),
                             .keys = std::move(keys),
                             .run = std::move(run),
                             .enabled = std::move(enabled),
                             .starts_group = starts_group});
  };
  stage.actions.push_back({.menu = "Edit",
                           .title = "Find…",
                           .keys = {"Ctrl+F"},
                           .run = [&] { open_find(stage); },
                           .starts_group = true});
  add(
      "Fit all", {"Home"}, [&] { stage.viewport.fit(whole_of(stage.scene())); },
      [&] { return !stage.scene().boxes.empty(); }, true);
  add(
      "Fit the selection", {"F"}, [&] { stage.viewport.fit(stage.selection_bounds().value_or(Rect{})); },
      has_selection(stage));
  add("Zoom in", {"+"}, [&] { zoom_by(stage, 1.25F); });
  add("Zoom out", {"-"}, [&] { zoom_by(stage, 0.8F); });
  add("Actual size", {"1"}, [&] { zoom_by(stage, 1 / stage.viewport.magnification()); });
  add(
      "Enter the function", {"Ctrl+Enter"}, [&] { enter_card(stage, *stage.current()); },
      [&] { return stage.current() != nullptr && stage.current()->opens; }, true);
  add(
      "Leave the function", {"Backspace"}, [&] { stage.workspace.leave(); },
      [&] { return stage.workspace.trail().size() > 1; });
  add_selecting_actions(stage);
}

void add_gesture_actions(Stage& stage) {
  const std::pair<const char*, std::vector<std::string>> gestures[] = {
      {"Pan", {"Middle drag", "Right drag", "Space+drag"}},
      {"Zoom at the pointer", {"Wheel"}},
      {"Search, or a node's menu", {"Right click"}},
      {"Select with a box", {"Drag"}},
      {"Add to the selection", {"Shift+click", "Shift+drag"}},
      {"Take from the selection", {"Ctrl+drag"}},
      {"Enter a function, or rename", {"Double click"}},
      {"Connect, move or detach a wire", {"Drag a pin"}},
      {"Detach a wire", {"Ctrl+click a pin"}},
      {"Cut wires", {"Ctrl+right drag"}},
      {"Reroute wires", {"Shift+right drag", "Double click"}},
      {"Insert a node", {"Drop it on a wire"}},
      {"Change a number; Shift is finer", {"Drag it"}},
      {"Type into a socket, or go to its source", {"Ctrl+click"}},
      {"Cancel a drag", {"Escape"}},
  };
  for (const auto& [title, keys] : gestures) stage.actions.push_back({"Mouse", title, keys});
}

}  // namespace toco::editor::canvas
