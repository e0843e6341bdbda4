#include "runtime/files/access.h"

#include <algorithm>
#include <cstdlib>
#include <string>

namespace toco {
namespace {

/// The XDG specification has a relative path ignored.
std::filesystem::path folder_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value == '/' ? value : "";
}

}  // namespace

std::filesystem::path default_save_folder(std::string_view name) {
  std::filesystem::path data = folder_in("XDG_DATA_HOME");
  if (data.empty()) {
    if (folder_in("HOME").empty()) return {};
    data = folder_in("HOME") / ".local/share";
  }
  std::string folder(name);
  std::ranges::replace(folder, '/', '_');
  if (folder.find_first_not_of('.') == std::string::npos) folder.push_back('_');
  return data / "toco" / folder;
}

FileAccess default_access(const std::filesystem::path& program) {
  const std::filesystem::path folder = program.has_parent_path() ? program.parent_path() : ".";
  const bool piped = folder == "/dev" || folder == "/dev/fd" || folder == "/proc/self/fd";
  return {.project = piped ? "" : folder, .saves = default_save_folder(program.stem().string())};
}

}  // namespace toco
