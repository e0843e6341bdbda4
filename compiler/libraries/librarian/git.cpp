#include "compiler/libraries/librarian/git.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <optional>
#include <sstream>
#include <thread>

#include "vm/scratch_folder.h"
#include "vm/spawn.h"
#include "vm/text_file.h"

namespace toco::libraries {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::minutes time_limit{5};
constexpr std::chrono::milliseconds poll_period{4};
constexpr int polls_per_weighing = 100;
constexpr std::uintmax_t max_download = std::uintmax_t{1} << 30;

/// The user's, without what would name another repository, as it does in a hook, or would ask questions.
Words environment() {
  constexpr std::array<std::string_view, 8> dropped{
      "GIT_DIR=",        "GIT_WORK_TREE=", "GIT_INDEX_FILE=",      "GIT_OBJECT_DIRECTORY=",
      "GIT_COMMON_DIR=", "GIT_NAMESPACE=", "GIT_QUARANTINE_PATH=", "GIT_ALTERNATE_OBJECT_DIRECTORIES="};
  const Words set{"GIT_ALLOW_PROTOCOL=file:git:http:https:ssh", "GIT_TERMINAL_PROMPT=0",
                  "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never"};
  Words all = set;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const auto names_it = [&](std::string_view other) {
      return variable.starts_with(other.substr(0, other.find('=') + 1));
    };
    if (std::ranges::none_of(dropped, names_it) && std::ranges::none_of(set, names_it))
      all.emplace_back(variable);
  }
  return all;
}

std::uintmax_t size_of(const fs::path& folder) {
  std::uintmax_t total = 0;
  std::error_code fault;
  for (fs::recursive_directory_iterator entry(folder, fault);
       !fault && entry != fs::recursive_directory_iterator(); entry.increment(fault)) {
    std::error_code no_file;
    if (const std::uintmax_t size = entry->file_size(no_file); !no_file) total += size;
  }
  return total;
}

/// The first line that is no warning. Those of ssh end as on Windows.
std::string cause_in(std::string_view messages) {
  std::istringstream lines(decode_text(messages));
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty() && !line.starts_with("warning:") && !line.starts_with("Warning:")) return line;
  }
  return "it gave no reason";
}

/// A bare repository of its own, and the commands that run in it.
class Git {
 public:
  Git(std::string url, std::stop_token stop) : url_(std::move(url)), stop_(std::move(stop)) {
    need({"init", "--quiet", "--bare", "--template="});
  }

  /// Its output, or none if it fails.
  std::optional<std::string> run(const Words& arguments, std::string_view input = "") {
    replace_file(place("in"), input);
    Words words{"git", "--git-dir=" + place("repository").string(),
                "-c",  "core.hooksPath=/dev/null",
                "-c",  "gc.auto=0",
                "-c",  "maintenance.auto=false"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return succeeds(start(std::move(words))) ? std::optional(read_file(place("out"))) : std::nullopt;
  }

  std::string need(const Words& arguments, std::string_view input = "") {
    if (std::optional<std::string> output = run(arguments, input)) return std::move(*output);
    throw Error(fmt::format("git could not read '{}': {}", url_, cause_in(read_file(place("err")))));
  }

 private:
  [[nodiscard]] fs::path place(const char* name) const { return folder_.path() / name; }

  [[nodiscard]] pid_t start(Words words) const {
    // In a session of its own, neither git nor ssh has a terminal to ask at.
    const pid_t process = spawn({.words = std::move(words),
                                 .environment = environment(),
                                 .opened = {{STDIN_FILENO, place("in")},
                                            {STDOUT_FILENO, place("out")},
                                            {STDERR_FILENO, place("err")}},
                                 .apart = Spawn::Apart::Session});
    if (process == 0) throw Error("git could not be started: " + std::generic_category().message(errno));
    return process;
  }

  [[nodiscard]] std::string reason_to_stop(int polls) const {
    if (stop_.stop_requested()) return "it was cancelled";
    if (Clock::now() > deadline_) return fmt::format("it took more than {} minutes", time_limit.count());
    if (polls % polls_per_weighing == 0 && size_of(place("repository")) > max_download)
      return fmt::format("it has more than {} GiB", max_download >> 30);
    return "";
  }

  [[nodiscard]] bool succeeds(pid_t process) const {
    int status = 0;
    for (int polls = 1;; ++polls) {
      if (const pid_t ended = ::waitpid(process, &status, WNOHANG); ended != 0)
        return ended == process && WIFEXITED(status) && WEXITSTATUS(status) == 0;
      if (const std::string reason = reason_to_stop(polls); !reason.empty()) {
        ::kill(-process, SIGKILL);
        wait_for_end(process);
        throw Error(fmt::format("'{}' was not fetched: {}", url_, reason));
      }
      std::this_thread::sleep_for(poll_period);
    }
  }

  std::string url_;
  std::stop_token stop_;
  ScratchFolder folder_;
  Clock::time_point deadline_ = Clock::now() + time_limit;
};

void check_words(const std::string& url, const std::string& ref) {
  if (url.starts_with('-') || url.substr(0, url.find_first_of("/[ ")).find("::") != std::string::npos)
    throw Error(
        fmt::format("'{}' is no git URL that Toco follows: it takes https, http, ssh, git and file", url));
  if (ref.starts_with('-') || ref.starts_with('+') || ref.find_first_of(":*?[\\^~ ") != std::string::npos)
    throw Error(fmt::format("'{}' is not the name of a branch, tag or commit", ref));
}

std::string fetch_commit(Git& git, const std::string& url, const std::string& ref) {
  const Words fetch{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"};
  const auto with = [&](const Words& more) {
    Words words = fetch;
    words.insert(words.end(), more.begin(), more.end());
    return words;
  };
  std::string name = "FETCH_HEAD";
  if (!git.run(with({"--depth=1", "--", url, ref.empty() ? "HEAD" : ref}))) {
    // The start of a commit's id cannot be asked for, and some servers give only whole histories.
    git.need(with({"--", url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"}));
    if (ref.empty() && !git.run(with({"--", url, "HEAD"})))
      throw Error(fmt::format("'{}' has no commit on its default branch; name another with --ref", url));
    if (!ref.empty()) name = ref;
  }
  const std::optional<std::string> id = git.run({"rev-parse", "--verify", "--quiet", name + "^{commit}"});
  if (!id) throw Error(fmt::format("'{}' has no branch, tag or commit '{}'", url, ref));
  return id->substr(0, id->find('\n'));
}

}  // namespace

GitTree read_git(const std::string& url, const std::string& ref,
                 const std::function<bool(const std::string&)>& wanted, const std::stop_token& stop) {
  check_words(url, ref);
  Git git(url, stop);
  GitTree tree{.commit = fetch_commit(git, url, ref)};
  Tally tally(url);
  std::vector<std::pair<std::string, std::size_t>> sizes;
  std::string objects;
  std::istringstream listing(git.need({"ls-tree", "-r", "-l", "-z", tree.commit}));
  for (std::string line; std::getline(listing, line, '\0');) {
    std::string mode;
    std::string kind;
    std::string object;
    std::size_t size = 0;
    std::istringstream(line) >> mode >> kind >> object >> size;
    std::string path = line.substr(line.find('\t') + 1);
    if (path.starts_with('.') || path.find("/.") != std::string::npos) continue;
    if (!mode.starts_with("100") || (wanted(path) && !is_plain_path(path))) {
      tree.left_out.push_back(std::move(path));
    } else if (wanted(path)) {
      tally.add(size);
      sizes.emplace_back(std::move(path), size);
      objects += object + "\n";
    }
  }
  // Each comes as a line about it, its bytes, and a line break.
  const std::string blobs = git.need({"cat-file", "--batch"}, objects);
  std::size_t at = 0;
  for (const auto& [path, size] : sizes) {
    at = blobs.find('\n', at);
    if (at == std::string::npos || blobs.size() - at < size + 2)
      throw Error(fmt::format("git could not read '{}' in '{}'", path, url));
    tree.files[path] = blobs.substr(at + 1, size);
    at += size + 2;
  }
  return tree;
}

}  // namespace toco::libraries
