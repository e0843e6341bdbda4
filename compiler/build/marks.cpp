#include "compiler/build/marks.h"

#include <fmt/core.h>

#include "compiler/build/image.h"
#include "vm/store/game_pack.h"

namespace toco::build {

std::string mismatch(const Recording& recording, const Project& project) {
  const std::optional<store::ProgramMark> mark = store::mark_of(recording.takes.front().program);
  if (!mark) return "";
  const std::string hash = program_hash(project);
  if (hash.empty() || hash == mark->hash) return "";
  return fmt::format(
      "the recording is of the built game '{}', whose program has the hash {:.12}; '{}' differs ({:.12}), "
      "so the play may go otherwise",
      mark->name, mark->hash, project[Project::main].path, hash);
}

}  // namespace toco::build
