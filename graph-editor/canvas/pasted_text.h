#pragma once

#include <string>
#include <string_view>

namespace toco::editor::canvas {

/// The Toco in a text that has come through a chat: what is inside its code fences, if it has any, with plain
/// line ends, spaces and quotes. Text literals keep their characters.
std::string clean_pasted(std::string_view pasted);

}  // namespace toco::editor::canvas
