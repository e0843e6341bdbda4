#include "suite/files.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/error.h"
#include "vm/store/recording.h"

namespace toco::suite {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder_extension = ".tests";

[[noreturn]] void fail_to_read(const fs::path& path, const std::error_code& error) {
  throw Error(fmt::format("cannot read '{}': {}", path.string(), error.message()));
}

bool is_hidden(const fs::path& path) { return path.filename().string().starts_with('.'); }

/// The program that a text, a project or a folder of tests stands for. A project beside a text may be behind
/// it.
fs::path program_of(const fs::path& path) {
  const fs::path text = fs::path(path).replace_extension(".toco");
  const fs::path project = fs::path(path).replace_extension(".tocodb");
  std::error_code ignored;
  return !fs::exists(text, ignored) && fs::exists(project, ignored) ? project : text;
}

std::vector<Target> programs_under(const fs::path& folder) {
  std::vector<Target> targets;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    std::error_code ignored;
    const fs::path extension = entry->path().extension();
    if (is_hidden(entry->path())) {
      entry.disable_recursion_pending();
    } else if (extension == folder_extension
                   ? entry->is_directory(ignored)
                   : (extension == ".toco" || extension == ".tocodb") && entry->is_regular_file(ignored)) {
      targets.push_back({program_of(entry->path())});
    }
  }
  if (error) fail_to_read(folder, error);
  std::ranges::sort(targets);
  targets.erase(std::ranges::unique(targets).begin(), targets.end());
  return targets;
}

}  // namespace

std::vector<Target> find_targets(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) fail_to_read(path, error);
  if (fs::is_directory(status)) {
    const fs::path folder = path.has_filename() ? path : path.parent_path();
    if (folder.extension() == folder_extension) return {{program_of(folder)}};
    return programs_under(path);
  }
  if (path.extension() != recording_extension && path.extension() != picture_extension) return {{path}};
  const fs::path folder = path.has_parent_path() ? path.parent_path() : fs::current_path(error);
  if (folder.extension() != folder_extension) {
    throw Error(
        fmt::format("'{}' is not in a program's folder of tests; `toco test PROGRAM --add RECORDING` "
                    "puts a recording there",
                    path.string()));
  }
  return {{program_of(folder), path.stem().string()}};
}

fs::path tests_folder(const fs::path& program) {
  return fs::path(program).replace_extension(folder_extension);
}

std::vector<fs::path> test_files(const fs::path& program, std::string_view extension) {
  const fs::path folder = tests_folder(program);
  std::vector<fs::path> files;
  std::error_code error;
  if (!fs::is_directory(folder, error)) return files;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().extension() == extension && !is_hidden(entry->path())) files.push_back(entry->path());
  }
  if (error) fail_to_read(folder, error);
  std::ranges::sort(files);
  return files;
}

std::string file_stem(std::string_view name) {
  constexpr std::string_view forbidden = "%/\\:*?\"<>|\x7f";
  std::string stem;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool escape =
        byte < ' ' || forbidden.find(letter) != std::string_view::npos || (letter == '.' && stem.empty());
    stem += escape ? fmt::format("%{:02X}", byte) : std::string(1, letter);
  }
  return stem.empty() ? "%" : stem;
}

}  // namespace toco::suite
