// Git's merge driver and diff filters, and the command that tells git of them.
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "cli/version_commands.h"
#include "cli/versioning.h"
#include "compiler/text/print.h"
#include "compiler/versions/files.h"
#include "player/console.h"
#include "vm/harmless.h"
#include "vm/spawn.h"
#include "vm/text_file.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// Gives its exit status.
int run_git(std::vector<std::string> words) {
  words.insert(words.begin(), "git");
  flush_results();
  const pid_t child = spawn({.words = std::move(words)});
  if (child == 0) throw Error("git does not start: " + std::generic_category().message(errno));
  const int status = wait_for_end(child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

std::string replaced(std::string_view text, char letter, std::string_view by) {
  std::string result;
  for (const char& each : text) result += each == letter ? by : std::string_view(&each, 1);
  return result;
}

int set_up() {
  // The path goes only into this clone's own settings, so it need not hold on other machines.
  const std::string toco = "'" + replaced(fs::read_symlink("/proc/self/exe").string(), '\'', "'\\''") + "'";
  const std::vector<std::pair<std::string, std::string>> settings{
      {"merge.toco.name", "Toco graphs, node by node"},
      {"merge.toco.driver", replaced(toco, '%', "%%") + " git merge -- %O %A %B %P"},
      {"diff.toco.command", toco + " git diff --"},
      {"diff.tocodb.command", toco + " git diff --"},
      {"diff.tocodb.textconv", toco + " git text --"}};
  for (const auto& [key, value] : settings) {
    if (run_git({"config", "--local", key, value}) != 0)
      throw Error("git's settings were not changed; run this in a folder of a git repository");
  }
  const fs::path file = ".gitattributes";
  std::error_code ignored;
  const std::string old = fs::exists(file, ignored) ? read_file(file) : "";
  std::string added;
  for (const std::string_view line :
       {"*.toco merge=toco diff=toco", "*.tocodb -text merge=toco diff=tocodb"}) {
    if (old.find(line) == std::string::npos) added.append(line).append("\n");
  }
  if (!added.empty()) replace_file(file, old + (old.empty() || old.ends_with('\n') ? "" : "\n") + added);
  print_result(
      "Git now merges and compares Toco files by their nodes. Commit .gitattributes, and run this in each "
      "clone.\n");
  return 0;
}

int merge_for_git(const Paths& files) {
  if (files.size() != 4) throw UsageError("git gives four paths: the base, ours, theirs, and the file's own");
  try {
    std::vector<versions::Conflict> conflicts = versions::merge_files(files[0], files[1], files[2]);
    if (conflicts.empty()) return 0;
    for (versions::Conflict& conflict : conflicts) {
      if (conflict.module == files[1].filename()) conflict.module = files[3].string();
    }
    return print_report(
        {.summary = fmt::format("Merged '{}', with conflicts", files[3].string()), .conflicts = conflicts},
        files[3]);
  } catch (const versions::Unreadable&) {
    print_warning(
        fmt::format("one side of '{}' has a syntax error, so it is merged line by line", files[3].string()));
    const int status = run_git(
        {"merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--", files[1], files[0], files[2]});
    return status == 0 ? 0 : 1;
  }
}

/// Git stops at the first failure of this, so a file that cannot be read is no failure.
int diff_for_git(const Paths& words) {
  const std::string name = harmless(words[0].string());
  if (words.size() < 7) {
    print_result(fmt::format("{} is not merged yet; see `toco resolve`\n", name));
    return 0;
  }
  const fs::path& new_name = words.size() > 7 ? words[7] : words[0];
  print_result(fmt::format("diff --toco a/{} b/{}\n", name, harmless(new_name.string())));
  try {
    const versions::Content before = versions::content_of_file(words[1], words[0]);
    const auto differences = diff(before, versions::content_of_file(words[4], new_name));
    print_differences(differences, false);
    if (differences.empty()) print_result("the same program\n");
  } catch (const versions::Unreadable&) {
    run_git({"--no-pager", "diff", "--no-ext-diff", "--no-index", "--", words[1], words[4]});
  } catch (const OutputClosed&) {
    throw;
  } catch (const Error& error) {
    print_result(harmless(error.what()) + "\n");
  }
  return 0;
}

int text_for_git(const Paths& files) {
  const versions::Content content = versions::content_of_file(files[0], files[0]);
  for (const StoredModule& module : content.modules) {
    if (!module.standard)
      print_result(fmt::format("# module {}\n{}", module.key, syntax::print(module.graph)));
  }
  for (const auto& [path, hash] : content.assets)
    print_result(fmt::format("# asset {} {}\n", path, versions::short_id(hash)));
  return 0;
}

Command for_git(std::string name, std::string summary, std::string example, int (*run)(const Paths&)) {
  const auto words = std::make_shared<Paths>();
  return {std::move(name),
          summary,
          {required(path_option("WORDS", "", *words, "As git gives them"))},
          {{std::move(example), summary}},
          [words, run] { return run(*words); }};
}

}  // namespace

Command git_command() {
  const std::pair<std::string, std::string> example("toco git setup", "Do this once in each clone");
  return {.name = "git",
          .summary = "Have git merge and compare Toco files by their nodes",
          .examples = {example},
          .subcommands = {{"setup", "Set up the repository of the current folder", {}, {example}, set_up},
                          for_git("merge", "The merge driver, which git runs",
                                  "toco git merge -- %O %A %B %P", merge_for_git),
                          for_git("diff", "The diff command, which git runs",
                                  "toco git diff -- PATH OLD HASH MODE NEW HASH MODE", diff_for_git),
                          for_git("text", "A project as text, for git log -p and git show",
                                  "toco git text game.tocodb", text_for_git)}};
}

}  // namespace toco::cli
