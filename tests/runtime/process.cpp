#include "tests/runtime/process.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <thread>

#include "vm/spawn.h"
#include "vm/text_file.h"

namespace toco {

bool eventually(const std::function<bool()>& holds) {
  const char* patience = std::getenv("TOCO_PATIENCE");
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(patience ? std::stoi(patience) : 120);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

Sandbox::Sandbox() {
  const std::string name = folder;
  environment = {{"HOME", name},
                 {"XDG_RUNTIME_DIR", name},
                 {"DBUS_SESSION_BUS_ADDRESS", "unix:path=" + name + "/no-bus"},
                 {"DBUS_SYSTEM_BUS_ADDRESS", "unix:path=" + name + "/no-bus"},
                 {"TOCO_VALIDATE", "1"}};
  for (const char* kept : {"PATH", "LD_LIBRARY_PATH", "VK_ICD_FILENAMES", "ASAN_OPTIONS", "LSAN_OPTIONS",
                           "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    if (const char* value = std::getenv(kept)) environment[kept] = value;
  }
}

std::filesystem::path Sandbox::write(const std::string& name, const std::string& content) const {
  std::ofstream(folder / name) << content;
  return folder / name;
}

Process::Process(const Sandbox& sandbox, std::vector<std::string> command) {
  static int count = 0;
  output_ = sandbox.folder / fmt::format("{}.out", ++count);
  errors_ = sandbox.folder / fmt::format("{}.err", count);
  std::vector<std::string> variables;
  for (const auto& [name, value] : sandbox.environment)
    variables.push_back(fmt::format("{}={}", name, value));

  id_ = spawn({.words = command,
               .environment = variables,
               .opened = {{STDIN_FILENO, "/dev/null"}, {STDOUT_FILENO, output_}, {STDERR_FILENO, errors_}}});
  if (id_ == 0) throw std::system_error(errno, std::generic_category(), "cannot start " + command[0]);
}

Process::~Process() {
  if (!running()) return;
  kill(id_, SIGTERM);
  if (wait() >= 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Process::running() {
  if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

int Process::wait() {
  return eventually([&] { return !running(); }) ? *status_ : -1;
}

std::string Process::output() const { return read_file(output_); }

std::string Process::errors() const { return read_file(errors_); }

}  // namespace toco
