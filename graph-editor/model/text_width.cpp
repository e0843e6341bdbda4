#include <algorithm>

#include "graph-editor/model/scene.h"

namespace toco::editor {

float estimate_width(std::string_view text, Face face) {
  const auto characters = std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
  return static_cast<float>(characters) * card_text_size * (face == Face::Regular ? 0.52F : 0.58F);
}

}  // namespace toco::editor
