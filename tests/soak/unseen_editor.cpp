#include "tests/soak/unseen_editor.h"

#include <SDL_keyboard.h>

#include <algorithm>

#include "graph-editor/panels/editor.h"
#include "graph-editor/ui/event_queue.h"
#include "graph-editor/ui/font_atlas.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/textures.h"
#include "graph-editor/ui/theme.h"
#include "runtime/input/json_ports.h"
#include "vm/error.h"

namespace toco::soak {

using editor::EventQueue;
using editor::Keystroke;

namespace {

/// The time that the editor sees pass, whatever a frame really takes.
constexpr int frame_milliseconds = 20;

struct Context {
  Context() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {UnseenEditor::window.x, UnseenEditor::window.y};
    io.DeltaTime = frame_milliseconds / 1000.0F;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    editor::theme::apply(1);
    editor::collect_landmarks();
    // Zooming makes each size of a font when it first needs it, which would look like a slow leak.
    for (const editor::Face face : {editor::Face::Regular, editor::Face::Bold, editor::Face::Code}) {
      for (int pixels = 1; pixels <= 128; ++pixels) editor::theme::font(face, static_cast<float>(pixels));
    }
  }
  ~Context() { ImGui::DestroyContext(); }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
};

Keystroke modifiers_of(std::string_view chord) {
  const auto has = [&](std::string_view name) { return chord.find(name) != std::string_view::npos; };
  return {.scancode = has("Ctrl")    ? SDL_SCANCODE_LCTRL
                      : has("Shift") ? SDL_SCANCODE_LSHIFT
                      : has("Alt")   ? SDL_SCANCODE_LALT
                                     : SDL_SCANCODE_UNKNOWN,
          .down = true,
          .ctrl = has("Ctrl"),
          .shift = has("Shift"),
          .alt = has("Alt")};
}

}  // namespace

struct UnseenEditor::Parts {
  /// Holds the chord's modifiers while `push` adds its events.
  template <class Push>
  void holding(std::string_view chord, Push push) {
    const Keystroke modifier = modifiers_of(chord);
    if (modifier.scancode != SDL_SCANCODE_UNKNOWN) events.push(modifier);
    push();
    if (modifier.scancode != SDL_SCANCODE_UNKNOWN) events.push(Keystroke{.scancode = modifier.scancode});
  }
  void move(Pixel to) {
    events.push(EventQueue::Motion{{static_cast<float>(to.x), static_cast<float>(to.y)}});
  }
  void set(Button button, bool down) { events.push(EventQueue::Button{button, down, now, now}); }

  std::filesystem::path file;
  Context context;
  EventQueue events;
  vulkan::Instance instance;
  vulkan::Device device{instance};
  editor::Textures textures{device};
  editor::Settings settings;
  std::unique_ptr<editor::Editor> editor;
  std::uint64_t now = 0;
  std::vector<Landmark> landmarks;  ///< Empty until they are asked for.
};

UnseenEditor::UnseenEditor(std::filesystem::path file) : parts_(std::make_unique<Parts>()) {
  parts_->file = std::move(file);
  keep_open();
}

UnseenEditor::~UnseenEditor() = default;

void UnseenEditor::keep_open() {
  std::unique_ptr<editor::Editor>& editor = parts_->editor;
  if (!editor || editor->finished())
    editor = std::make_unique<editor::Editor>(parts_->settings, parts_->textures, 1.0F, [] {});
  if (editor->game_panel() != nullptr) return;
  editor->open(parts_->file);
  settle();
}

void UnseenEditor::settle() {
  editor::Editor& editor = *parts_->editor;
  for (bool again = true; again;) {
    editor.update();
    const std::optional<Keystroke> key = parts_->events.feed(editor.game_has_keyboard());
    parts_->textures.begin_frame();
    editor::forget_landmarks();
    ImGui::NewFrame();
    editor.draw(key);
    ImGui::Render();
    parts_->now += frame_milliseconds;
    again = editor::FontAtlas::shared().supply(*ImGui::GetDrawData()) || editor.has_work() ||
            parts_->events.busy();
  }
  parts_->landmarks.clear();
}

const std::vector<UnseenEditor::Landmark>& UnseenEditor::landmarks() {
  if (!parts_->landmarks.empty()) return parts_->landmarks;
  const Json frame = parse_json(editor::landmarks_json(0, 0));
  for (const Json& each : member(frame, "landmarks").items) {
    const auto number = [&](std::string_view name) {
      return static_cast<int>(std::clamp<double>(number_of(member(each, name)), -1e6, 1e6));
    };
    parts_->landmarks.push_back({each.key,
                                 {number("x"), number("y")},
                                 {number("width"), number("height")},
                                 member(each, "text").text});
  }
  return parts_->landmarks;
}

const UnseenEditor::Landmark* UnseenEditor::find(std::string_view name) {
  const auto found = std::ranges::find(landmarks(), name, &Landmark::name);
  return found != landmarks().end() ? &*found : nullptr;
}

void UnseenEditor::hover(Pixel pixel) {
  parts_->move(pixel);
  settle();
}

void UnseenEditor::click(Pixel pixel, Button button, int times, std::string_view held) {
  parts_->holding(held, [&] {
    parts_->move(pixel);
    for (int edge = 0; edge < 2 * times; ++edge) parts_->set(button, edge % 2 == 0);
  });
  settle();
}

void UnseenEditor::drag(Pixel from, Pixel to, Button button, std::string_view held) {
  parts_->holding(held, [&] {
    parts_->move(from);
    parts_->set(button, true);
    hover({(from.x + to.x) / 2, (from.y + to.y) / 2});
    parts_->move(to);
    parts_->set(button, false);
  });
  settle();
}

void UnseenEditor::turn_wheel(int notches) {
  parts_->events.push(EventQueue::Wheel{{0, static_cast<float>(notches)}});
  settle();
}

void UnseenEditor::press(std::string_view chord) {
  const std::string name(chord.substr(chord.rfind('+') + 1));
  Keystroke key = modifiers_of(chord);
  key.scancode = SDL_GetScancodeFromName(name.c_str());
  key.keycode = SDL_GetKeyFromName(name.c_str());
  if (key.scancode == SDL_SCANCODE_UNKNOWN) throw Error("there is no key " + name);
  if (name.size() == 1 && !key.ctrl && !key.alt)
    key.text = key.shift ? name[0] : static_cast<char>(key.keycode);
  parts_->holding(chord, [&] {
    parts_->events.push(key);
    key.down = false;
    key.text.clear();
    parts_->events.push(key);
  });
  settle();
}

void UnseenEditor::type(const std::string& text) {
  parts_->events.push_text(text);
  settle();
}

}  // namespace toco::soak
