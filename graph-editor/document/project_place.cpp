#include "graph-editor/document/project_place.h"

#include <fmt/core.h>

#include "vm/hex.h"
#include "vm/text_file.h"
#include "vm/user_folder.h"

namespace toco::editor::document {
namespace {

namespace fs = std::filesystem;

bool move_back(const fs::path& stand_in, const fs::path& place) {
  if (stamp_of(place).exists()) return false;
  try {
    replace_file(place, read_file(stand_in));
  } catch (const Error&) {
    return false;
  }
  std::error_code ignored;
  fs::remove(stand_in, ignored);
  return true;
}

}  // namespace

fs::path stand_in_for(const fs::path& project) {
  const fs::path folder = user_path(UserFolder::State, "projects");
  if (folder.empty()) return {};
  std::error_code ignored;
  const fs::path home = fs::weakly_canonical(fs::absolute(project, ignored).parent_path(), ignored);
  const store::Hash hash = store::hash_of(home.string());
  return folder / hex_digits(store::view(hash).substr(0, 8)) / project.filename();
}

Journal open_project_of(const fs::path& text, const std::function<store::Value()>& first,
                        std::vector<std::string>& news) {
  const fs::path place = fs::path(text).replace_extension(".tocodb");
  const fs::path stand_in = stand_in_for(place);
  std::string cause = fmt::format("'{}' could not be used earlier", place.string());
  if (!stamp_of(stand_in).exists() || move_back(stand_in, place)) {
    bool readable = false;
    try {
      Journal journal(place, first);
      if (journal.writable()) return journal;
      readable = true;
      throw Error(fmt::format("'{}' is read-only", place.string()));
    } catch (const Error& error) {
      if (stand_in.empty()) throw;
      cause = error.what();
    }
    std::error_code ignored;
    fs::create_directories(stand_in.parent_path(), ignored);
    if (readable) replace_file(stand_in, read_file(place));
  }
  news.push_back(fmt::format("Changes and undo are kept in '{}', because {}", stand_in.string(), cause));
  return {stand_in, first};
}

}  // namespace toco::editor::document
