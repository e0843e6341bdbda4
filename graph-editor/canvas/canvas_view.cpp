#include "graph-editor/canvas/canvas_view.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph-editor/canvas/actions.h"
#include "graph-editor/canvas/gestures.h"
#include "graph-editor/canvas/macro_actions.h"
#include "graph-editor/canvas/popups.h"
#include "graph-editor/canvas/socket_field.h"
#include "graph-editor/canvas/surroundings.h"
#include "graph-editor/ui/landmarks.h"

namespace toco::editor {
namespace {

using namespace canvas;
using Part = Hit::Part;

constexpr double tooltip_delay = 0.6;
constexpr Spot minimap_size{180, 120};

/// Stands in for a gesture that was cancelled, until its button comes up.
class Spent : public Gesture {
  void update(Emphasis& /*emphasis*/) override {}
};

/// The selection, and what the layout has put around it: a new card's frames and operands.
std::optional<Rect> bounds_of_new_cards(const Stage& stage) {
  std::optional<Rect> bounds = stage.selection_bounds();
  for (const Box& box : stage.scene().boxes) {
    if (!box.placed) bounds = box.rect.joined(bounds.value_or(box.rect));
  }
  return bounds;
}

void emphasise_hover(const Hit& hit, Emphasis& emphasis) {
  if (hit.box != nullptr && hit.part != Part::Link) emphasis.hovered = hit.box->id;
  switch (hit.part) {
    case Part::Pin: emphasis.hovered_pin = hit.socket->pin; break;
    case Part::Plug: emphasis.hovered_pin = hit.plug->pin; break;
    case Part::Editor: emphasis.hovered_part = hit.socket->box; break;
    case Part::Link: emphasis.hovered_link = hit.index; break;
    case Part::BackdropCorner: ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNWSE); break;
    case Part::Number:
      emphasis.hovered_part = hit.number->rect;
      ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
      break;
    case Part::Formula:
      emphasis.hovered_part = hit.box->formula_box;
      ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
      break;
    case Part::Nothing:
    case Part::Card:
    case Part::Label:
    case Part::BackdropTitle: break;
  }
}

}  // namespace

class CanvasView::Parts {
 public:
  explicit Parts(Workspace& workspace) : stage(workspace) {
    add_clipboard_actions(stage);
    add_card_actions(stage);
    add_socket_actions(stage);
    add_arranging_actions(stage);
    add_macro_actions(stage);
    add_navigation_actions(stage);
    add_gesture_actions(stage);
    for (const Action& action : stage.actions) workspace.actions.push_back(guarded(action));
  }

  void draw() {
    draw_breadcrumbs(stage);
    const ImVec2 room = ImGui::GetContentRegionAvail();
    ImGui::InvisibleButton("canvas", {std::max(room.x, 1.0F), std::max(room.y, 1.0F)},
                           ImGuiButtonFlags_MouseButtonMask_);
    const bool hovered = ImGui::IsItemHovered();
    stage.viewport.update(stage.scene(), ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    follow_workspace();
    follow_pointer(hovered);
    paint();
    end_gesture();
    draw_popup(stage);
    if (!stage.busy() && ImGui::GetTime() > rest_time_ + tooltip_delay && stage.pointing) draw_tooltip(stage);
    if (wants_landmarks()) add_landmarks(stage);
  }

  Stage stage;
  std::vector<std::function<void(ImDrawList&, const Camera&)>> overlays;
  std::vector<std::function<void(Emphasis&)>> emphasisers;

 private:
  Action guarded(const Action& action) {
    Action copy = action;
    if (!action.run) return copy;
    copy.enabled = [this, &action] { return !stage.busy() && (!action.enabled || action.enabled()); };
    copy.run = [this, &action] {
      // The palette runs an action some frames after it has listed it.
      if (action.enabled && !action.enabled()) return;
      stage.viewport.arrive();
      rest_time_ = HUGE_VAL;
      action.run();
    };
    return copy;
  }

  /// Drops what no longer applies, and shows what was asked for.
  void follow_workspace() {
    const Scene& scene = stage.scene();
    if (std::exchange(canvas_, scene.canvas) != scene.canvas) {
      if (stage.gesture) stage.gesture = std::make_unique<Spent>();
      stage.close_popup = stage.popup != nullptr;
      stage.backdrop.reset();
    }
    const Hit focus = stage.focused();
    stage.focus.reset();
    if (focus.socket != nullptr && focus.box == stage.current())
      stage.focus.emplace(*focus.box, *focus.socket);
    if (stage.backdrop >= scene.backdrops.size() || stage.current() != nullptr) stage.backdrop.reset();
    if (const auto revealed = stage.workspace.take_revealed()) {
      if (const Box* box = scene.find(*revealed)) stage.viewport.show(box->rect);
    }
    if (const auto bounds =
            std::exchange(stage.wants_to_show, false) ? bounds_of_new_cards(stage) : std::nullopt) {
      stage.viewport.show(*bounds);
    }
    if (const auto socket = std::exchange(stage.wants_to_type, std::nullopt)) {
      focus_on(stage, *socket);
      if (const Socket* found = stage.focused().socket;
          found != nullptr && found->inlet.kind != Inlet::Kind::Append)
        type_into(stage, *socket);
    }
  }

  void follow_pointer(bool hovered) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool moved = io.MouseDelta.x != 0 || io.MouseDelta.y != 0;
    if (moved || io.MouseWheel != 0 || ImGui::IsAnyMouseDown()) rest_time_ = ImGui::GetTime();
    if (!stage.popup) stage.pointing = hovered && (stage.pointing || moved || ImGui::IsAnyMouseDown());
    if (hovered && io.MouseWheel != 0) stage.viewport.zoom(std::pow(1.15F, io.MouseWheel), io.MousePos);
    if (hovered && io.MouseWheelH != 0) stage.viewport.pan({io.MouseWheelH * px(40), 0});
    const bool on_minimap = minimap_ && ImGui::IsMouseHoveringRect(minimap_->view_min, minimap_->view_max);
    stage.hover = hovered && !on_minimap
                      ? hit_test(stage.scene(), stage.pointer(), stage.viewport.magnification())
                      : Hit{};
    if (stage.gesture && stage.gesture->scrolls() && has_dragged(stage.button)) scroll_at_edges();
    if (!hovered || stage.busy()) return;
    for (const ImGuiMouseButton button :
         {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
      if (!ImGui::IsMouseClicked(button) || stage.gesture) continue;
      stage.button = button;
      stage.viewport.pan({});
      stage.gesture = on_minimap && button == ImGuiMouseButton_Left ? steer_by_minimap(stage, *minimap_)
                                                                    : press(stage, button);
    }
  }

  void scroll_at_edges() {
    const ImGuiIO& io = ImGui::GetIO();
    const Camera& camera = stage.camera();
    const auto speed = [&](float at, float min, float max) {
      const float beyond = std::clamp(at, min + px(8), std::max(min + px(8), max - px(8))) - at;
      return std::clamp(beyond, -px(80), px(80)) * 12 * std::min(io.DeltaTime, 0.05F);
    };
    stage.viewport.pan({speed(io.MousePos.x, camera.view_min.x, camera.view_max.x),
                        speed(io.MousePos.y, camera.view_min.y, camera.view_max.y)});
  }

  void update_emphasis() {
    Emphasis fresh{.selected = std::move(emphasis_.selected)};
    if (stage.gesture) {
      stage.gesture->update(fresh);
    } else {
      emphasise_hover(stage.hover, fresh);
    }
    if (selected_ != stage.workspace.selection) {
      selected_ = stage.workspace.selection;
      fresh.selected = {selected_.begin(), selected_.end()};
    }
    if (const Socket* focus = stage.focused().socket) fresh.focused_pin = focus->pin;
    fresh.selected_backdrop = stage.backdrop;
    fresh.dragged_numbers = stage.dragged_numbers;
    for (const auto& add : emphasisers) add(fresh);
    emphasis_ = std::move(fresh);
  }

  void paint() {
    update_emphasis();
    const Camera& camera = stage.camera();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(camera.view_min, camera.view_max, true);
    paint_scene(list, stage.scene(), camera, emphasis_);
    if (stage.scene().boxes.empty()) draw_first_steps(stage, list);
    for (const auto& overlay : overlays) overlay(list, camera);
    if (stage.gesture) stage.gesture->paint(list);
    paint_map(list);
    list.PopClipRect();
  }

  /// There is a minimap while something is out of view, and there is room for it.
  void paint_map(ImDrawList& list) {
    const Camera& camera = stage.camera();
    const Scene& scene = stage.scene();
    const ImVec2 max{camera.view_max.x - px(10), camera.view_max.y - px(10)};
    const ImVec2 min{max.x - px(minimap_size.x), max.y - px(minimap_size.y)};
    const bool all_in_view =
        camera.visible().contains(scene.bounds.min) && camera.visible().contains(scene.bounds.max);
    const bool has_room =
        min.x - camera.view_min.x > max.x - min.x && min.y - camera.view_min.y > max.y - min.y;
    minimap_.reset();
    if (scene.boxes.empty() || all_in_view || !has_room) return;
    minimap_ = paint_minimap(list, scene, camera, min, max);
    landmark("minimap", min, max);
  }

  void end_gesture() {
    if (!stage.gesture) return;
    const bool interrupted =
        stage.button == ImGuiMouseButton_Left && ImGui::IsMouseClicked(ImGuiMouseButton_Right);
    if (key_pressed(ImGuiKey_Escape) || interrupted) {
      stage.gesture->cancel();
      stage.gesture = std::make_unique<Spent>();
    } else if (!ImGui::IsMouseDown(stage.button)) {
      stage.gesture->finish();
      stage.gesture.reset();
    }
  }

  CanvasRef canvas_;
  Emphasis emphasis_;
  std::vector<StableId> selected_;  ///< What `emphasis_` has.
  std::optional<Camera> minimap_;
  double rest_time_ = HUGE_VAL;  ///< When the pointer came to rest.
};

CanvasView::CanvasView(Workspace& workspace) : parts_(std::make_unique<Parts>(workspace)) {}
CanvasView::~CanvasView() = default;

void CanvasView::draw() { parts_->draw(); }

void CanvasView::draw_socket_editor(const Box& box, const Socket& socket, float width) {
  draw_socket_field(parts_->stage, box, socket, width);
}

const Camera& CanvasView::camera() const { return parts_->stage.camera(); }
const Hit& CanvasView::hovered() const { return parts_->stage.hover; }

void CanvasView::add_text(std::string title, std::string text) {
  Stage& stage = parts_->stage;
  const Site site = stage.default_site();
  stage.request(std::move(title), AddText{site.where, std::move(text), stage.position_of(site)},
                stage.then_show());
}

void CanvasView::add_overlay(std::function<void(ImDrawList&, const Camera&)> paint) {
  parts_->overlays.push_back(std::move(paint));
}

void CanvasView::add_emphasis(std::function<void(Emphasis&)> add) {
  parts_->emphasisers.push_back(std::move(add));
}

void CanvasView::add_menu_items(std::function<void(const Box&, const Socket*)> items) {
  parts_->stage.menu_extras.push_back(std::move(items));
}

}  // namespace toco::editor
