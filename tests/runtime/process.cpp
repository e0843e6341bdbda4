#include "tests/runtime/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <thread>

#include "vm/text_file.h"

namespace toco {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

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
  std::string name = std::filesystem::temp_directory_path() / "toco-runtime-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  folder = name;
  environment = {{"HOME", name},
                 {"XDG_RUNTIME_DIR", name},
                 {"DBUS_SESSION_BUS_ADDRESS", "unix:path=" + name + "/no-bus"},
                 {"DBUS_SYSTEM_BUS_ADDRESS", "unix:path=" + name + "/no-bus"},
                 {"TOCO_VALIDATE", "1"}};
  for (const char* kept : {"PATH", "LD_LIBRARY_PATH", "VK_ICD_FILENAMES"}) {
    if (const char* value = std::getenv(kept)) environment[kept] = value;
  }
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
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

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output_.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors_.c_str(), O_WRONLY | O_CREAT, 0600);
  const int failure = posix_spawnp(&id_, command[0].c_str(), &files, nullptr, pointers_to(command).data(),
                                   pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "cannot start " + command[0]);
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
