#include "compiler/assets/run_importer.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <optional>
#include <system_error>

#include "compiler/assets/reply.h"
#include "vm/assets/form.h"
#include "vm/error.h"

namespace toco::assets {
namespace {

namespace fs = std::filesystem;

// Beside this program, or where it is installed. The build's own comes last, for tests in their folders.
fs::path find_importer() {
  std::error_code ignored;
  const fs::path folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const fs::path& place : {folder, folder / "../libexec/toco", fs::path(TOCO_BUILD_FOLDER)})
    if (fs::is_regular_file(place / "toco-import", ignored)) return place / "toco-import";
  throw Error("the program 'toco-import' is missing from '" + folder.string() + "'; install Toco again");
}

[[noreturn]] void fail_to_start(int code) {
  throw Error("'toco-import' could not be started: " + std::generic_category().message(code));
}

// A running importer, with a pipe from its standard output.
class Importer {
 public:
  Importer(const fs::path& file, Format format) {
    std::array<std::string, 3> words = {find_importer().string(), std::string(extension_of(format)),
                                        file.string()};
    const std::array<char*, 4> arguments = {words[0].data(), words[1].data(), words[2].data(), nullptr};
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int code = ::posix_spawn(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    pipe_ = ends[0];
    if (code != 0) {
      ::close(pipe_);
      fail_to_start(code);
    }
  }
  Importer(const Importer&) = delete;
  Importer& operator=(const Importer&) = delete;
  ~Importer() { wait(); }

  // False if the reply ends first.
  bool read(char* to, std::size_t size) const {
    while (size > 0) {
      const ssize_t count = ::read(pipe_, to, size);
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) return false;
      to += count;
      size -= static_cast<std::size_t>(count);
    }
    return true;
  }

  // How it ended, as `waitpid` says it.
  int wait() {
    if (status_) return *status_;
    ::close(pipe_);
    int status = 0;
    while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
    status_ = status;
    return status;
  }

 private:
  pid_t process_ = 0;
  int pipe_ = -1;
  std::optional<int> status_;
};

std::string why_cut_off(int status) {
  if (!WIFSIGNALED(status))
    return "'toco-import' ended with status " + std::to_string(WEXITSTATUS(status)) +
           " and no result; run it alone to see whether a library is missing";
  switch (WTERMSIG(status)) {
    case SIGXCPU: return "it is damaged, or too complex: its decoder passed the time limit";
    case SIGINT:
    case SIGTERM:
    case SIGKILL: return "its importer was stopped";
    default: return "it is damaged: its decoder crashed on it";
  }
}

}  // namespace

Compiled run_importer(const fs::path& file, Format format) {
  Importer importer(file, format);
  Compiled compiled{.sources = {file}};
  ReplyHead head{};
  while (importer.read(reinterpret_cast<char*>(&head), sizeof head)) {
    std::string body(head.size, '\0');
    if (!importer.read(body.data(), body.size())) break;
    switch (head.kind) {
      case Reply::Source: compiled.sources.emplace_back(body); break;
      case Reply::Warning: compiled.warnings.push_back(std::move(body)); break;
      case Reply::Failure: throw Error(body);
      case Reply::Form:
        check_form(body);
        compiled.form = std::move(body);
        return compiled;
    }
  }
  throw Error(why_cut_off(importer.wait()));
}

}  // namespace toco::assets
