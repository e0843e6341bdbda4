#include "compiler/assets/run_importer.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <optional>
#include <system_error>

#include "compiler/assets/reply.h"
#include "vm/assets/form.h"
#include "vm/descriptor.h"
#include "vm/error.h"
#include "vm/spawn.h"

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
    const std::string importer = find_importer().string();
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
    pipe_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    process_ = spawn({.words = {importer, std::string(extension_of(format)), file.string()},
                      .given = {{STDOUT_FILENO, theirs.get()}},
                      .opened = {{STDERR_FILENO, "/dev/null"}}});
    if (process_ == 0) fail_to_start(errno);
  }
  Importer(const Importer&) = delete;
  Importer& operator=(const Importer&) = delete;
  ~Importer() { wait(); }

  // False if the reply ends first.
  bool read(char* to, std::size_t size) const {
    while (size > 0) {
      const ssize_t count = ::read(pipe_.get(), to, size);
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) return false;
      to += count;
      size -= static_cast<std::size_t>(count);
    }
    return true;
  }

  // How it ended, as `waitpid` says it.
  int wait() {
    pipe_ = Descriptor();
    if (!status_) status_ = wait_for_end(process_);
    return *status_;
  }

 private:
  pid_t process_ = 0;
  Descriptor pipe_;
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
