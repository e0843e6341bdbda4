#include "graph-editor/panels/project_view.h"

#include <fmt/core.h>

#include <array>

#include "graph-editor/panels/inspector.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor {
namespace {

using theme::px;

/// A count that changed on every frame could not be read, and would keep a still picture drawing.
constexpr double tick_period = 0.25;

struct CompileState {
  Icon icon;
  ImU32 color;
  std::string text;
};

CompileState compile_state(const RunStatus& status, int errors) {
  if (status.stuck) return {Icon::Warning, theme::warning, "Stuck"};
  if (!status.failure.empty()) return {Icon::Error, theme::error, "Stopped"};
  if (status.compiling) return {Icon::Dot, theme::accent, "Compiling"};
  if (errors > 0) {
    return {Icon::Error, theme::error,
            fmt::format("{} error{}{}", errors, errors == 1 ? "" : "s",
                        status.current       ? " · the rest runs"
                        : status.has_program ? " · last good version runs"
                                             : "")};
  }
  if (!status.current) return {Icon::Dot, theme::accent, "Compiling"};
  if (status.mode == Transport::Mode::Paused) return {Icon::Dot, theme::dim_text, "Paused"};
  return {Icon::Dot, theme::good, "Running"};
}

}  // namespace

ProjectView::ProjectView(const std::filesystem::path& file, Settings& settings, Textures& textures,
                         std::function<void()> wake)
    : workspace_(file, wake),
      game_(workspace_, textures),
      debug_(workspace_, canvas_, game_, settings, textures, wake,
             [this](const std::string& panel) { layout_.show(panel); }),
      assets_(workspace_, canvas_, textures, wake),
      versions_(workspace_, canvas_, wake, [this] { layout_.show("Versions"); }),
      libraries_(workspace_, wake),
      time_(workspace_, std::move(wake)),
      layout_(settings, time_.with_panels(debug_.with_panels(panels()))) {
  add_actions();
  time_.add_actions(layout_);
  game_.dress = [this](const std::shared_ptr<const Picture>& picture) { return time_.with_ghost(picture); };
}

std::vector<Panel> ProjectView::panels() {
  const auto count_problems = [this] {
    return problems_.count() == 0 ? "" : std::to_string(problems_.count());
  };
  return {
      {"Outline", Dock::Left, "Alt+1", true, [this] { outline_.draw(); }},
      {"Game", Dock::TopRight, "Alt+2", true, [this] { game_.draw(); },
       [this] {
         debug_.draw_pick_button();
         game_.draw_tools();
       }},
      {"Inspector", Dock::BottomRight, "Alt+3", true, [this] { draw_inspector(workspace_, canvas_); }},
      {"Problems", Dock::Bottom, "Alt+4", true, [this] { problems_.draw(); }, {}, count_problems},
      {"Log", Dock::Bottom, "Alt+5", true, [this] { draw_log(workspace_); },
       [this] { draw_log_tools(workspace_); }},
      {"Assets", Dock::Bottom, "Alt+A", true, [this] { assets_.draw(); }, [this] { assets_.draw_tools(); },
       [this] { return assets_.badge(); }},
      {"Versions", Dock::Bottom, "Alt+V", true, [this] { versions_.draw(); },
       [this] { versions_.draw_tools(); }, [this] { return versions_.badge(); }},
      {"Libraries", Dock::Bottom, "Alt+L", false, [this] { libraries_.draw(); }},
      {"Text", Dock::Beside, "Alt+6", false, [this] { text_.draw(); }, [this] { text_.draw_tools(); }},
  };
}

void ProjectView::import_asset(const std::filesystem::path& file) {
  layout_.show("Assets");
  assets_.import(file);
}

bool ProjectView::paused() const { return workspace_.status().mode == Transport::Mode::Paused; }

void ProjectView::step() {
  workspace_.runner().post([](Transport& transport) { transport.step(1); });
}

void ProjectView::add_actions() {
  const auto play = [this] {
    layout_.show("Game");
    game_.set_keyboard(!game_.has_keyboard());
  };
  const auto save = [this] {
    conflict_put_off_ = false;
    workspace_.save();
  };
  std::vector<Action> first{
      {.menu = "File",
       .title = "Save",
       .keys = {"Ctrl+S"},
       .run = save,
       .while_typing = true,
       .starts_group = true},
      {"File", "Build the game", {"Ctrl+Shift+B"}, [this] { build_.press(false); }},
      {"File", "Build the game with its source", {}, [this] { build_.press(true); }},
      {"Edit", "Undo", {"Ctrl+Z"}, [this] { workspace_.undo(); }},
      {"Edit", "Redo", {"Ctrl+Shift+Z", "Ctrl+Y"}, [this] { workspace_.redo(); }},
      {"Game", "Pause or play", {"F6"}, [this] { workspace_.runner().set_paused(!paused()); }},
      {"Game", "Step one tick", {"F3", "."}, [this] { step(); }},
      {"Game", "Restart", {"Shift+F5"}, [this] { workspace_.runner().restart(); }},
      {.menu = "Game",
       .title = "Give it the keyboard",
       .keys = {"Ctrl+P"},
       .run = play,
       .starts_group = true},
      {"Game", "Fill the window", {"Ctrl+M"}, [this] { layout_.toggle_maximised("Game"); }},
  };
  std::vector<Action>& all = workspace_.actions;
  all.insert(all.begin(), first.begin(), first.end());
  for (const Panel& panel : layout_.panels()) {
    all.push_back({.menu = "View",
                   .title = panel.name + " panel",
                   .keys = {panel.key},
                   .run = [this, &panel] { layout_.toggle(panel.name); },
                   .checked = [this, &panel] { return layout_.in_view(panel.name); },
                   .starts_group = &panel == layout_.panels().data()});
  }
  all.push_back({"View", "Reset the layout", {}, [this] { layout_.reset(); }});
}

void ProjectView::draw_history_buttons() {
  const auto undo = workspace_.document().next_undo();
  const auto redo = workspace_.document().next_redo();
  if (widgets::icon_button("toolbar/undo", Icon::Undo, undo ? "Undo: " + undo->title : "Nothing to undo",
                           undo.has_value())) {
    workspace_.undo();
  }
  ImGui::SameLine(0, px(2));
  if (widgets::icon_button("toolbar/redo", Icon::Redo, redo ? "Redo: " + redo->title : "Nothing to redo",
                           redo.has_value())) {
    workspace_.redo();
  }
  ImGui::SameLine(0, px(10));
  if (widgets::icon_button("toolbar/text", Icon::Code, "The graph as text (Alt+6)", true,
                           layout_.in_view("Text"))) {
    layout_.toggle("Text");
  }
}

// It ends at `right`, and shrinks to its icon if it has to.
void ProjectView::draw_compile_state(float right) {
  const auto [icon, color, text] = compile_state(workspace_.status(), problems_.errors());
  const float room = right - ImGui::GetCursorPosX();
  if (room < px(24)) return;
  const float width = std::min(room, widgets::text_width(text) + px(30));
  ImGui::SetCursorPosX(right - width);
  if (ImGui::InvisibleButton("state", {width, ImGui::GetFrameHeight()})) layout_.show("Problems");
  landmark("toolbar/state", text);
  widgets::Row row{.text = {ImGui::GetItemRectMin().x + px(4), ImGui::GetItemRectMin().y + px(3)},
                   .right = ImGui::GetItemRectMax().x};
  row.add_icon(icon, color);
  row.text.x -= px(2);
  row.add_text(text, icon == Icon::Dot ? theme::dim_text : color);
  landmark("status/compiles", std::to_string(workspace_.status().compiles));
}

// In a window of its own, so that the rest of the bar is not drawn again.
void ProjectView::draw_tick(float width) {
  const std::int32_t tick = workspace_.status().tick;
  if (paused() || ImGui::GetTime() > shown_at_ + tick_period)
    std::tie(shown_tick_, shown_at_) = std::pair(tick, ImGui::GetTime());
  ImGui::BeginChild("tick", {width, ImGui::GetFrameHeight()}, false, ImGuiWindowFlags_NoScrollbar);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  widgets::draw_line({at.x, at.y + px(3)}, at.x + width, fmt::format("tick {}", std::max(shown_tick_ - 1, 0)),
                     theme::dim_text, Face::Code);
  ImGui::EndChild();
  landmark("toolbar/tick", std::to_string(tick));
}

void ProjectView::draw_toolbar() {
  draw_history_buttons();
  ImGui::SameLine(0, px(8));
  if (ImGui::GetWindowWidth() > px(520)) {
    build_.draw();
    ImGui::SameLine(0, px(8));
  }
  const float tick_width = ImGui::GetWindowWidth() > px(440) ? px(96) : 0;
  const float transport =
      ImGui::GetWindowWidth() - tick_width - 3 * (ImGui::GetFrameHeight() + px(2)) - px(12);
  const float top = ImGui::GetCursorPosY();
  draw_compile_state(transport - px(12));
  ImGui::SetCursorPos({transport, top});
  if (widgets::icon_button("toolbar/restart", Icon::Restart, "Restart (Shift+F5)"))
    workspace_.runner().restart();
  ImGui::SameLine(0, px(2));
  if (widgets::icon_button("toolbar/pause", paused() ? Icon::Play : Icon::Pause,
                           paused() ? "Play (F6)" : "Pause (F6)", true, paused())) {
    workspace_.runner().set_paused(!paused());
  }
  ImGui::SameLine(0, px(2));
  if (widgets::icon_button("toolbar/step", Icon::Step, "Step one tick (F3)")) step();
  ImGui::SameLine(0, px(10));
  if (tick_width > 0) draw_tick(tick_width);
}

void ProjectView::draw_conflict() {
  const auto file = workspace_.document().conflict();
  if (!file) conflict_put_off_ = false;
  if (!file || conflict_put_off_) return;
  constexpr std::array answers{"Keep the editor's", "Take the file's", "Later"};
  const std::string text = fmt::format(
      "{} was changed outside the editor, which has changes of its own. Go on with one of them; the other is "
      "written to a new file beside it, so nothing is lost.",
      file->filename().string());
  const auto answer = ask("conflict", "Two versions", text, answers, conflict_choice_, 2);
  if (!answer) return;
  // If it cannot be resolved, saving asks again.
  conflict_put_off_ = true;
  if (*answer < 2) workspace_.resolve(*answer == 0 ? Document::Side::Editor : Document::Side::File);
}

void ProjectView::draw(ImVec2 min, ImVec2 max, bool key_pressed) {
  if (!layout_.in_view("Game") || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) game_.set_keyboard(false);
  time_.begin_frame();
  debug_.begin_frame();
  layout_.draw(min, max, [this] { canvas_.draw(); });
  build_.report();
  assets_.end_frame();
  libraries_.end_frame();
  debug_.end_frame();
  time_.end_frame();
  refusal_.draw(workspace_, key_pressed);
  draw_conflict();
}

}  // namespace toco::editor
