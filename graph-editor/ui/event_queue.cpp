#include "graph-editor/ui/event_queue.h"

#include <SDL_keycode.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "graph-editor/ui/imgui_versions.h"

namespace toco::editor {
namespace {

constexpr int frames_to_open_a_popup = 4;
constexpr std::uint64_t double_click_ms = 400;
constexpr float never = 1e9F;

constexpr std::pair<ImGuiKey, SDL_Scancode> named_keys[] = {
    {ImGuiKey_Tab, SDL_SCANCODE_TAB},           {ImGuiKey_LeftArrow, SDL_SCANCODE_LEFT},
    {ImGuiKey_RightArrow, SDL_SCANCODE_RIGHT},  {ImGuiKey_UpArrow, SDL_SCANCODE_UP},
    {ImGuiKey_DownArrow, SDL_SCANCODE_DOWN},    {ImGuiKey_PageUp, SDL_SCANCODE_PAGEUP},
    {ImGuiKey_PageDown, SDL_SCANCODE_PAGEDOWN}, {ImGuiKey_Home, SDL_SCANCODE_HOME},
    {ImGuiKey_End, SDL_SCANCODE_END},           {ImGuiKey_Insert, SDL_SCANCODE_INSERT},
    {ImGuiKey_Delete, SDL_SCANCODE_DELETE},     {ImGuiKey_Backspace, SDL_SCANCODE_BACKSPACE},
    {ImGuiKey_Space, SDL_SCANCODE_SPACE},       {ImGuiKey_Enter, SDL_SCANCODE_RETURN},
    {ImGuiKey_Escape, SDL_SCANCODE_ESCAPE},     {imgui_versions::keypad_enter, SDL_SCANCODE_KP_ENTER}};
constexpr std::pair<ImGuiKey, char> letters[] = {{ImGuiKey_A, 'a'}, {ImGuiKey_C, 'c'}, {ImGuiKey_V, 'v'},
                                                 {ImGuiKey_X, 'x'}, {ImGuiKey_Y, 'y'}, {ImGuiKey_Z, 'z'}};

/// Makes ImGui's shortcuts follow the layout, by learning where their letters are as they are pressed.
void learn_letter(const Keystroke& key) {
  int* map = ImGui::GetIO().KeyMap;
  for (const auto& [name, letter] : letters) {
    if (key.latin() == letter) {
      map[name] = key.scancode;
    } else if (map[name] == key.scancode) {
      map[name] = -1;
    }
  }
  imgui_versions::keys_have_moved();
}

bool repeats(const Keystroke& key) {
  return (key.scancode >= SDL_SCANCODE_PAGEUP && key.scancode <= SDL_SCANCODE_UP) ||
         key.scancode == SDL_SCANCODE_BACKSPACE || key.scancode == SDL_SCANCODE_TAB || key.ctrl;
}

/// Whether a path turns sharply at `b`, between two long legs.
bool is_corner(ImVec2 a, ImVec2 b, ImVec2 c) {
  const float before = std::hypot(b.x - a.x, b.y - a.y);
  const float after = std::hypot(c.x - b.x, c.y - b.y);
  const float along = (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y);
  return before > 8 && after > 8 && along < 0.9F * before * after;
}

bool any_button_down() { return std::ranges::count(ImGui::GetIO().MouseDown, true) > 0; }

}  // namespace

EventQueue::EventQueue() {
  ImGuiIO& io = ImGui::GetIO();
  for (const auto& [name, scancode] : named_keys) io.KeyMap[name] = scancode;
  for (const auto& [name, letter] : letters) io.KeyMap[name] = SDL_SCANCODE_A + letter - 'a';
  // Keys repeat when the system says so. ImGui's own timer would repeat one whose release is still waiting.
  io.KeyRepeatDelay = never;
}

void EventQueue::push(Event event) { waiting_.push_back(std::move(event)); }

void EventQueue::push_text(const std::string& text) {
  Keystroke* key = waiting_.empty() ? nullptr : std::get_if<Keystroke>(&waiting_.back());
  if (key != nullptr && key->down && key->text.empty()) {
    key->text = text;
  } else {
    push(Keystroke{.text = text});
  }
}

void EventQueue::feed_motion() {
  ImGuiIO& io = ImGui::GetIO();
  const ImVec2 start = io.MousePos;
  do {
    io.MousePos = std::get<Motion>(waiting_.front()).to;
    waiting_.pop_front();
    if (std::hypot(io.MousePos.x - pressed_at_.x, io.MousePos.y - pressed_at_.y) >
        io.MouseDoubleClickMaxDist) {
      last_press_ = {};
    }
  } while (!waiting_.empty() && std::holds_alternative<Motion>(waiting_.front()) &&
           !(any_button_down() && is_corner(start, io.MousePos, std::get<Motion>(waiting_.front()).to)));
  // A gesture may start on one frame, and show what is under it on the next.
  if (!waiting_.empty()) quiet_frames_ = 1;
}

void EventQueue::feed_button(const Button& event) {
  ImGuiIO& io = ImGui::GetIO();
  io.MouseDown[event.button] = event.down;
  quiet_frames_ = frames_to_open_a_popup;
  if (!event.down) return;
  const auto last = std::exchange(last_press_, {})[event.button];
  last_press_[event.button] = event.latest;
  pressed_at_ = io.MousePos;
  io.MouseDoubleClickTime = last && event.earliest < *last + double_click_ms ? never : 0;
}

void EventQueue::feed_key(const Keystroke& key, bool hidden) {
  ImGuiIO& io = ImGui::GetIO();
  if (key.scancode != SDL_SCANCODE_UNKNOWN) {
    io.KeyCtrl = key.ctrl;
    io.KeyShift = key.shift;
    io.KeyAlt = key.alt;
    io.KeysDown[key.scancode] = key.down && !hidden;
  }
  if (hidden) return;
  if (!key.ctrl && !key.alt) io.AddInputCharactersUTF8(key.text.c_str());
  if (!key.down) return;
  if (key.repeat && repeats(key)) imgui_versions::time_down(key.scancode) = -1;
  learn_letter(key);
  last_press_ = {};
  const bool typing = io.WantTextInput && !key.text.empty();
  if (!key.repeat && !typing && key.scancode < SDL_SCANCODE_LCTRL) quiet_frames_ = frames_to_open_a_popup;
}

std::optional<Keystroke> EventQueue::feed(bool hide_keys) {
  if (quiet_frames_ > 0 || waiting_.empty()) {
    quiet_frames_ = std::max(0, quiet_frames_ - 1);
    return std::nullopt;
  }
  if (std::holds_alternative<Motion>(waiting_.front())) {
    feed_motion();
    return std::nullopt;
  }
  ImGuiIO& io = ImGui::GetIO();
  const Event event = std::move(waiting_.front());
  waiting_.pop_front();
  if (const auto* key = std::get_if<Keystroke>(&event)) {
    feed_key(*key, hide_keys);
    return *key;
  }
  if (const auto* button = std::get_if<Button>(&event)) {
    feed_button(*button);
  } else if (const auto* wheel = std::get_if<Wheel>(&event)) {
    io.MouseWheelH = -wheel->notches.x;
    io.MouseWheel = wheel->notches.y;
    if (waiting_.empty() || !std::holds_alternative<Wheel>(waiting_.front())) quiet_frames_ = 1;
  } else if (!any_button_down()) {
    io.MousePos = {-FLT_MAX, -FLT_MAX};
  }
  return std::nullopt;
}

}  // namespace toco::editor
