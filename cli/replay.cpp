#include <fmt/core.h>

#include <algorithm>

#include "cli/compiling.h"
#include "compiler/assets/shelf.h"
#include "compiler/build/marks.h"
#include "compiler/text/load.h"
#include "player/console.h"
#include "player/replaying.h"
#include "runtime/compute/choice.h"
#include "vm/store/game_pack.h"

namespace toco::cli {
namespace {

/// Compiles each of a recording's programs once, when it is first asked for.
class RecordedPrograms {
 public:
  RecordedPrograms(std::filesystem::path file, const Recording& recording, const CompileOptions& how)
      : file_(std::move(file)), how_(how) {
    // A recorded test lies in a folder beside its program.
    const std::filesystem::path folder = std::filesystem::absolute(file_).parent_path();
    shelf_ =
        std::make_shared<Shelf>(folder.extension() == ".tests" ? folder : file_, Luggage::unpack(recording));
  }

  Build operator()(const store::Value& source) {
    const auto found = std::ranges::find(builds_, source, &Build::source);
    if (found != builds_.end()) return *found;
    Diagnostics diagnostics;
    Project project = load_value(source, diagnostics, file_);
    project.shelf = shelf_;
    const Build build{destroyed_in_background(compile(project, how_, diagnostics)), source};
    if (build.program == nullptr) {
      print_diagnostics(project, diagnostics);
      throw store::Damaged("its program has errors");
    }
    return builds_.emplace_back(build);
  }

 private:
  std::filesystem::path file_;
  CompileOptions how_;
  std::shared_ptr<const Shelf> shelf_;
  std::vector<Build> builds_;
};

int replay_file(RunOptions options, CompileOptions how) {
  options.gpu_forced = how.backend == Backend::Gpu;
  how.gpu = may_have_gpu();
  Recording recording = read_recording(options.file);
  RecordedPrograms recorded(options.file, recording, how);
  Build other;
  if (options.program) {
    Diagnostics diagnostics;
    const Project project = load_program(*options.program, diagnostics);
    other.program = destroyed_in_background(compile(project, how, diagnostics));
    if (print_diagnostics(project, diagnostics) != 0) return 1;
    if (const std::string mismatch = build::mismatch(recording, project); !mismatch.empty())
      print_warning(mismatch);
  } else if (const std::optional<store::ProgramMark> mark = store::mark_of(recording.takes.front().program)) {
    throw Error(
        fmt::format("'{0}' was recorded by the built game '{1}', and holds only the hash of its program; "
                    "name that, as in `toco replay {0} --program {1}.toco`",
                    options.file.string(), mark->name));
  }
  return run_replay(options, std::move(recording),
                    [&](const store::Value& source) { return options.program ? other : recorded(source); });
}

}  // namespace

Command replay_command() {
  const auto given = std::make_shared<RunOptions>();
  const auto how = std::make_shared<CompileOptions>();
  const Options own{
      required(path_option("RECORDING", "", given->file, "A file that --record wrote")),
      path_option("--program", "FILE", given->program, "Run the recorded inputs through this program")};
  return {"replay",
          "Play a recording, in a window or headless",
          own + replay_options(*given) + play_options(*given) + compile_options(*how),
          {{"toco replay play.tocorec --at 600", "Open a window, paused on tick 600"},
           {"toco replay bug.tocorec --program game.toco",
            "Play a built game's recording, or old inputs with today's program"}},
          [given, how] { return replay_file(*given, *how); }};
}

}  // namespace toco::cli
