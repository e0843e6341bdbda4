#include "graph-editor/ui/new_project.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "examples/embedded.h"
#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view starter = "starter";

std::string first_sentence(std::string_view source) {
  if (!source.starts_with("# ")) return {};
  return std::string(source.substr(2, std::min(source.find(". "), source.find('\n')) - 2));
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

fs::path path_of(std::string key) {
  if (key.find('/') != std::string::npos) return key;
  std::ranges::replace(key, '.', '/');
  return key + ".toco";
}

/// If `source` is an example: the files in the folder of its name, and those that it or they name. A model's
/// other files have the same stem.
std::map<fs::path, std::string_view> companions(std::string_view source) {
  const std::vector<EmbeddedModule> all = embedded_examples();
  const auto example = std::ranges::find(all, source, &EmbeddedModule::source);
  if (example == all.end()) return {};
  std::map<fs::path, std::string_view> files;
  std::string text(source);
  for (const auto& [key, bytes] : all) {
    const fs::path path = path_of(std::string(key));
    if (*path.begin() != example->key) continue;
    files[path] = bytes;
    if (path.extension() == ".toco") text += bytes;
  }
  for (const auto& [key, bytes] : all) {
    const fs::path path = path_of(std::string(key));
    const std::string stem = fs::path(path).replace_extension().generic_string();
    if (path.has_parent_path() && text.find(stem + '.') != std::string::npos) files[path] = bytes;
  }
  return files;
}

void write_new(const fs::path& file, std::string_view bytes) {
  if (std::error_code fault;
      file.has_parent_path() && (fs::create_directories(file.parent_path(), fault), fault)) {
    throw Error(fmt::format("cannot make the folder '{}': {}", file.parent_path().string(), fault.message()));
  }
  if (!is_there(file)) replace_file(file, bytes);
}

}  // namespace

std::vector<Example> examples() {
  std::vector<Example> all;
  for (const auto& [key, source] : embedded_examples()) {
    if (key != starter && key.find('.') == std::string_view::npos)
      all.push_back({std::string(key), first_sentence(source), source});
  }
  constexpr std::array games{"pong", "platformer", "shooter", "flight"};
  std::ranges::stable_sort(all, {},
                           [&](const Example& example) { return std::ranges::find(games, example.name); });
  return all;
}

std::string_view starter_source() {
  const std::vector<EmbeddedModule> all = embedded_examples();
  return std::ranges::find(all, starter, &EmbeddedModule::key)->source;
}

fs::path program_path(const fs::path& name) {
  return name.extension() == ".toco" ? name : fs::path(name) += ".toco";
}

bool is_free(const fs::path& name) {
  return !is_there(program_path(name)) && !is_there(program_path(name).replace_extension(".tocodb"));
}

fs::path create_program(const fs::path& name, std::string_view source) {
  if (name.filename().empty() || name.filename() == "." || name.filename() == "..") {
    throw Error("the new program needs a name");
  }
  if (name.extension() == ".tocodb") throw Error("a new program is a text file, so its name ends in .toco");
  fs::path file = program_path(name);
  if (!is_free(name)) {
    const fs::path taken = is_there(file) ? file : fs::path(file).replace_extension(".tocodb");
    throw Error(fmt::format("'{}' is already there; choose another name", taken.string()));
  }
  const std::map<fs::path, std::string_view> others = companions(source);
  for (const auto& [path, bytes] : others) {
    const fs::path other = file.parent_path() / path;
    if (is_there(other) && read_file(other) != bytes)
      throw Error(fmt::format("the example needs '{}', which is already there; choose another folder",
                              other.string()));
  }
  for (const auto& [path, bytes] : others) write_new(file.parent_path() / path, bytes);
  write_new(file, source);
  return file;
}

}  // namespace toco::editor
