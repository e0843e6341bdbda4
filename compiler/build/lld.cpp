#include "compiler/build/lld.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <system_error>

#include "vm/descriptor.h"
#include "vm/error.h"
#include "vm/spawn.h"
#include "vm/text_file.h"

namespace toco::build {
namespace {

[[noreturn]] void fail(std::string_view cause) { throw Error(fmt::format("cannot link: {}", cause)); }

std::string cause_of(int code) { return std::generic_category().message(code); }

/// A file in memory, which a child that inherits it finds at the same path.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes = {}) : file_(memfd_create("toco", MFD_CLOEXEC)) {
    if (!file_.is_open() || !write_all(file_, bytes)) fail(cause_of(errno));
  }

  [[nodiscard]] int number() const { return file_.get(); }
  [[nodiscard]] std::string path() const { return fmt::format("/proc/self/fd/{}", number()); }

 private:
  Descriptor file_;
};

/// The programs to try, in order.
std::vector<std::string> linkers() {
  if (const char* chosen = std::getenv("TOCO_LLD"); chosen != nullptr && *chosen != '\0') return {chosen};
  return {TOCO_LLD, "ld.lld-19", "ld.lld"};
}

pid_t start(Spawn wanted) {
  int fault = 0;
  for (const std::string& linker : linkers()) {
    wanted.program = linker;
    if (const pid_t child = spawn(wanted); child != 0) return child;
    fault = errno;
  }
  fail(fmt::format(
      "the linker '{}' does not start: {}; install the package lld-19, or set TOCO_LLD to an ld.lld",
      linkers().front(), cause_of(fault)));
}

void replace_all(std::string& text, const std::string& old, const std::string& fresh) {
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + fresh.size()))
    text.replace(at, old.size(), fresh);
}

}  // namespace

std::string link(const std::vector<LinkInput>& inputs, const std::vector<std::string>& arguments) {
  const MemoryFile result;
  const MemoryFile messages;
  std::deque<MemoryFile> files;
  // It takes its flavour from its name.
  std::vector<std::string> words{"ld.lld", "-o", "-", "--error-limit=5"};
  for (const LinkInput& input : inputs) words.push_back(files.emplace_back(input.bytes).path());
  words.insert(words.end(), arguments.begin(), arguments.end());

  Spawn linker{.words = std::move(words),
               .given = {{STDOUT_FILENO, result.number()}, {STDERR_FILENO, messages.number()}}};
  for (const MemoryFile& file : files) linker.given.emplace(file.number(), file.number());
  const int status = wait_for_end(start(std::move(linker)));

  if (WIFSIGNALED(status))
    fail(fmt::format("the linker was ended by a signal: {}", strsignal(WTERMSIG(status))));
  if (WEXITSTATUS(status) != 0) {
    std::string said = read_file(messages.path());
    // Later files have higher numbers, which may start with those of earlier ones.
    for (std::size_t k = files.size(); k-- > 0;) replace_all(said, files[k].path(), inputs[k].name);
    fail(fmt::format("the linker ended with status {}\n{}", WEXITSTATUS(status), said));
  }
  std::string linked = read_file(result.path());
  if (linked.empty()) fail("the linker wrote nothing");
  return linked;
}

std::string shared_library(const std::string& name) {
  link_map* loaded = nullptr;
  // It stays loaded. Toco itself has all that a game needs.
  void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0)
    fail(dlerror());
  return loaded->l_name;
}

}  // namespace toco::build
