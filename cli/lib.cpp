#include "cli/lib.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <iostream>
#include <thread>

#include "cli/compiling.h"
#include "cli/versioning.h"
#include "compiler/graph/report.h"
#include "compiler/libraries/librarian/plan.h"
#include "compiler/text/load.h"
#include "player/console.h"
#include "player/interrupt.h"

namespace toco::cli {
namespace {

using libraries::Plan;
using libraries::Standing;

struct Wishes {
  std::filesystem::path file;
  libraries::Wish library;
  bool yes = false;
};

/// Git runs in a session of its own, where Ctrl+C does not reach it. While one of these exists, such a signal
/// requests a stop, and it ends the process only once git and its temporary folder have gone.
class StopOnSignal {
 public:
  StopOnSignal() = default;
  StopOnSignal(const StopOnSignal&) = delete;
  StopOnSignal& operator=(const StopOnSignal&) = delete;
  ~StopOnSignal() {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
    player::die_if_interrupted();
  }

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

 private:
  player::Interruptible interruptible_;
  std::stop_source stop_;
  std::jthread watcher_{[this](const std::stop_token& done) {
    while (!done.stop_requested() && !player::interrupted())
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    stop_.request_stop();
  }};
};

Project program_of(const Wishes& wishes) {
  Diagnostics ignored;
  return load_project(wishes.file, ignored);
}

void say(const std::string& line) { print_result(harmless(line) + "\n"); }

void warn_of(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) print_warning(warning);
}

void print_standing(const Standing& library) {
  print_result(fmt::format("{}  {}  {}\n", library.name,
                           coloured_result(short_hash(library.pin), Colour::Yellow),
                           harmless(describe(library.pin.origin))));
  for (const std::string& key : library.modules)
    say(fmt::format("  use \"{}\"{}", key, std::ranges::count(library.used, key) > 0 ? "  # in use" : ""));
  if (!library.edited.empty()) say(fmt::format("  edited: {}", fmt::join(library.edited, ", ")));
}

void print_consequences(const Plan& plan) {
  if (!plan.edited.empty()) {
    say(fmt::format("The copy has been edited ({}). Those files would be kept in a folder beside it.",
                    fmt::join(plan.edited, ", ")));
  }
  if (plan.breaks.empty()) return say("The program would get no new error.");
  say(fmt::format("The program would get {} new error{}:", plan.breaks.size(),
                  plan.breaks.size() == 1 ? "" : "s"));
  print_result(render(plan.program, plan.breaks));
}

/// Carries the plan out if the user agrees.
bool offer(const Plan& plan, const Wishes& wishes) {
  std::string answer = wishes.yes ? "y" : "";
  const bool asks = !wishes.yes && ::isatty(STDIN_FILENO) != 0 && ::isatty(STDERR_FILENO) != 0;
  if (asks) {
    flush_results();
    fmt::print(stderr, "{}? [y/N] ", plan.title());
    std::getline(std::cin, answer);
  }
  if (answer != "y" && answer != "Y" && answer != "yes") {
    say(asks ? "Nothing was changed." : "Nothing was changed; --yes goes ahead.");
    return false;
  }
  warn_of(carry_out(plan, project_of(wishes.file)));
  return true;
}

int add(const Wishes& wishes) {
  const Plan plan = plan_adding(program_of(wishes), wishes.library, StopOnSignal().token());
  warn_of(plan.warnings);
  warn_of(carry_out(plan, project_of(wishes.file)));
  say(fmt::format("Added the library '{}'.", plan.name));
  for (const Standing& library : libraries::list(program_of(wishes))) {
    if (library.name == plan.name) print_standing(library);
  }
  if (!plan.breaks.empty())
    print_warning("the program has errors with this library; `toco check` shows them");
  return 0;
}

int list(const Wishes& wishes) {
  const std::vector<Standing> all = libraries::list(program_of(wishes));
  if (all.empty()) print_note("There are no libraries; `toco lib add` adds one.\n");
  std::ranges::for_each(all, print_standing);
  return 0;
}

/// False if there is an update that was not made.
bool update_one(const Wishes& wishes) {
  const Plan plan = plan_update(program_of(wishes), wishes.library, StopOnSignal().token());
  if (!plan.changes || !plan.before || !plan.after) {
    say(fmt::format(
        "'{}' is up to date{}.", plan.name,
        plan.edited.empty() ? "" : ", and has been edited; --reset brings back what the source has"));
    return true;
  }
  warn_of(plan.warnings);
  say(fmt::format("{}: {} → {}, from {}", plan.name, short_hash(*plan.before), short_hash(plan.after->pin),
                  describe(plan.after->pin.origin)));
  print_differences(plan.differences, true, "  ");
  print_consequences(plan);
  if (!offer(plan, wishes)) return false;
  say(fmt::format("Updated the library '{}'.", plan.name));
  return true;
}

int update(Wishes wishes) {
  if (!wishes.library.name.empty()) return update_one(wishes) ? 0 : 1;
  if (!wishes.library.source.empty() || !wishes.library.ref.empty())
    throw UsageError("name the library that --from or --ref is for");
  const std::vector<Standing> all = libraries::list(program_of(wishes));
  if (all.empty()) print_note("There are no libraries; `toco lib add` adds one.\n");
  int status = 0;
  for (const Standing& library : all) {
    wishes.library.name = library.name;
    try {
      if (!update_one(wishes)) status = 1;
    } catch (const OutputClosed&) {
      throw;
    } catch (const Error& error) {
      print_error(Error(fmt::format("the library '{}' stays as it is: {}", library.name, error.what())));
      status = 1;
    }
  }
  return status;
}

int remove(Wishes wishes) {
  const Plan plan = libraries::plan_removal(program_of(wishes), wishes.library.name);
  if (plan.breaks.empty()) {
    wishes.yes = true;
  } else {
    print_consequences(plan);
  }
  if (!offer(plan, wishes)) return 1;
  say(fmt::format("Removed the library '{}'.", plan.name));
  return 0;
}

Option completing_files(Option option) {
  option.is_path = true;
  return option;
}

}  // namespace

Command lib_command() {
  const auto wishes = std::make_shared<Wishes>();
  libraries::Wish& library = wishes->library;
  const Option file = program_operand(wishes->file);
  const Option ref =
      text_option("--ref", "REF", library.ref, "The branch, tag or commit of a git repository");
  const Option yes = flag("-y,--yes", wishes->yes, "Go ahead without asking");
  const std::pair<std::string, std::string> from_folder("toco lib add game.toco ../shapes",
                                                        "Copy a folder to libraries/shapes");
  const std::pair<std::string, std::string> updating("toco lib update game.toco",
                                                     "Show what is new in each source, and ask");
  return {
      .name = "lib",
      .summary = "Add, list, update and remove libraries, of which a program keeps pinned copies",
      .examples = {from_folder, updating},
      .subcommands = {
          {"add",
           "Copy a library into the program, and pin it",
           {file,
            required(completing_files(
                text_option("SOURCE", "", library.source, "A folder, a program, a project or a git URL"))),
            text_option("--as", "NAME", library.name, "Its name (default: the source's)"), ref},
           {from_folder,
            {"toco lib add game.tocodb ../shapes.git --ref v2", "Take a tag of a git repository"}},
           [wishes] { return add(*wishes); }},
          {"list",
           "List the libraries, their pins and modules, and any edited files",
           {file},
           {{"toco lib list game.toco", "Show each module as the line that uses it"}},
           [wishes] { return list(*wishes); }},
          {"update",
           "Show what is new in a library's source and what it would break, and then take it",
           {file, text_option("NAME", "", library.name, "The library (default: each)"), ref,
            completing_files(text_option("--from", "SOURCE", library.source, "Another source, from now on")),
            flag("--reset", library.reset, "Replace an edited copy even if the source has nothing new"), yes},
           {updating, {"toco lib update game.toco shapes --ref v3 --yes", "Move on to another tag"}},
           [wishes] { return update(*wishes); }},
          {"remove",
           "Remove a library; it asks first if the program uses it",
           {file, required(text_option("NAME", "", library.name, "The library")), yes},
           {{"toco lib remove game.toco shapes", "Remove the copy and its pin"}},
           [wishes] { return remove(*wishes); }}}};
}

}  // namespace toco::cli
