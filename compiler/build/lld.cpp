#include "compiler/build/lld.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <system_error>

#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::build {
namespace {

[[noreturn]] void fail(std::string_view cause) { throw Error(fmt::format("cannot link: {}", cause)); }

std::string cause_of(int code) { return std::generic_category().message(code); }

/// A file in memory, which a child that inherits it finds at the same path.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes = {}) : number_(memfd_create("toco", MFD_CLOEXEC)) {
    if (number_ < 0) fail(cause_of(errno));
    while (!bytes.empty()) {
      const ssize_t written = write(number_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) fail(cause_of(errno));
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }
  ~MemoryFile() { close(number_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] std::string path() const { return fmt::format("/proc/self/fd/{}", number_); }

 private:
  int number_;
};

/// The programs to try, in order.
std::vector<std::string> linkers() {
  if (const char* chosen = std::getenv("TOCO_LLD"); chosen != nullptr && *chosen != '\0') return {chosen};
  return {TOCO_LLD, "ld.lld-19", "ld.lld"};
}

pid_t start(std::vector<std::string> words, const posix_spawn_file_actions_t& actions) {
  words.insert(words.begin(), "ld.lld");  // It takes its flavour from its name.
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  int fault = 0;
  for (const std::string& linker : linkers()) {
    pid_t child = 0;
    fault = posix_spawnp(&child, linker.c_str(), &actions, nullptr, argv.data(), environ);
    if (fault == 0) return child;
  }
  fail(fmt::format(
      "the linker '{}' does not start: {}; install the package lld-19, or set TOCO_LLD to an ld.lld",
      linkers().front(), cause_of(fault)));
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail(cause_of(errno));
  }
  return status;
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
  std::vector<std::string> words{"-o", "-", "--error-limit=5"};
  for (const LinkInput& input : inputs) words.push_back(files.emplace_back(input.bytes).path());
  words.insert(words.end(), arguments.begin(), arguments.end());

  struct Actions {
    Actions() { posix_spawn_file_actions_init(&list); }
    ~Actions() { posix_spawn_file_actions_destroy(&list); }
    posix_spawn_file_actions_t list{};
  } actions;
  for (const MemoryFile& file : files)
    posix_spawn_file_actions_adddup2(&actions.list, file.number(), file.number());
  posix_spawn_file_actions_adddup2(&actions.list, result.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions.list, messages.number(), STDERR_FILENO);
  const int status = wait_for(start(std::move(words), actions.list));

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
