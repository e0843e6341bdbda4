#include <fmt/core.h>

#include <charconv>

#include "cli/commands.h"
#include "compiler/build/marks.h"
#include "compiler/build/output.h"
#include "compiler/build/source.h"
#include "compiler/text/load.h"
#include "graph-editor/ui/run_editor.h"
#include "player/console.h"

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

/// A recording that cannot be shown is refused here, where a script sees it.
void check_recording(const std::filesystem::path& file, const std::filesystem::path& program) {
  const Recording recording = read_recording(file);
  Diagnostics diagnostics;
  const std::string mismatch = build::mismatch(recording, load_project(program, diagnostics));
  if (!mismatch.empty()) print_warning(mismatch);
}

int edit(editor::EditorOptions options) {
  if (options.landmarks) build::check_not_program(*options.landmarks);
  if (options.file && build::is_executable(*options.file)) {
    const build::Extracted source = build::extract_source(*options.file);
    print_note(fmt::format("{} '{}'",
                           source.is_new ? "extracted the game's source to" : "opening its earlier extract,",
                           source.project.string()));
    options.file = source.project;
  }
  if (options.recording) check_recording(*options.recording, *options.file);
  editor::run_editor(options);
  return 0;
}

}  // namespace

Command edit_command() {
  const auto given = std::make_shared<editor::EditorOptions>();
  return {"edit",
          "Open the node editor",
          {path_option("FILE", "", given->file,
                       "A program, a project, or a game built with its source (default: the start screen)"),
           needing("FILE", path_option("--replay", "RECORDING", given->recording,
                                       "Show this recording in the timeline")),
           {"--scale", "N", "Pixels to a point (default: the display's)",
            [given](const std::string& word) { given->scale = read_scale(word); }},
           path_option("--landmarks", "F.json", given->landmarks,
                       "Keep a list of what is where on the screen, for scripts")},
          {{"toco edit", "Choose among the examples and your recent programs"},
           {"toco edit game.toco", "Edit a program, which is created if it is missing"},
           {"toco edit game.toco --replay bug.tocorec", "Look into a player's recording"}},
          [given] { return edit(*given); }};
}

}  // namespace toco::cli
