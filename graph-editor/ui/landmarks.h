// Names for what is on the screen, so that tests and scripts can find it and point at it. With
// `toco edit --landmarks FILE`, the file is replaced after each frame by a JSON object:
// `{"frame": 7, "landmarks": {"card/ball": {"x": 0, "y": 0, "width": 9, "height": 9, "text": "..."}}}`.
// A name that is given twice in a frame gets `#2`. The object also has `settled`: the frame shows all that
// came of the input before that time, in microseconds of `std::chrono::steady_clock`.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace toco::editor {

/// Ask before building a name.
bool wants_landmarks();
/// A rectangle of the window, in pixels.
void landmark(std::string_view name, ImVec2 min, ImVec2 max, std::string_view text = {});
/// The last ImGui item, unless it is scrolled out of view.
void landmark(std::string_view name, std::string_view text = {});

/// Turns them on.
void collect_landmarks();
/// Call it before each frame.
void forget_landmarks();
/// The file's content for the frame that has ended.
std::string landmarks_json(std::uint64_t frame, std::int64_t settled);

}  // namespace toco::editor
