#include "compiler/build/data_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/error.h"

namespace toco::build {
namespace {

namespace fs = std::filesystem;

bool leads_out(const fs::path& relative) {
  return relative.empty() || relative.is_absolute() || *relative.begin() == "..";
}

/// Whether it exists and, with its links followed, lies in the folder. A running program reaches no other.
bool is_inside(const fs::path& folder, const fs::path& path) {
  std::error_code fault;
  const fs::path whole = fs::canonical(path, fault);
  return !fault && !leads_out(whole.lexically_relative(fs::canonical(folder, fault)));
}

bool is_hidden(const fs::path& name) { return name != "." && name.native().starts_with('.'); }

bool is_program(const fs::path& file) {
  return file.extension() == ".toco" || file.extension().native().starts_with(".tocodb");
}

/// Adds the files in and below `inner`, a path from `folder`, whose paths start with `start`.
void add_folder(DataFiles& files, const fs::path& folder, const fs::path& inner, const std::string& start) {
  std::error_code fault;
  std::error_code ignored;
  fs::recursive_directory_iterator entry(folder / inner, fault);
  for (; !fault && entry != fs::recursive_directory_iterator(); entry.increment(fault)) {
    const std::string path =
        (inner / entry->path().lexically_relative(folder / inner)).lexically_normal().generic_string();
    if (is_hidden(entry->path().filename()) || !path.starts_with(start)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(ignored) && !is_program(path) && is_inside(folder, entry->path())) {
      files.insert(path);
    }
  }
  if (fault) throw Error(fmt::format("cannot list all of '{}': {}", inner.string(), fault.message()));
}

}  // namespace

DataFiles named_files(const fs::path& folder, const std::vector<std::string>& texts) {
  DataFiles files;
  std::error_code ignored;
  for (const std::string& text : texts) {
    const fs::path path = fs::path(text).lexically_normal();
    if (text.find('\0') != std::string::npos || leads_out(path) || std::ranges::any_of(path, is_hidden))
      continue;
    const fs::path inner = path.parent_path();
    if (fs::is_regular_file(folder / path, ignored)) {
      if (!is_program(path) && is_inside(folder, folder / path)) files.insert(path.generic_string());
    } else if (!inner.empty() && fs::is_directory(folder / inner, ignored) &&
               is_inside(folder, folder / inner)) {
      add_folder(files, folder, inner, path.generic_string());
    }
  }
  return files;
}

DataFiles chosen_files(const fs::path& folder, const fs::path& chosen) {
  std::error_code ignored;
  const auto refuse = [&](std::string_view cause) {
    return Error(fmt::format("cannot put '{}' into the game: {}", chosen.string(), cause));
  };
  if (!fs::exists(chosen, ignored)) throw refuse("there is no such file or folder");
  if (!is_inside(folder, chosen)) throw refuse("it is not in the folder of the program");
  // The program knows a link by the link's name.
  fs::path inner = fs::absolute(chosen).lexically_normal().lexically_relative(folder.lexically_normal());
  if (leads_out(inner)) inner = fs::relative(chosen, folder);
  if (fs::is_regular_file(chosen, ignored)) return {inner.generic_string()};
  if (!fs::is_directory(chosen, ignored)) throw refuse("it is neither a file nor a folder");
  DataFiles files;
  add_folder(files, folder, inner, "");
  return files;
}

}  // namespace toco::build
