#include <fmt/format.h>

#include <algorithm>

#include "cli/compiling.h"
#include "compiler/build/game.h"
#include "compiler/build/library.h"
#include "compiler/text/load.h"
#include "player/console.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;

struct BuildOptions {
  fs::path file;
  std::optional<fs::path> output;
  build::GameOptions game;
  bool library = false;
  build::Processor processor = build::Processor::X64;
};

void show_step(const std::string& step, float done) {
  show_progress(fmt::format("[{:3.0f}%] {}", 100 * done, step));
}

std::string summary_of(const build::BuiltGame& game, const fs::path& output) {
  constexpr std::ptrdiff_t most_named = 8;
  std::string text =
      fmt::format("built '{}': {:.1f} MB", output.string(), static_cast<double>(game.bytes) / 1e6);
  if (game.assets != 0) text += fmt::format(", with {} asset{}", game.assets, game.assets == 1 ? "" : "s");
  if (game.data.empty()) return text;
  const std::ptrdiff_t named = std::min(std::ssize(game.data), most_named);
  text +=
      fmt::format("\nits data: {}", fmt::join(game.data.begin(), std::next(game.data.begin(), named), ", "));
  return named == std::ssize(game.data) ? text
                                        : fmt::format("{} and {} more", text, std::ssize(game.data) - named);
}

/// What to add to the summary of a program that may ask for the compiler.
std::string note_on_graphs(const Project& project, bool library) {
  if (std::ranges::count(project.modules, "std.graph", &Module::key) == 0) return {};
  return library ? "\na library has no compiler: running a graph or a mod in it gives an error value"
                 : "\nto run graphs or mods it needs Toco of this release, beside it or on the PATH";
}

/// Each gives what to tell the user, or none if `diagnostics` has errors.
std::optional<std::string> make_game(const Project& project, const BuildOptions& options,
                                     Diagnostics& diagnostics) {
  const std::optional<build::BuiltGame> game = build::build_game(project, options.game, diagnostics);
  return game ? std::optional(summary_of(*game, options.game.output)) : std::nullopt;
}

std::optional<std::string> make_library(const Project& project, const BuildOptions& options,
                                        Diagnostics& diagnostics) {
  const std::optional<build::BuiltLibrary> library =
      build::build_library(project, {options.game.output, options.processor, show_step}, diagnostics);
  if (!library) return std::nullopt;
  return fmt::format("built '{}' and '{}', whose names start with {}_", library->archive.string(),
                     library->header.string(), library->prefix);
}

int build_file(BuildOptions options) {
  if (options.library &&
      (options.game.with_source || !options.game.data.empty() || options.game.backend == Backend::Gpu))
    throw UsageError(
        "a library holds only CPU code, so --lib does not go with --with-source, --data or --backend gpu");
  Diagnostics diagnostics;
  const Project project = load_project(options.file, diagnostics);
  options.game.output = options.output.value_or(build::default_output(options.file));
  options.game.progress = show_step;
  std::optional<std::string> summary;
  try {
    summary = (options.library ? make_library : make_game)(project, options, diagnostics);
  } catch (const Error&) {
    print_diagnostics(project, diagnostics);
    throw;
  }
  const int status = print_diagnostics(project, diagnostics);
  if (summary) print_note(*summary + note_on_graphs(project, options.library));
  return status;
}

}  // namespace

Command build_command() {
  const auto given = std::make_shared<BuildOptions>();
  return {
      "build",
      "Make one executable of a game, or a library for a C program",
      {program_operand(given->file),
       path_option("-o,--output", "OUT", given->output,
                   "The file to write (default: FILE without its extension)"),
       flag("--with-source", given->game.with_source,
            "Put the graph and the assets' files in, for `toco edit OUT`"),
       path_option("--data", "PATH", given->game.data,
                   "Carry this file or folder of the project too, for std.files"),
       choice_option<Backend>("--backend", given->game.backend,
                              {{"auto", Backend::Auto}, {"cpu", Backend::Cpu}, {"gpu", Backend::Gpu}},
                              "Which kernels get code for a GPU, as for `toco run` (default: auto)"),
       flag("--lib", given->library,
            "Make a static library and a C header: -o NAME gives libNAME.a and NAME.h"),
       needing("--lib",
               choice_option<build::Processor>("--target", given->processor,
                                               {{"x86_64-linux-gnu", build::Processor::X64},
                                                {"aarch64-linux-gnu", build::Processor::Arm64}},
                                               "What the library runs on (default: x86_64-linux-gnu)"))},
      {{"toco build game.toco -o game", "Make a game that needs only the C library, SDL2 and Vulkan"},
       {"toco build game.toco --data levels --with-source", "Carry a folder, and let players open the graph"},
       {"toco build rules.toco --lib -o out/rules",
        "Make out/librules.a and out/rules.h, for another engine"}},
      [given] { return build_file(*given); }};
}

}  // namespace toco::cli
