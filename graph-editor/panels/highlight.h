#pragma once

#include <imgui.h>

#include <string_view>
#include <vector>

namespace toco::editor {

/// The colour of each byte of some Toco, which may have errors.
std::vector<ImU32> highlight(std::string_view source);

}  // namespace toco::editor
