#include "runtime/input/text_edit.h"

#include <SDL_clipboard.h>
#include <SDL_keycode.h>

#include <memory>
#include <utility>

#include "vm/format.h"
#include "vm/json.h"

namespace toco {
namespace {

constexpr std::pair<int, std::string_view> editing_keys[] = {
    {SDLK_BACKSPACE, "backspace"}, {SDLK_DELETE, "delete"}, {SDLK_LEFT, "left"},
    {SDLK_RIGHT, "right"},         {SDLK_UP, "up"},         {SDLK_DOWN, "down"},
    {SDLK_HOME, "home"},           {SDLK_END, "end"},       {SDLK_RETURN, "enter"},
    {SDLK_KP_ENTER, "enter"}};

std::optional<TextEdit> paste() {
  const std::unique_ptr<char, decltype(&SDL_free)> text(SDL_GetClipboardText(), SDL_free);
  if (!text || *text == '\0') return std::nullopt;
  return insertion(text.get());
}

/// On a layout with no Latin letters, shortcuts go by the place of the key.
int latin_letter(int scancode, int keycode) {
  const bool is_letter = scancode >= SDL_SCANCODE_A && scancode <= SDL_SCANCODE_Z;
  return keycode > 127 && is_letter ? 'a' + scancode - SDL_SCANCODE_A : keycode;
}

}  // namespace

TextEdit insertion(std::string_view text) {
  if (text.size() > max_paste_bytes) {
    std::size_t end = max_paste_bytes;
    while (end > 0 && (text[end] & 0xc0) == 0x80) --end;
    text = text.substr(0, end);
  }
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '\r' && !text.substr(at).starts_with("\r\n")) plain += '\n';
    if ((byte >= ' ' && byte != 0x7f) || byte == '\n' || byte == '\t') plain += text[at];
  }
  // The trip through JSON mends invalid UTF-8.
  std::string quoted;
  append_json_string(quoted, plain);
  return {"insert", parse_json(quoted).text};
}

std::optional<TextEdit> edit_of_key(int scancode, int keycode, bool ctrl, bool shift) {
  const int letter = ctrl ? latin_letter(scancode, keycode) : 0;
  if (letter == 'v' || (shift && keycode == SDLK_INSERT)) return paste();
  if (letter == 'c' || (ctrl && keycode == SDLK_INSERT)) return TextEdit{"copy"};
  if (letter == 'x' || (shift && keycode == SDLK_DELETE)) return TextEdit{"cut"};
  if (letter == 'a') return TextEdit{"select_all"};
  for (const auto& [key, kind] : editing_keys) {
    if (key == keycode) return TextEdit{.kind = kind, .select = shift, .word = ctrl};
  }
  return std::nullopt;
}

}  // namespace toco
