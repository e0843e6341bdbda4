#include "vm/spawn.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

namespace toco {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

pid_t spawn(Spawn wanted) {
  const std::string& program = wanted.program.empty() ? wanted.words.at(0) : wanted.program;
  const std::vector<char*> words = pointers_to(wanted.words);
  const std::vector<char*> variables =
      wanted.environment ? pointers_to(*wanted.environment) : std::vector<char*>();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (auto each = wanted.given.rbegin(); each != wanted.given.rend(); ++each)
    posix_spawn_file_actions_adddup2(&actions, each->second, each->first);
  for (const auto& [number, file] : wanted.opened) {
    const int mode = number == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_addopen(&actions, number, file.c_str(), mode, 0600);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (wanted.apart == Spawn::Apart::Group) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  if (wanted.apart == Spawn::Apart::Session) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  pid_t child = 0;
  const int fault = ::posix_spawnp(&child, program.c_str(), &actions, &attributes, words.data(),
                                   wanted.environment ? variables.data() : environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = fault;
  return fault == 0 ? child : 0;
}

int wait_for_end(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

}  // namespace toco
