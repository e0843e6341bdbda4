// The command line of a built game. docs/shipping.md describes it.
#include <fmt/core.h>

#include "player/command_line.h"
#include "player/compiler_process.h"
#include "player/console.h"
#include "player/game/linked.h"
#include "player/game/notices.h"
#include "player/live.h"
#include "player/replaying.h"
#include "runtime/compute/choice.h"

namespace toco::player {
namespace {

namespace fs = std::filesystem;

enum class GpuUse : std::uint8_t { Automatic, Never, Forced };

struct GameOptions {
  RunOptions run{.history = false, .carried = linked_file};
  std::optional<fs::path> replay;
  std::optional<VectorLevel> level;
  GpuUse gpu = linked_pack().gpu_forced ? GpuUse::Forced : GpuUse::Automatic;
  bool licenses = false;
  std::string live_option;  ///< One that was given, and means nothing in a replay.
};

bool is_this_program(const store::Value& source) {
  if (const std::optional<store::ProgramMark> mark = store::mark_of(source))
    return mark->hash == linked_pack().hash;
  return store::hash_of_modules(source) == linked_pack().modules_hash;
}

int replay(RunOptions options, const fs::path& file, const Build& build) {
  options.file = file;
  store::Value checked;
  bool warned = false;
  return run_replay(options, read_recording(file), [&](const store::Value& source) {
    if (!warned && source != checked && !is_this_program(checked = source)) {
      print_warning("the recording is of another version of the program, so the play may go otherwise");
      warned = true;
    }
    return build;
  });
}

values::Reply ask_installed_toco(const values::View& request, Frame& frame) {
  std::error_code ignored;
  static CompilerProcess process(fs::read_symlink("/proc/self/exe", ignored).parent_path(),
                                 std::string(linked_pack().release));
  return process.ask(request, frame);
}

int play_game(GameOptions options) {
  if (options.licenses) {
    print_result(notices());
    return 0;
  }
  if (options.replay && !options.live_option.empty())
    throw UsageError(fmt::format("{} does not go with --replay", options.live_option));
  options.run.network.program_hash = linked_pack().hash;
  values::use_compiler(ask_installed_toco);
  options.run.gpu_forced = options.gpu == GpuUse::Forced;
  // The kernels of a game that was built for a GPU may change shared floats, so they are never a free choice.
  const bool automatic = options.gpu == GpuUse::Automatic && !linked_pack().gpu_forced && may_have_gpu();
  const Build build = linked_program(options.level, options.run.gpu_forced || automatic);
  return options.replay ? replay(options.run, *options.replay, build) : run_live(options.run, build);
}

Command game_command(const fs::path& called) {
  const auto given = std::make_shared<GameOptions>();
  std::error_code ignored;
  given->run.file = fs::read_symlink("/proc/self/exe", ignored);
  if (given->run.file.empty()) given->run.file = called;
  given->run.built_name = linked_pack().name;

  Options live = live_options(given->run);
  for (Option& option : live) {
    option.read = [given, name = option.name, read = std::move(option.read)](const std::string& word) {
      given->live_option = name;
      read(word);
    };
  }
  Options replays{path_option("--replay", "F", given->replay, "Play a recording")};
  for (const Option& option : replay_options(given->run)) replays.push_back(needing("--replay", option));
  const Options own{
      choice_option<GpuUse>("--backend", given->gpu,
                            {{"auto", GpuUse::Automatic}, {"cpu", GpuUse::Never}, {"gpu", GpuUse::Forced}},
                            "Whether kernels run on a GPU where that pays, never, or always"),
      choice_option<std::optional<VectorLevel>>("--simd", given->level,
                                                {{"native", std::nullopt},
                                                 {"sse2", VectorLevel::Sse2},
                                                 {"avx2", VectorLevel::Avx2},
                                                 {"avx512", VectorLevel::Avx512}},
                                                "The vector instructions to use (default: native)"),
      flag("--licenses", given->licenses, "Print the licences of the software in this game"),
  };
  const std::string line = called.string();
  return {called.filename().string(),
          fmt::format("{}, a game made with Toco.", given->run.built_name),
          live + replays + play_options(given->run) + own,
          {{line, "Play"},
           {line + " --record bug.tocorec", "Play, and record it for a bug report"},
           {line + " --replay bug.tocorec", "Watch that recording"}},
          [given] { return play_game(*given); }};
}

}  // namespace
}  // namespace toco::player

int main(int argc, char** argv) {
  using namespace toco::player;
  const toco::store::GamePack& pack = linked_pack();
  run_main(argc, argv,
           fmt::format("{} (program {:.12}, built with Toco {})", pack.name, pack.hash, pack.release),
           [&] { return game_command(argc > 0 ? argv[0] : "game"); });
}
