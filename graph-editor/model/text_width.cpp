#include <algorithm>

#include "graph-editor/model/scene.h"

namespace toco::editor {

float estimate_width(std::string_view text, Face face) {
  const auto characters = std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
  return static_cast<float>(characters) * card_text_size * (face == Face::Regular ? 0.52F : 0.58F);
}

std::string elide(std::string_view text, float width, Face face, const Measure& measure) {
  constexpr std::size_t longest = 400;
  if (text.size() <= longest && measure(text, face) <= width) return std::string(text);
  constexpr std::string_view ellipsis = "…";
  float used = measure(ellipsis, face);
  std::size_t end = 0;
  while (end < std::min(text.size(), longest)) {
    std::size_t next = end + 1;
    while (next < text.size() && (text[next] & 0xc0) == 0x80) ++next;
    used += measure(text.substr(end, next - end), face);
    if (used > width) break;
    end = next;
  }
  return std::string(text.substr(0, end)) + std::string(ellipsis);
}

}  // namespace toco::editor
