// Starting other programs, with no shell between.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace toco {

struct Spawn {
  enum class Apart : std::uint8_t { No, Group, Session };

  /// Its name, and then its arguments.
  std::vector<std::string> words;
  /// What to run, if that is not the first word. A bare name is looked for on the `PATH`.
  std::string program;
  /// `NAME=value` for each variable. Without it, the child gets ours.
  std::optional<std::vector<std::string>> environment;
  /// By a descriptor's number in the child, the one of ours that it becomes. Standard streams are set last.
  std::map<int, int> given;
  /// By the same, a file to open: standard input to read, and any other to write anew.
  std::map<int, std::filesystem::path> opened;
  /// In a group of its own, Ctrl+C does not reach it. In a session of its own, it has no terminal either.
  Apart apart = Apart::No;
};

/// The child, or 0 with `errno` set.
[[nodiscard]] pid_t spawn(Spawn wanted);

/// How the child ended, as `waitpid` says it; status 0 if the system has not kept that.
int wait_for_end(pid_t child);

}  // namespace toco
