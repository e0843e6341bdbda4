#pragma once

#include <imgui.h>

#include <filesystem>
#include <functional>

#include "graph-editor/ui/new_project.h"
#include "graph-editor/ui/settings.h"

namespace toco::editor {

/// What the start screen can ask for.
struct StartChoices {
  std::function<void()> new_empty;
  std::function<void()> new_game;
  std::function<void()> browse;
  std::function<void(const Example&)> copy;
  std::function<void(const std::filesystem::path&)> open;
};

void draw_start_screen(ImVec2 min, ImVec2 max, Settings& settings, const StartChoices& choices);

}  // namespace toco::editor
