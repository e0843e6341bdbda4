#pragma once

#include <filesystem>
#include <optional>

namespace toco::editor {

inline constexpr float smallest_scale = 0.5F;
inline constexpr float largest_scale = 4;

struct EditorOptions {
  std::optional<std::filesystem::path> file;
  std::optional<std::filesystem::path> recording;  ///< Shown in the timeline.
  std::optional<float> scale;                      ///< Pixels to a point, in place of the setting.
  std::optional<std::filesystem::path> landmarks;  ///< See landmarks.h.
};

/// Shows the editor until the user quits.
/// @throws Error if there is no display or Vulkan driver, or if `file` cannot be opened.
void run_editor(const EditorOptions& options);

}  // namespace toco::editor
