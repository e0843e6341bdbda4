#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.h"
#include "compiler/graph/report.h"
#include "compiler/libraries/copies.h"
#include "compiler/text/load.h"
#include "compiler/text/print.h"
#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;

bool is_pinned_library(const fs::path& folder) {
  const fs::path above = fs::absolute(folder).lexically_normal().parent_path();
  return above.filename() == "libraries" &&
         libraries::has_lock(above.parent_path(), folder.filename().string());
}

/// The path itself, or the `.toco` files under it if it is a folder, but for those of libraries.
std::vector<fs::path> files_in(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  std::vector<fs::path> files;
  fs::recursive_directory_iterator entry(path, error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.') || is_pinned_library(entry->path())) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == ".toco" && entry->is_regular_file(ignored)) {
      files.push_back(entry->path());
    }
  }
  if (error) throw Error(fmt::format("cannot read '{}': {}", path.string(), error.message()));
  std::ranges::sort(files);
  return files;
}

bool format_file(const fs::path& file, bool check_only) {
  Diagnostics diagnostics;
  const Project project = load_alone(file, diagnostics);
  if (is_incomplete(diagnostics)) {
    fmt::print(stderr, "{}", render(project, diagnostics));
    return false;
  }
  const std::string text = syntax::print_verified(project[Project::main].graph);
  // Line ends and encodings are the business of editors and of git: alone, they are no reason to rewrite.
  if (text == project[Project::main].source) return true;
  if (check_only) {
    fmt::print(stderr, "{}: not formatted; run toco fmt on it\n", harmless(file.string()));
    return false;
  }
  replace_file(file, text);
  return true;
}

int format_paths(const std::vector<fs::path>& files, bool check_only) {
  bool fine = true;
  for (const fs::path& path : files) {
    for (const fs::path& file : files_in(path)) {
      try {
        fine &= format_file(file, check_only);
      } catch (const Error& failure) {
        fmt::print(stderr, "error: {}\n", harmless(failure.what()));
        fine = false;
      }
    }
  }
  return fine ? 0 : 1;
}

}  // namespace

Command fmt_command() {
  const auto paths = std::make_shared<std::vector<std::filesystem::path>>();
  const auto check_only = std::make_shared<bool>(false);
  return {"fmt",
          "Rewrite programs in the standard layout",
          {required(path_option("FILE", "", *paths, "Programs (.toco), or folders of them")),
           flag("--check", *check_only, "Change nothing, but fail if a file would change")},
          {{"toco fmt game.toco", "Lay out one file"},
           {"toco fmt --check .", "List the files under this folder that need it"}},
          [paths, check_only] { return format_paths(*paths, *check_only); }};
}

}  // namespace toco::cli
