#include "runtime/files/access.h"

#include <algorithm>
#include <string>

#include "vm/user_folder.h"

namespace toco {

std::filesystem::path default_save_folder(std::string_view name) {
  std::string folder(name);
  std::ranges::replace(folder, '/', '_');
  if (folder.find_first_not_of('.') == std::string::npos) folder.push_back('_');
  return user_path(UserFolder::Data, folder);
}

FileAccess default_access(const std::filesystem::path& program) {
  const std::filesystem::path folder = program.has_parent_path() ? program.parent_path() : ".";
  const bool piped = folder == "/dev" || folder == "/dev/fd" || folder == "/proc/self/fd";
  return {.project = piped ? "" : folder, .saves = default_save_folder(program.stem().string())};
}

}  // namespace toco
