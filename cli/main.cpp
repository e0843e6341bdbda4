// Turns the command line into a call of one of commands.h, and what that throws into an exit status.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <sstream>
#include <utility>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "runtime/compute/choice.h"
#include "vm/near_name.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;

constexpr int fault_status = 1;
constexpr int usage_status = 2;

/// What the command line asks for. Each subcommand uses some of it.
struct Arguments {
  RunOptions run;
  TestOptions test;
  editor::EditorOptions edit;
  std::vector<fs::path> files;
  fs::path source;
  fs::path target;
  Stage stage = Stage::Graph;
  bool check_only = false;
  bool empty = false;
};

template <class Value, class Target>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Target& target,
                        const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
  std::vector<std::string> names;
  for (const auto& choice : choices) names.push_back(choice.first);
  const auto choose = [=, &target](const std::string& word) {
    const auto found = std::ranges::find(names, word);
    if (found == names.end()) {
      throw CLI::ValidationError(
          fmt::format("{} takes one of {}, not '{}'", flag, fmt::join(names, ", "), word));
    }
    target = choices[found - names.begin()].second;
  };
  return command.add_option_function<std::string>(flag, choose, help)
      ->type_name(fmt::format("{}", fmt::join(names, "|")));
}

/// Always decimal; CLI11 itself would read 010 as 8.
template <class Target>
void add_count(CLI::App& command, const std::string& flag, Target& target, int least, int most,
               const std::string& help) {
  const auto read = [=, &target](const std::string& word) {
    int count = 0;
    const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), count);
    if (fault != std::errc() || end != word.data() + word.size() || count < least || count > most) {
      throw CLI::ValidationError(
          fmt::format("{} takes a whole number from {} to {}, not '{}'", flag, least, most, word));
    }
    target = count;
  };
  command.add_option_function<std::string>(flag, read, help)->type_name("N");
}

void add_file(CLI::App& command, const std::string& flag, std::optional<fs::path>& target,
              const std::string& kind, const std::string& help) {
  command.add_option_function<std::string>(
             flag, [&target](const std::string& word) { target = word; }, help)
      ->type_name(kind);
}

void add_operand(CLI::App& command, const std::string& name, fs::path& target, const std::string& help) {
  command.add_option_function<std::string>(
             name, [&target](const std::string& word) { target = word; }, help)
      ->type_name("")
      ->required();
}

void add_operands(CLI::App& command, std::vector<fs::path>& target, const std::string& help,
                  const std::string& name = "FILE") {
  const auto keep = [&target](const std::vector<std::string>& words) {
    target.assign(words.begin(), words.end());
  };
  command.add_option_function<std::vector<std::string>>(name, keep, help)
      ->type_name("")
      ->take_all()
      ->required();
}

std::size_t read_memory_size(const std::string& word) {
  constexpr std::string_view letters = "mgt";
  double number = 0;
  const auto [end, fault] =
      std::from_chars(word.data(), word.data() + word.size(), number, std::chars_format::fixed);
  const std::string unit = CLI::detail::to_lower(CLI::detail::trim_copy(end));
  const std::size_t power = unit.empty() ? std::string_view::npos : letters.find(unit[0]);
  if (fault == std::errc() && power != std::string_view::npos &&
      (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib")) {
    const double bytes = std::ldexp(number, 20 + 10 * static_cast<int>(power));
    if (bytes >= 0x1p20 && bytes <= 0x1p46) return static_cast<std::size_t>(bytes);
  }
  throw CLI::ValidationError(
      fmt::format("--memory-limit takes a size from 1M to 64T, such as 512M or 8G, not '{}'", word));
}

void add_simd(CLI::App& command, CompileOptions& options) {
  add_choice<Simd>(
      command, "--simd", options.simd,
      {{"native", Simd::Native}, {"sse2", Simd::Sse2}, {"avx2", Simd::Avx2}, {"avx512", Simd::Avx512}},
      "The vector instructions to use (default: native)");
}

/// The options of every command that runs a program.
void add_machine_options(CLI::App& command, CompileOptions& compile, MachineOptions& machine) {
  add_choice<Backend>(command, "--backend", compile.backend,
                      {{"auto", Backend::Auto},
                       {"interp", Backend::Interpreter},
                       {"cpu", Backend::Cpu},
                       {"gpu", Backend::Gpu}},
                      "How to run it; only gpu may change the last bits of floats (default: auto)");
  machine.warn = print_warning;
  add_count(command, "--threads", machine.threads, 1, max_threads,
            "Share large arrays among N threads (default: one a processor)");
  add_simd(command, compile);
  command.add_flag_callback(
      "--no-cache", [&compile] { compile.cache = false; },
      "Neither read nor write the cache of machine code");
  command
      .add_option_function<std::string>(
          "--memory-limit",
          [&machine](const std::string& word) { machine.memory_limit = read_memory_size(word); },
          fmt::format("The most that arrays and texts may take (default: {}G)", default_memory_limit >> 30))
      ->type_name("SIZE");
}

/// The options that `run` and `replay` share.
void add_play_options(CLI::App& command, RunOptions& options) {
  command.add_flag("--headless", options.headless, "Run at full speed with no window, and print JSON lines");
  add_choice<Print>(command, "--print", options.print,
                    {{"all", Print::All}, {"last", Print::Last}, {"none", Print::None}},
                    "Which ticks get a line (default: all, but none in a window)");
  command.add_flag("--hash", options.hash, R"(Add a "#hash" of the state to each line)");
  add_file(command, "--screenshot", options.screenshot, "F.png", "Save the last tick's picture");
  add_file(command, "--save", options.save, "F", "Save a snapshot of the state after the last tick");
  add_machine_options(command, options.compile, options.machine);
  options.compile.gpu = may_have_gpu();
}

void add_run_options(CLI::App& run, RunOptions& options) {
  add_operand(run, "FILE", options.file, "A program (.toco) or project (.tocodb)");
  add_count(run, "--ticks", options.ticks, 0, max_ticks,
            "Stop after N ticks (headless default: to the last input line, or 1)");
  add_file(run, "--input", options.input, "F.jsonl",
           R"(Inputs, as lines like {"tick": 3, "jump": true}; - is standard input)");
  add_file(run, "--load", options.load, "F", "Go on from a snapshot");
  add_file(run, "--record", options.record, "F", "Write a recording for `toco replay`, as the run goes");
  add_choice<bool>(run, "--history", options.history, {{"on", true}, {"off", false}},
                   "Keep the past, for rewinding (default: on, but off when headless)");
  add_file(run, "--profile", options.profile, "F.json", "Save each kernel's time and each region's activity");
  add_play_options(run, options);
}

void add_replay_options(CLI::App& replay, RunOptions& options) {
  add_operand(replay, "RECORDING", options.file, "A file from `toco run --record`");
  add_count(replay, "--at", options.at, 0, max_ticks - 1, "Print this tick alone; in a window, pause on it");
  add_file(replay, "--program", options.program, "FILE", "Run the recorded inputs through this program");
  add_play_options(replay, options);
}

void add_test_options(CLI::App& test, TestOptions& options) {
  add_operands(test, options.paths, "Programs, projects, or folders of them", "PATH");
  test.add_flag("--update", options.update, "Accept what the programs do now in recorded tests and pictures");
  test.add_flag("--picture", options.picture, "Give each chosen test that has no golden picture one");
  add_file(test, "--junit", options.junit, "F.xml", "Also write the results as JUnit XML");
  test.add_option("--filter", options.filter, "Only the tests whose name holds this text")->type_name("TEXT");
  add_count(test, "--tolerance", options.tolerance, 0, 255,
            "How far a colour channel may be from the golden picture (default: 8)");
  add_file(test, "--add", options.add, "RECORDING", "Make a test of the program from this recording");
  add_count(test, "--from", options.from, 0, max_ticks - 1, "The first tick of that test");
  add_count(test, "--to", options.to, 0, max_ticks - 1, "Its last tick");
  test.add_option("--name", options.name, "Its name")->type_name("NAME");
  for (const char* flag : {"--from", "--to", "--name"}) test.get_option(flag)->needs("--add");
  add_machine_options(test, options.compile, options.machine);
}

void add_edit_options(CLI::App& edit, editor::EditorOptions& options) {
  add_file(edit, "FILE", options.file, "",
           "A program (.toco) or project (.tocodb); without one, the start screen");
  const auto read_scale = [&options](const std::string& word) {
    float scale = 0;
    const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), scale);
    if (fault != std::errc() || end != word.data() + word.size() ||
        !(scale >= editor::smallest_scale && scale <= editor::largest_scale)) {
      throw CLI::ValidationError(fmt::format("--scale takes a number from {} to {}, not '{}'",
                                             editor::smallest_scale, editor::largest_scale, word));
    }
    options.scale = scale;
  };
  edit.add_option_function<std::string>("--scale", read_scale, "Pixels to a point (default: the display's)")
      ->type_name("N");
  add_file(edit, "--landmarks", options.landmarks, "F.json",
           "Keep a list of what is where on the screen, for scripts");
}

/// Declares the subcommands. The one that is chosen sets `action`.
void add_commands(CLI::App& app, Arguments& given, std::function<int()>& action) {
  const auto add = [&](const char* name, const char* help, const std::function<int()>& command) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&action, command] { action = command; });
  };
  add_edit_options(add("edit", "Open the node editor", [&] { return edit_command(given.edit); }), given.edit);
  CLI::App& starter =
      add("new", "Write a small game to start from", [&] { return new_command(given.target, given.empty); });
  add_operand(starter, "NAME", given.target, "The program to create; .toco is added");
  starter.add_flag("--empty", given.empty, "Leave it empty");
  add_run_options(
      add("run", "Run a program, in a window or headless", [&] { return run_command(given.run); }),
      given.run);
  add_replay_options(
      add("replay", "Play a recording, in a window or headless", [&] { return replay_command(given.run); }),
      given.run);
  add_test_options(
      add("test", "Run the tests in files and folders", [&] { return test_command(given.test); }),
      given.test);

  CLI::App& check =
      add("check", "Report a program's errors and warnings", [&] { return check_command(given.files); });
  add_operands(check, given.files, "Programs (.toco) or projects (.tocodb)");

  CLI::App& format = add("fmt", "Rewrite programs in the standard layout",
                         [&] { return fmt_command(given.files, given.check_only); });
  add_operands(format, given.files, "Programs (.toco), or folders of them");
  format.add_flag("--check", given.check_only, "Change nothing, but fail if a file would change");

  CLI::App& explain = add("explain", "Show what a stage of the compiler makes of a program",
                          [&] { return explain_command(given.source, given.stage, given.run.compile); });
  add_operand(explain, "FILE", given.source, "A program (.toco) or project (.tocodb)");
  add_choice<Stage>(explain, "--stage", given.stage,
                    {{"graph", Stage::Graph},
                     {"schedule", Stage::Schedule},
                     {"memory", Stage::Memory},
                     {"placement", Stage::Placement},
                     {"llvm", Stage::Llvm},
                     {"asm", Stage::Asm},
                     {"glsl", Stage::Glsl},
                     {"spirv", Stage::Spirv},
                     {"msl", Stage::Msl},
                     {"hlsl", Stage::Hlsl}},
                    "The stage to show (default: graph)");
  add_choice<Backend>(explain, "--backend", given.run.compile.backend,
                      {{"auto", Backend::Auto}, {"cpu", Backend::Cpu}, {"gpu", Backend::Gpu}},
                      "The back end to show it for (default: auto)");
  add_simd(explain, given.run.compile);

  CLI::App& importer = add("import", "Store a program and its modules in a project",
                           [&] { return import_command(given.source, given.target); });
  add_operand(importer, "FILE", given.source, "The program (.toco)");
  add_operand(importer, "PROJECT", given.target, "The project (.tocodb) to create or update");

  CLI::App& exporter = add("export", "Write a project's program as text",
                           [&] { return export_command(given.source, given.target); });
  add_operand(exporter, "PROJECT", given.source, "The project (.tocodb)");
  add_operand(exporter, "FILE", given.target, "The program (.toco) to write");
}

/// Says what is wrong with a command line that CLI11 has refused.
std::string explain_usage(CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  CLI::App& scope = chosen.empty() ? app : *chosen.front();
  const std::string help =
      fmt::format("\nRun `toco {}--help` for the usage.", chosen.empty() ? "" : scope.get_name() + " ");
  const std::vector<std::string> extras = app.remaining(true);
  if (extras.empty()) {
    const std::string message = error.what();
    const bool lacks_value =
        dynamic_cast<const CLI::ArgumentMismatch*>(&error) != nullptr && message.ends_with(" missing");
    return (lacks_value ? message.substr(0, message.find(':')) + " needs a value" : message) + help;
  }

  const std::string word = extras.front().substr(0, extras.front().find('='));
  const bool is_option = word.starts_with('-');
  if (!is_option && !chosen.empty())
    return fmt::format("'{}' is one argument too many{}", extras.front(), help);
  if (word.ends_with(".toco") || word.ends_with(".tocodb"))
    return fmt::format("name a command, as in `toco run {}`{}", word, help);
  std::vector<std::string> known;
  if (is_option) {
    for (const CLI::Option* option : scope.get_options()) known.push_back(option->get_name());
  } else {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  }
  const std::vector<std::string_view> views(known.begin(), known.end());
  const std::string_view near = near_name(word, views);
  if (near == word && is_option) return fmt::format("'{}' goes after the command{}", word, help);
  return fmt::format("there is no {} '{}'{}{}", is_option ? "option" : "command", word,
                     near.empty() ? "" : fmt::format("; did you mean '{}'?", near), help);
}

int dispatch(int argc, char** argv) {
  CLI::App app("Toco: games as graphs, compiled to SIMD code.", "toco");
  app.set_version_flag("--version", "toco " TOCO_VERSION, "Print the version and exit");
  app.require_subcommand(1);
  app.option_defaults()->take_last();  // So that a script's options can be overridden.
  app.get_formatter()->column_width(36);
  Arguments given;
  std::function<int()> action;
  add_commands(app, given, action);
  app.footer(
      "Run `toco COMMAND --help` for a command's options.\n"
      "Exit status: 0, 1 for a faulty program or file, 2 for wrong usage.");
  if (argc < 2) {
    fmt::print(stderr, "{}", app.help());
    return usage_status;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print_result(text.str());
    return 0;
  } catch (const CLI::ParseError& error) {
    print_error(Error(explain_usage(app, error)));
    return usage_status;
  }
  return action();
}

int run(int argc, char** argv) {
  // Writes then fail, and are reported, where these signals would kill the process in the middle of one.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  int status = 0;
  try {
    status = dispatch(argc, argv);
    flush_results();
    return status;
  } catch (const OutputClosed&) {
    return status;
  } catch (const Error& error) {
    print_error(error);
  } catch (const std::bad_alloc&) {
    print_error(Error("the system has no more memory"));
  } catch (const std::exception& error) {
    print_error(Error(fmt::format("this is a bug in Toco: {}", error.what())));
  }
  return fault_status;
}

}  // namespace
}  // namespace toco::cli

int main(int argc, char** argv) {
  const int status = toco::cli::run(argc, argv);
  std::fflush(nullptr);
  toco::cli::die_if_interrupted();
  std::quick_exit(status);  // LLVM may be at work on another thread, so its globals must stay.
}
