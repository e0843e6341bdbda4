#include "graph-editor/panels/game_panel.h"

#include <SDL_mouse.h>
#include <SDL_scancode.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/textures.h"
#include "graph-editor/ui/widgets.h"
#include "runtime/draw/viewport.h"
#include "vm/error.h"

namespace toco::editor {
namespace {

using theme::px;

/// In the order of `ImGuiMouseButton`.
constexpr std::array sdl_buttons{SDL_BUTTON_LEFT, SDL_BUTTON_RIGHT, SDL_BUTTON_MIDDLE, SDL_BUTTON_X1,
                                 SDL_BUTTON_X2};

/// What the user should know of a picture that is not what the graph says, if anything.
std::pair<std::string, ImU32> notice_of(const RunStatus& status) {
  if (!status.failure.empty()) return {status.failure, theme::error};
  if (status.stuck)
    return {"This tick is taking very long. Pause to stop it, or change the graph.", theme::warning};
  return {};
}

/// Writes over the lower part of a view.
void draw_notice(const std::string& text, ImU32 color, ImVec2 min, ImVec2 max) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float wrap = std::max(px(20), max.x - min.x - px(20));
  const float top =
      std::max(min.y, max.y - ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap).y - px(12));
  list.PushClipRect(min, max, true);
  list.AddRectFilled({min.x, top}, max, theme::faded(theme::seam, 0.9F));
  list.AddText(nullptr, 0, {min.x + px(10), top + px(6)}, color, text.c_str(), nullptr, wrap);
  list.PopClipRect();
  landmark("game/notice", {min.x, top}, max, text);
}

std::string_view why_no_picture(const RunStatus& status) {
  if (status.has_program) return "Nothing is drawn yet. An output named screen appears here.";
  return status.compiling ? "Compiling…" : "The game starts when its errors are mended.";
}

}  // namespace

void GamePanel::set_keyboard(bool given) {
  if (std::exchange(has_keyboard_, given) && !given) {
    workspace_->runner().send_input([](InputQueue& input) { input.release_all(); });
  }
}

void GamePanel::send(const Keystroke& key) {
  if (key.scancode == SDL_SCANCODE_ESCAPE && key.down) return set_keyboard(false);
  Runner& runner = workspace_->runner();
  if (!key.repeat && key.scancode != SDL_SCANCODE_UNKNOWN) {
    runner.send_input([code = key.scancode, down = key.down](InputQueue& input) {
      input.set_key(keyboard_key(code), down);
    });
  }
  if (const std::optional<TextEdit> edit = edit_of(key))
    runner.send_input([edit](InputQueue& input) { input.type(*edit); });
}

void GamePanel::send(const PadEvent& event) {
  workspace_->runner().send_input([event](InputQueue& input) { input.apply(event); });
}

std::optional<TextEdit> GamePanel::edit_of(const Keystroke& key) const {
  if (!takes_text()) return std::nullopt;
  if (!key.text.empty() && !key.ctrl && !key.alt) return insertion(key.text);
  return key.down ? edit_of_key(key.scancode, key.keycode, key.ctrl, key.shift) : std::nullopt;
}

void GamePanel::follow_mouse(Vec2 pixel) {
  Runner& runner = workspace_->runner();
  const bool hovered = ImGui::IsItemHovered();
  for (int button = 0; button < ImGuiMouseButton_COUNT; ++button) {
    if (ImGui::IsMouseClicked(button)) set_keyboard(hovered);
  }
  if (!has_keyboard_) return;
  if (ImGui::IsMousePosValid() && std::exchange(pointer_, pixel) != pixel) {
    const Vec2 moved{ImGui::GetIO().MouseDelta.x, ImGui::GetIO().MouseDelta.y};
    runner.send_input([pixel, moved](InputQueue& input) {
      input.move_pointer(pixel);
      input.add_motion(moved);
    });
  }
  for (int button = 0; button < ImGuiMouseButton_COUNT; ++button) {
    if (!ImGui::IsMouseClicked(button) && !ImGui::IsMouseReleased(button)) continue;
    runner.send_input([key = mouse_button(sdl_buttons[button]),
                       down = ImGui::IsMouseDown(button)](InputQueue& input) { input.set_key(key, down); });
  }
  if (const Vec2 wheel{-ImGui::GetIO().MouseWheelH, ImGui::GetIO().MouseWheel}; hovered && wheel != Vec2{}) {
    runner.send_input([wheel](InputQueue& input) { input.turn_wheel(wheel); });
  }
}

void GamePanel::draw_view(float height) {
  const RunStatus& status = workspace_->status();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const PixelSize room{std::max(1, static_cast<int>(ImGui::GetContentRegionAvail().x)),
                       std::max(1, static_cast<int>(height))};
  const Viewport fitted = status.picture ? Viewport(*status.picture, room) : Viewport(Picture(), room);
  const PixelSize size{std::max(1, fitted.size.width), std::max(1, fitted.size.height)};
  if (std::exchange(view_, size) != size) workspace_->runner().set_view(size);
  const ImVec2 min{corner.x + static_cast<float>(fitted.origin.x), corner.y};
  const ImVec2 max{min.x + static_cast<float>(size.width), min.y + static_cast<float>(size.height)};

  ImDrawList& list = *ImGui::GetWindowDrawList();
  auto [notice, color] = notice_of(status);
  if (status.picture) {
    try {
      list.AddImage(textures_->picture("game", dress ? dress(status.picture) : status.picture, size), min,
                    max);
    } catch (const Error& error) {
      std::tie(notice, color) = std::pair(error.what(), theme::error);
    }
  } else {
    list.AddRectFilled(min, max, theme::canvas, px(4));
    if (notice.empty()) widgets::placeholder(why_no_picture(status), min, max);
  }
  if (!notice.empty()) draw_notice(notice, color, min, max);
  ImGui::SetCursorScreenPos(min);
  ImGui::InvisibleButton("view", {max.x - min.x, max.y - min.y});
  if (!takes_mouse || !takes_mouse())
    follow_mouse({ImGui::GetMousePos().x - min.x, ImGui::GetMousePos().y - min.y});
  landmark("game", has_keyboard_ ? "keyboard" : "");
  if (has_keyboard_) list.AddRect(min, max, theme::good, 0, 0, px(2));
}

void GamePanel::draw_outputs() const {
  const auto& outputs = workspace_->status().outputs;
  ImGui::BeginChild("outputs");
  float column = 0;
  for (const auto& [name, value] : outputs) column = std::max(column, widgets::text_width(name));
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(2)});
  for (const auto& [name, value] : outputs) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::Dummy({width, ImGui::GetFontSize()});
    if (!ImGui::IsItemVisible()) continue;
    const float middle = at.x + std::min(column + px(2), width / 3);
    widgets::draw_line({at.x + px(2), at.y}, middle, name, theme::dim_text);
    widgets::draw_line({middle + px(10), at.y}, at.x + width, value, theme::text, Face::Code);
    landmark("output/" + name, value);
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
}

void GamePanel::draw() {
  const RunStatus& status = workspace_->status();
  const float room = ImGui::GetContentRegionAvail().y;
  const auto lines = static_cast<float>(std::min<std::size_t>(status.outputs.size(), 4));
  const float below = lines == 0 ? 0 : lines * (ImGui::GetFontSize() + px(2)) + px(6);
  draw_view(room - std::min(below, room / 3));
  if (lines > 0) draw_outputs();
}

void GamePanel::draw_tools() const {
  if (!workspace_->status().has_program) return;
  const bool paused = workspace_->status().mode == Transport::Mode::Paused;
  const char* idle = paused ? "Click a shape to find its node" : "Click it to play";
  const char* held = paused ? "Paused · F6 plays, Esc leaves" : "Playing · Esc leaves";
  const ImVec2 at = ImGui::GetCursorScreenPos();
  widgets::draw_line({at.x, at.y + ImGui::GetStyle().FramePadding.y},
                     ImGui::GetWindowDrawList()->GetClipRectMax().x, has_keyboard_ ? held : idle,
                     has_keyboard_ ? theme::good : theme::dim_text);
}

}  // namespace toco::editor
