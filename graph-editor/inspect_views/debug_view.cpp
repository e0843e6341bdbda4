#include "graph-editor/inspect_views/debug_view.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph-editor/canvas/canvas_view.h"
#include "graph-editor/inspect_views/choosers.h"
#include "graph-editor/inspect_views/debug_panel.h"
#include "graph-editor/inspect_views/picker.h"
#include "graph-editor/inspect_views/profile_view.h"
#include "graph-editor/inspect_views/watch_panel.h"
#include "graph-editor/inspect_views/wire_values.h"
#include "graph-editor/panels/game_panel.h"
#include "graph-editor/ui/landmarks.h"

namespace toco::editor {
namespace {

using namespace inspect;

constexpr const char* values_setting = "debug.values";
/// How long the pointer rests on a value, or on a card, before the preview comes.
constexpr double value_delay = 0.2;
constexpr double card_delay = 0.6;

}  // namespace

class DebugView::Parts {
 public:
  Parts(Workspace& workspace, CanvasView& canvas, Settings& settings, Textures& textures,
        std::function<void()> wake)
      : inspection(workspace, std::move(wake)),
        previews(inspection, textures),
        canvas_(canvas),
        settings_(settings) {
    canvas.add_emphasis([this](Emphasis& emphasis) {
      if (shows_values() && !profiling_) values_.emphasise(canvas_.camera(), emphasis);
    });
    canvas.add_overlay([this](ImDrawList& list, const Camera& camera) { paint(Brush(list, camera)); });
    canvas.add_menu_items([this](const Box& box, const Socket* socket) {
      const auto wire = socket != nullptr ? inspection.probe_of(box, *socket) : inspection.probe_of(box);
      if (!wire) return;
      ImGui::Separator();
      draw_wire_menu(inspection, *wire);
    });
    add_actions(workspace.actions);
  }

  void draw_hover() {
    const ImGuiIO& io = ImGui::GetIO();
    const bool stirred = io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || io.MouseWheel != 0;
    const std::optional<Probe> wire = std::exchange(hovered_, std::nullopt);
    if (ImGui::IsAnyMouseDown() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) ||
        std::ranges::count(io.KeysDown, true) > 0) {
      rested_ = HUGE_VAL;
    } else if (stirred) {
      rested_ = ImGui::GetTime();
    }
    if (!wire || ImGui::GetTime() < rested_) return;
    inspection.value(*wire);
    if (ImGui::GetTime() > rested_ + (on_value_ ? value_delay : card_delay))
      draw_value_tooltip(inspection, previews, *wire, on_value_);
  }

  Inspection inspection;
  Previews previews;
  DebugPanel panel{inspection};
  Picker picker{inspection};

 private:
  [[nodiscard]] bool shows_values() const { return settings_.flag(values_setting, true); }

  [[nodiscard]] std::optional<Probe> under_pointer() const {
    const canvas::Hit& hit = canvas_.hovered();
    if (hit.box == nullptr || hit.number != nullptr) return std::nullopt;
    if (hit.socket != nullptr) return inspection.probe_of(*hit.box, *hit.socket);
    return hit.plug != nullptr ? inspection.probe_of(*hit.box, *hit.plug) : inspection.probe_of(*hit.box);
  }

  void paint(const Brush& brush) {
    paint_marks(inspection, brush);
    hovered_ = values_.paint(brush);
    on_value_ = hovered_.has_value();
    if (!hovered_ && shows_values()) hovered_ = under_pointer();
    if (profiling_) paint_profile(inspection, brush);
    if (shows_values()) draw_choosers(inspection, brush.camera);
  }

  /// An action for the selected card.
  Action for_wire(std::string title, std::string key, const std::function<void(const Probe&)>& run) {
    return {"Debug",
            std::move(title),
            {std::move(key)},
            [this, run] {
              if (const std::optional<Probe> wire = inspection.selected()) run(*wire);
            },
            [this] { return inspection.selected().has_value(); }};
  }

  void add_actions(std::vector<Action>& actions) {
    Pins& pins = inspection.pins;
    const auto start_group = [&](Action action) {
      action.starts_group = true;
      actions.push_back(std::move(action));
    };
    start_group({"Debug",
                 "Values on wires",
                 {"V"},
                 [this] { settings_.set_flag(values_setting, !shows_values()); },
                 {},
                 [this] { return shows_values(); }});
    actions.push_back({"Debug",
                       "Profile overlay",
                       {"P"},
                       [this] { profiling_ = !profiling_; },
                       {},
                       [this] { return profiling_; }});
    start_group(for_wire("Watch", "W", [this, &pins](const Probe& wire) {
      toggle(pins.watches, wire);
      inspection.show_panel("Watches");
    }));
    actions.push_back(
        for_wire("Why is this absent?", "Y", [this](const Probe& wire) { inspection.ask({.probe = wire}); }));
    actions.push_back(for_wire("When did this last change?", "Shift+Y",
                               [this](const Probe& wire) { inspection.search({.probe = wire}); }));
    actions.push_back({"Debug", "First tick where…", {"Ctrl+Shift+F"}, [this] {
                         inspection.show_panel("Debug");
                         panel.edit_formula();
                       }});
    actions.push_back({"Debug",
                       "Find what drew…",
                       {},
                       [this] {
                         inspection.show_panel("Game");
                         picker.armed = !picker.armed;
                       },
                       {},
                       [this] { return picker.armed; }});
    start_group(for_wire("Break when this fires", "B",
                         [&pins](const Probe& wire) { toggle(pins.breakpoints, wire); }));
    actions.push_back({"Debug",
                       "Break on NaN",
                       {"Shift+B"},
                       [&pins] { pins.break_on_nan = !pins.break_on_nan; },
                       {},
                       [&pins] { return pins.break_on_nan; }});
  }

  CanvasView& canvas_;
  Settings& settings_;
  WireValues values_{inspection};
  bool profiling_ = false;
  std::optional<Probe> hovered_;
  bool on_value_ = false;     ///< The pointer is on the value of `hovered_`, and not on its card or wire.
  double rested_ = HUGE_VAL;  ///< When the pointer came to rest.
};

DebugView::DebugView(Workspace& workspace, CanvasView& canvas, GamePanel& game, Settings& settings,
                     Textures& textures, std::function<void()> wake,
                     std::function<void(const std::string&)> show_panel)
    : parts_(std::make_unique<Parts>(workspace, canvas, settings, textures, std::move(wake))) {
  parts_->inspection.show_panel = std::move(show_panel);
  game.takes_mouse = [this] { return parts_->picker.follow_mouse(); };
}

DebugView::~DebugView() = default;

std::vector<Panel> DebugView::with_panels(std::vector<Panel> panels) {
  Parts& parts = *parts_;
  panels.push_back({"Watches", Dock::BottomRight, "Alt+W", true,
                    [&parts] { draw_watches(parts.inspection, parts.previews); },
                    [&parts] { draw_watch_tools(parts.inspection); }});
  panels.push_back({"Debug", Dock::Bottom, "Alt+D", true, [&parts] { parts.panel.draw(); },
                    [&parts] { parts.panel.draw_tools(); }});
  panels.push_back(
      {"Profile", Dock::Bottom, "Alt+P", true, [&parts] { draw_profile_panel(parts.inspection); }});
  return panels;
}

void DebugView::draw_pick_button() { parts_->picker.draw_button(); }

void DebugView::begin_frame() { parts_->inspection.begin_frame(); }

void DebugView::end_frame() {
  parts_->draw_hover();
  parts_->previews.end_frame();
  parts_->inspection.end_frame();
  if (!wants_landmarks()) return;
  const Findings& findings = parts_->inspection.findings;
  landmark("values/tick", {}, {}, findings.answers->tick ? std::to_string(*findings.answers->tick) : "");
  landmark("values/inspected", {}, {}, std::to_string(findings.ticks_inspected));
}

}  // namespace toco::editor
