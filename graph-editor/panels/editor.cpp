#include "graph-editor/panels/editor.h"

#include <SDL_scancode.h>
#include <fmt/core.h>
#include <imgui_internal.h>

#include <array>
#include <fstream>
#include <utility>

#include "graph-editor/panels/project_view.h"
#include "graph-editor/panels/start_screen.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/run_editor.h"
#include "graph-editor/ui/widgets.h"
#include "vm/store/recording_file.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;
using theme::px;

constexpr float bar_points = 32;
constexpr float scale_step = 0.25F;
/// One for a field to give up its text, and one for that to be applied.
constexpr int frames_to_leave = 2;

/// ImGui keeps a popup open when its owner stops drawing it, and it would then hold back every key.
void close_abandoned_popups() {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  for (int level = 0; level < context.OpenPopupStack.Size; ++level) {
    const ImGuiPopupData& popup = context.OpenPopupStack[level];
    if (popup.OpenFrameCount + 1 < context.FrameCount && (popup.Window == nullptr || !popup.Window->Active)) {
      return ImGui::ClosePopupToLevel(level, true);
    }
  }
}

/// ImGui keeps a text field's undo for when it is entered again. By then it may hold another text, and
/// undoing would write out of bounds.
void forget_left_field() {
  ImGuiInputTextState& field = ImGui::GetCurrentContext()->InputTextState;
  if (field.ID != ImGui::GetActiveID()) field.ID = 0;
}

bool is_recording(const fs::path& file) {
  std::array<char, 16> start{};
  if (std::error_code ignored; fs::is_regular_file(file, ignored))
    std::ifstream(file, std::ios::binary).read(start.data(), start.size());
  return file.extension() == recording_extension || store::is_recording({start.data(), start.size()});
}

}  // namespace

Editor::Editor(Settings& settings, Textures& textures, std::optional<float> scale, std::function<void()> wake)
    : settings_(&settings),
      textures_(&textures),
      wake_(std::move(wake)),
      scale_(scale),
      start_actions_(own_actions()) {
  if (const float set = settings.number("scale", 0, smallest_scale, largest_scale); !scale && set > 0)
    scale_ = set;
}

Editor::~Editor() = default;

Actions Editor::own_actions() {
  const auto rescale = [this](float by) { return [this, by] { set_scale(theme::scale() + by); }; };
  return {
      {"File", "New empty project…", {"Ctrl+N"}, [this] { create("New empty project", "game", ""); }},
      {"File", "New game…", {"Ctrl+Shift+N"}, [this] { create("New game", "game", starter_source()); }},
      {"File", "Open…", {"Ctrl+O"}, [this] { browse(); }},
      {.menu = "File",
       .title = "Close the project",
       .keys = {"Ctrl+W"},
       .run = [this] { leave_project([this] { project_.reset(); }); },
       .enabled = [this] { return project_ != nullptr; },
       .starts_group = true},
      {.menu = "File", .title = "Quit", .keys = {"Ctrl+Q"}, .run = [this] { quit(); }, .while_typing = true},
      {.menu = "View",
       .title = "Larger interface",
       .keys = {"Ctrl+Alt+="},
       .run = rescale(scale_step),
       .starts_group = true},
      {"View", "Smaller interface", {"Ctrl+Alt+-"}, rescale(-scale_step)},
      {"View",
       "Interface at the display's scale",
       {"Ctrl+Alt+0"},
       [this] { set_scale({}); },
       {},
       [this] { return !scale_; }},
      {.menu = "Help",
       .title = "Command palette",
       .keys = {"Ctrl+Shift+P"},
       .run = [this] { palette_.open(); },
       .while_typing = true},
      {.menu = "Help",
       .title = "Keys and gestures",
       .keys = {"F1"},
       .run = [this] { key_sheet_.open(); },
       .while_typing = true},
  };
}

const Actions& Editor::actions() const { return project_ ? project_->workspace().actions : start_actions_; }

void Editor::set_scale(std::optional<float> scale) {
  scale_ = scale ? std::optional(std::clamp(*scale, smallest_scale, largest_scale)) : std::nullopt;
  settings_->set("scale", scale_.value_or(0));
}

void Editor::open(const fs::path& file) {
  if (std::error_code ignored;
      project_ && fs::equivalent(file, project_->workspace().document().file(), ignored))
    return;
  project_ = std::make_unique<ProjectView>(file, *settings_, *textures_, wake_);
  // New and Open go before the project's Save, and the rest after all that it has.
  Actions& all = project_->workspace().actions;
  const auto rest = std::ranges::find(start_actions_, true, &Action::starts_group);
  all.insert(all.begin(), start_actions_.begin(), rest);
  all.insert(all.end(), rest, start_actions_.end());
  settings_->add_recent(file);
  next_save_ = 0;
}

void Editor::leave_project(std::function<void()> then) {
  leaving_ = std::move(then);
  may_leave_ = false;
  leaving_frames_ = leaving_choice_ = 0;
}

void Editor::ask_to_open(const fs::path& file) {
  leave_project([this, file] {
    if (!fs::exists(file))
      return toasts_.add(fmt::format("{} is no longer there.", shortened(file)), LogLine::Kind::Error);
    open(file);
  });
}

void Editor::take_dropped(const fs::path& file) {
  guarded([&] {
    if (is_recording(file)) {
      if (!project_) throw Error("Open the game first, and then drop its recording on the window.");
      project_->show_recording(file);
    } else if (!project_ || file.extension() == ".toco" || is_project_file(file)) {
      ask_to_open(file);
    } else {
      project_->import_asset(file);
    }
  });
}

void Editor::quit() {
  leave_project([this] { finished_ = true; });
}

fs::path Editor::usual_folder() const {
  return project_ ? fs::absolute(project_->workspace().document().file()).parent_path() : ".";
}

void Editor::browse() {
  leave_project(
      [this] { file_dialog_.emplace(usual_folder(), [this](const fs::path& file) { open(file); }); });
}

void Editor::create(std::string heading, std::string stem, std::string_view source) {
  leave_project([this, heading = std::move(heading), stem = std::move(stem), source] {
    file_dialog_.emplace(
        usual_folder(), [this](const fs::path& file) { open(file); }, heading, stem, std::string(source));
  });
}

void Editor::guarded(const std::function<void()>& task) {
  try {
    task();
  } catch (const std::exception& error) {
    toasts_.add(error.what(), LogLine::Kind::Error);
  }
}

void Editor::save_settings() {
  guarded([this] { settings_->save(); });
}

void Editor::update() {
  if (project_) {
    project_->workspace().update();
    for (LogLine& message : project_->workspace().take_messages())
      toasts_.add(std::move(message.text), message.kind);
  }
  if (leaving_ && may_leave_) guarded(std::exchange(leaving_, {}));
  if (ImGui::GetTime() >= next_save_ && !ImGui::IsAnyMouseDown()) {
    next_save_ = ImGui::GetTime() + 1;
    save_settings();
  }
}

bool Editor::has_work() const {
  return chosen_ || (leaving_ && (may_leave_ || leaving_frames_ <= frames_to_leave)) ||
         (project_ && project_->workspace().has_work());
}

bool Editor::game_has_keyboard() const { return project_ && project_->game().has_keyboard(); }

GamePanel* Editor::game_panel() const { return project_ ? &project_->game() : nullptr; }

std::string Editor::title() const {
  if (!project_) return "Toco";
  const Document& document = project_->workspace().document();
  return fmt::format("{}{} - Toco", document.unsaved() ? "*" : "", document.file().filename().string());
}

void Editor::take_key(const Keystroke& key) {
  const bool edits_text = game_has_keyboard() && game_panel()->edit_of(key);
  if (const Action* action = edits_text ? nullptr : action_for(actions(), key, game_has_keyboard())) {
    guarded(action->run);
  } else if (game_has_keyboard()) {
    project_->game().send(key);
  }
}

// Gives the y where it ends.
float Editor::draw_bar() {
  const float width = ImGui::GetIO().DisplaySize.x;
  const float height = px(bar_points);
  const float top = std::floor((height - ImGui::GetFrameHeight()) / 2);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), (height - ImGui::GetFontSize()) / 2});
  widgets::begin_area("bar", {}, {width, height}, ImGuiWindowFlags_MenuBar);
  float menus_end = 0;
  if (ImGui::BeginMenuBar()) {
    if (const Action* action = draw_menus(actions())) chosen_ = action->run;
    menus_end = ImGui::GetCursorScreenPos().x;
    ImGui::EndMenuBar();
  }
  ImGui::PopStyleVar();
  landmark("window", {}, ImGui::GetIO().DisplaySize, title());
  ImGui::End();
  if (!project_) return height + px(1);
  ImGui::SetNextWindowPos({menus_end + px(8), 0});
  ImGui::SetNextWindowSize({std::max(1.0F, width - menus_end - px(8)), height});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, top});
  ImGui::Begin("toolbar", nullptr, widgets::fixed_window | ImGuiWindowFlags_NoBackground);
  ImGui::PopStyleVar();
  project_->draw_toolbar();
  ImGui::End();
  return height + px(1);
}

void Editor::draw_leaving() {
  if (!leaving_ || may_leave_) return;
  leaving_frames_ = std::min(leaving_frames_, frames_to_leave) + 1;
  if (leaving_frames_ <= frames_to_leave) return;
  may_leave_ = !project_ || !project_->has_draft();
  if (may_leave_) return;
  constexpr std::array answers{"Go back", "Discard it"};
  const auto answer =
      ask("draft", "Some text is not applied",
          "The graph does not have what was last typed in the Text panel, and leaving the project loses it.",
          answers, leaving_choice_, 0);
  may_leave_ = answer == 1;
  if (answer == 0) leaving_ = {};
}

void Editor::draw_parts(const std::optional<Keystroke>& key) {
  if (chosen_) guarded(std::exchange(chosen_, {}));
  if (key) take_key(*key);
  if (leaving_ && leaving_frames_ == 0) ImGui::ClearActiveID();
  const ImVec2 min{0, draw_bar()};
  const ImVec2 max = ImGui::GetIO().DisplaySize;
  if (project_) {
    project_->draw(min, max, key && key->down && key->scancode < SDL_SCANCODE_LCTRL);
  } else {
    draw_start_screen(min, max, *settings_,
                      {.new_empty = [this] { create("New empty project", "game", ""); },
                       .new_game = [this] { create("New game", "game", starter_source()); },
                       .browse = [this] { browse(); },
                       .copy =
                           [this](const Example& example) {
                             create("Copy the example to a folder", example.name, example.source);
                           },
                       .open = [this](const fs::path& file) { ask_to_open(file); }});
  }
  if (const Action* action = palette_.draw(actions())) chosen_ = action->run;
  key_sheet_.draw(actions());
  if (file_dialog_ && (!ImGui::IsPopupOpen("conflict") && !file_dialog_->draw())) file_dialog_.reset();
  draw_leaving();
}

void Editor::draw(const std::optional<Keystroke>& key) {
  forget_left_field();
  try {
    draw_parts(key);
  } catch (const std::exception& error) {
    ImGui::ErrorCheckEndFrameRecover(nullptr);
    toasts_.add(error.what(), LogLine::Kind::Error);
    // A view that fails on every frame must not keep the user from leaving.
    may_leave_ = leaving_ != nullptr;
  }
  close_abandoned_popups();
  toasts_.draw();
}

}  // namespace toco::editor
