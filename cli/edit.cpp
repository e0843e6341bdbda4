#include <fmt/core.h>

#include <charconv>

#include "cli/commands.h"
#include "graph-editor/ui/run_editor.h"

namespace toco::cli {
namespace {

float read_scale(const std::string& word) {
  float scale = 0;
  const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), scale);
  if (fault != std::errc() || end != word.data() + word.size() ||
      !(scale >= editor::smallest_scale && scale <= editor::largest_scale)) {
    throw UsageError(fmt::format("--scale takes a number from {} to {}, not '{}'", editor::smallest_scale,
                                 editor::largest_scale, word));
  }
  return scale;
}

}  // namespace

Command edit_command() {
  const auto given = std::make_shared<editor::EditorOptions>();
  return {"edit",
          "Open the node editor",
          {path_option("FILE", "", given->file,
                       "A program (.toco) or project (.tocodb); without one, the start screen"),
           {"--scale", "N", "Pixels to a point (default: the display's)",
            [given](const std::string& word) { given->scale = read_scale(word); }},
           path_option("--landmarks", "F.json", given->landmarks,
                       "Keep a list of what is where on the screen, for scripts")},
          {{"toco edit", "Choose among the examples and your recent programs"},
           {"toco edit game.toco", "Edit a program, which is created if it is missing"}},
          [given] {
            editor::run_editor(*given);
            return 0;
          }};
}

}  // namespace toco::cli
