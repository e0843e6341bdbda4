#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "vm/scratch_folder.h"

namespace toco {

/// Asks again and again. False only after a deadline that even a heavily loaded machine meets, or after
/// `TOCO_PATIENCE` seconds.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);

/// A temporary folder, and an environment that leads nowhere else: not to the user's display, bus or
/// settings.
class Sandbox {
 public:
  Sandbox();

  /// Makes a file in the folder.
  std::filesystem::path write(const std::string& name, const std::string& content) const;

  ScratchFolder scratch;
  std::filesystem::path folder = scratch.path();
  std::map<std::string, std::string> environment;
};

/// A child process, whose output goes to files in the sandbox. Destroying it ends it.
class Process {
 public:
  Process(const Sandbox& sandbox, std::vector<std::string> command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] bool running();
  /// Its exit status; 128 plus the signal that ended it; or -1 if it is still running at the deadline.
  int wait();

  [[nodiscard]] pid_t id() const { return id_; }
  /// What it has written so far.
  [[nodiscard]] std::string output() const;
  [[nodiscard]] std::string errors() const;

 private:
  std::filesystem::path output_;
  std::filesystem::path errors_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace toco
