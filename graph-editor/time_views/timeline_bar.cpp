#include "graph-editor/time_views/timeline_bar.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "graph-editor/time_views/colors.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor::time {
namespace {

using theme::px;
using Mode = Transport::Mode;

constexpr std::int32_t last_tick = std::numeric_limits<std::int32_t>::max() - 1;

void beside(float points = 2) { ImGui::SameLine(0, px(points)); }

/// Words as high as a button.
void label(std::string_view text, ImU32 color, float width, Face face = Face::Regular) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
  widgets::draw_line({at.x, at.y + ImGui::GetStyle().FramePadding.y}, at.x + width, text, color, face);
}

/// A button in a colour, which takes at most `room` pixels.
bool chip(const char* name, const std::string& text, ImU32 color, std::string_view tip, float room = 1e6F) {
  const float width = std::max(px(40), std::min(widgets::text_width(text) + px(20), room));
  const bool clicked = ImGui::InvisibleButton(name, {width, ImGui::GetFrameHeight()});
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  ImGui::GetWindowDrawList()->AddRectFilled(
      min, max, theme::faded(color, ImGui::IsItemHovered() ? 0.28F : 0.15F), px(4));
  widgets::draw_line({min.x + px(10), min.y + ImGui::GetStyle().FramePadding.y}, max.x - px(6), text, color);
  widgets::tooltip(tip);
  landmark(name, text);
  return clicked;
}

}  // namespace

void TimelineBar::name_bookmark(std::size_t index) {
  bookmark_ = index;
  bookmark_form_due_ = true;
  name_ = helm_->bookmarks[index].name;
}

void TimelineBar::name_test() {
  helm_->propose_span();
  test_form_due_ = true;
  name_.clear();
}

void TimelineBar::draw_transport() {
  const bool backward = helm_->mode() == Mode::Backward;
  const bool forward = helm_->mode() == Mode::Forward || helm_->mode() == Mode::Live;
  if (widgets::icon_button("timeline/start", Icon::ToStart, "To the start (Ctrl+Home)")) helm_->seek(0);
  beside();
  if (widgets::icon_button("timeline/step_back", Icon::StepBack, "One tick back (F2, or the comma key)"))
    helm_->step(-1);
  beside();
  if (widgets::icon_button("timeline/backward", backward ? Icon::Pause : Icon::PlayBack,
                           backward ? "Pause (F7)" : "Play backward (F7)", true, backward)) {
    helm_->toggle(Mode::Backward);
  }
  beside();
  if (widgets::icon_button("timeline/forward", forward ? Icon::Pause : Icon::Play,
                           forward ? "Pause (F8)" : "Play forward, as it was (F8)", true, forward)) {
    helm_->toggle(Mode::Forward);
  }
  beside();
  if (widgets::icon_button("timeline/step", Icon::Step, "One tick on (F3)")) helm_->step(1);
  beside();
  if (widgets::icon_button("timeline/end", Icon::ToEnd, "To the end (Ctrl+End)")) helm_->seek(last_tick);
}

void TimelineBar::draw_speed() {
  if (widgets::icon_button("timeline/slower", Icon::Minus, "Slower (Ctrl+F7)")) helm_->change_speed(-1);
  beside(0);
  const std::string speed = fmt::format("{}×", helm_->wishes.speed);
  if (ImGui::InvisibleButton("speed", {px(40), ImGui::GetFrameHeight()})) helm_->wishes.speed = 1;
  widgets::tooltip("The speed. Click for real time.");
  landmark("timeline/speed", speed);
  const ImVec2 min = ImGui::GetItemRectMin();
  widgets::draw_line({min.x + std::floor((px(40) - widgets::text_width(speed)) / 2),
                      min.y + ImGui::GetStyle().FramePadding.y},
                     min.x + px(44), speed, helm_->wishes.speed == 1 ? theme::dim_text : theme::accent);
  beside(0);
  if (widgets::icon_button("timeline/faster", Icon::Plus, "Faster (Ctrl+F8)")) helm_->change_speed(1);
}

void TimelineBar::draw_place(const Overview& shown) {
  label("tick", theme::dim_text, widgets::text_width("tick"));
  beside(6);
  const std::string tick = shown.tick < 0 ? "" : std::to_string(shown.tick);
  if (helm_->mode() != Mode::Paused) {
    // A field would take its own last text for something typed.
    const ImVec2 at = ImGui::GetCursorScreenPos();
    if (ImGui::InvisibleButton("pause", {px(68), ImGui::GetFrameHeight()}))
      helm_->workspace().runner().set_paused(true);
    landmark("timeline/tick", tick);
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    widgets::draw_line({at.x + padding.x, at.y + padding.y}, at.x + px(68), tick, theme::text, Face::Code);
  } else if (const auto typed =
                 widgets::field("timeline/tick", tick, {.width = px(68), .face = Face::Code})) {
    std::int32_t wanted = 0;
    const auto [end, error] = std::from_chars(typed->data(), typed->data() + typed->size(), wanted);
    if (error == std::errc() && end == typed->data() + typed->size()) {
      if (widgets::enter_pressed()) helm_->seek(std::clamp(wanted, 0, last_tick));
    } else {
      helm_->workspace().tell(fmt::format("A tick is a whole number, and not '{}'.", *typed),
                              LogLine::Kind::Error);
    }
  }
  beside(8);
  const std::string time = clock_time(shown.tick, shown.dt, 2);
  label(time, theme::dim_text, widgets::text_width(std::string(time.size(), '0'), Face::Code), Face::Code);
}

void TimelineBar::draw_span() {
  const std::optional<Span> span = helm_->span;
  if (chip("timeline/save_test",
           span ? fmt::format("Save ticks {}–{} as a test…", span->first, span->end - 1) : "Save a test…",
           span ? colors::span : theme::dim_text, "Shift+drag on the timeline chooses the ticks (F10)")) {
    name_test();
  }
  if (!span) return;
  beside(0);
  if (widgets::icon_button("timeline/drop_span", Icon::Close, "Choose no ticks")) helm_->span.reset();
}

void TimelineBar::draw_replay() {
  const bool outdated = helm_->overview().outdated && helm_->mode() == Mode::Paused;
  if (chip("timeline/replay", outdated ? "Replay from here with the edit" : "Replay from here",
           outdated ? theme::accent : theme::dim_text,
           "Runs the recorded inputs from this tick on through the program as it is now, in a new branch, "
           "and shows the "
           "old run as a ghost (Ctrl+R)")) {
    helm_->replay();
  }
}

void TimelineBar::draw_comparison(const Comparison& comparison) {
  const bool has_ghost = helm_->overview().has_ghost;
  if (widgets::icon_button("timeline/ghost", Icon::Ghost, "The old run, over the game (Ctrl+Shift+H)",
                           has_ghost, has_ghost && helm_->wishes.ghost)) {
    helm_->wishes.ghost = !helm_->wishes.ghost;
  }
  beside(4);
  if (const std::optional<Divergence>& found = comparison.divergence) {
    const std::string text = fmt::format("First differs on tick {}: {} was {}, is {}", found->tick,
                                         found->path, found->old_value, found->new_value);
    if (chip("timeline/difference", text, colors::difference, text + "\nClick to go there (Ctrl+Shift+R)",
             ImGui::GetContentRegionAvail().x)) {
      helm_->go_to_difference();
    }
  } else {
    const std::string text = fmt::format("No state or output differs on ticks {}–{}", comparison.span.first,
                                         comparison.span.end - 1);
    label(text, theme::good, std::max(1.0F, ImGui::GetContentRegionAvail().x));
    landmark("timeline/difference", text);
  }
}

void TimelineBar::draw_task() {
  const Overview& overview = helm_->overview();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = widgets::text_width(overview.task) + px(90);
  ImGui::GetWindowDrawList()->AddRectFilled(
      at, {at.x + width * overview.progress, at.y + ImGui::GetFrameHeight()},
      theme::faded(theme::accent, 0.25F), px(4));
  if (chip("timeline/task", overview.task + "…  Click to stop", theme::accent, "")) helm_->stop_task();
}

bool TimelineBar::begin_form(const char* name, bool due) {
  if (due) ImGui::OpenPopup(name);
  const ImVec2 corner = ImGui::GetWindowPos();
  if (ImGui::IsPopupOpen(name))
    ImGui::SetNextWindowPos({corner.x + px(380), corner.y - px(4)}, ImGuiCond_Always, {0, 1});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(12), px(10)});
  const bool open = ImGui::BeginPopup(name);
  ImGui::PopStyleVar();
  if (open && widgets::pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  return open;
}

void TimelineBar::draw_bookmark_form() {
  if (!begin_form("bookmark", std::exchange(bookmark_form_due_, false))) return;
  std::vector<Bookmark>& bookmarks = helm_->bookmarks;
  bool done = bookmark_ >= bookmarks.size();
  if (!done) {
    ImGui::TextDisabled("Bookmark on tick %d", bookmarks[bookmark_].tick);
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    done = widgets::input("bookmark/name", name_, "Its name", px(200));
    if (!name_.empty()) bookmarks[bookmark_].name = name_;
    beside(6);
    if (widgets::icon_button("bookmark/remove", Icon::Trash, "Remove it")) {
      bookmarks.erase(bookmarks.begin() + static_cast<std::ptrdiff_t>(bookmark_));
      done = true;
    }
  }
  if (done) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void TimelineBar::draw_test_form() {
  if (!begin_form("test", std::exchange(test_form_due_, false))) return;
  bool done = !helm_->span;
  if (!done) {
    ImGui::TextDisabled("A test of ticks %d to %d", helm_->span->first, helm_->span->end - 1);
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    done = widgets::input("test/name", name_, "Its name", px(220));
    beside(6);
    done |= widgets::button("test/save", "Save", true);
    if (done) helm_->save_test(name_);
  }
  if (done) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void TimelineBar::draw(const Overview& shown, TimeAxis& axis) {
  draw_transport();
  beside(10);
  draw_speed();
  beside(12);
  draw_place(shown);
  beside(10);
  if (widgets::icon_button("timeline/bookmark", Icon::Bookmark, "Bookmark this tick (Ctrl+B)"))
    name_bookmark(helm_->add_bookmark());
  beside();
  if (widgets::icon_button("timeline/fit", Icon::Fit, "Show all ticks. The wheel zooms.", axis.is_zoomed()))
    axis.fit();
  beside(10);
  draw_span();
  beside(6);
  if (!helm_->overview().task.empty()) {
    draw_task();
  } else {
    draw_replay();
    if (const Comparison* comparison = helm_->comparison()) {
      beside(6);
      draw_comparison(*comparison);
    }
  }
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(8)});
  draw_bookmark_form();
  draw_test_form();
  ImGui::PopStyleVar();
}

}  // namespace toco::editor::time
