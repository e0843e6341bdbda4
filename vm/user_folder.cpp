#include "vm/user_folder.h"

#include <array>
#include <cstdlib>
#include <utility>

namespace toco {
namespace {

/// For each `UserFolder`, its variable, and its place in the home folder without that.
constexpr std::array<std::pair<const char*, const char*>, 4> folders{{{"XDG_CACHE_HOME", ".cache"},
                                                                      {"XDG_CONFIG_HOME", ".config"},
                                                                      {"XDG_DATA_HOME", ".local/share"},
                                                                      {"XDG_STATE_HOME", ".local/state"}}};

/// The specification has a relative path ignored.
std::filesystem::path folder_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value == '/' ? value : "";
}

}  // namespace

std::filesystem::path user_path(UserFolder folder, const std::filesystem::path& below) {
  const auto [variable, usual] = folders.at(static_cast<std::size_t>(folder));
  if (const std::filesystem::path chosen = folder_in(variable); !chosen.empty())
    return chosen / "toco" / below;
  const std::filesystem::path home = folder_in("HOME");
  return home.empty() ? home : home / usual / "toco" / below;
}

}  // namespace toco
