#include "graph-editor/assets/adopt.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "compiler/assets/stock.h"
#include "compiler/text/lexer.h"
#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;

/// Paths from a common folder, with their bytes.
using Files = std::vector<std::pair<fs::path, std::string>>;

bool leads_out(const fs::path& relative) { return relative.empty() || *relative.begin() == ".."; }

/// The asset's own file is the first. They lie as they did, below the folder that holds them all.
Files files_of(const assets::Imported& asset, const fs::path& file) {
  Files files;
  fs::path top = file.parent_path();
  for (const assets::Imported::Source& source : asset.sources) {
    if (!source.copy) continue;
    files.emplace_back((file.parent_path() / source.path).lexically_normal(), source.copy->as_blob());
    while (top.has_relative_path() && leads_out(files.back().first.lexically_relative(top)))
      top = top.parent_path();
  }
  for (auto& [path, bytes] : files) path = path.lexically_relative(top);
  return files;
}

bool fits(const Files& files, const fs::path& place) {
  return std::ranges::all_of(files, [&](const auto& file) {
    std::error_code ignored;
    const fs::path target = place / file.first;
    return !fs::exists(fs::symlink_status(target, ignored)) ||
           (fs::is_regular_file(target, ignored) && read_file(target) == file.second);
  });
}

std::string name_for(const std::string& stem) {
  std::string name;
  for (const unsigned char letter : stem) {
    if (letter < 128 && std::isalnum(letter) != 0) {
      name += static_cast<char>(std::tolower(letter));
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  if (name.empty()) return "art";
  const bool taken = !syntax::is_name(name) || graph::find_builtin(name, false).has_value();
  return taken ? "art_" + name : name;
}

}  // namespace

std::string adopt_asset(const fs::path& file, const fs::path& folder) {
  const fs::path whole = fs::absolute(file).lexically_normal();
  const assets::Imported asset = assets::import_asset(whole, true);
  const fs::path inside = whole.lexically_relative(fs::absolute(folder).lexically_normal());
  if (!leads_out(inside)) return inside.generic_string();

  const Files files = files_of(asset, whole);
  if (files.empty()) throw Error(fmt::format("'{}' is no longer there", file.string()));
  fs::path place = files.size() == 1 ? fs::path("assets") : "assets" / whole.stem();
  for (int number = 2; !fits(files, folder / place); ++number)
    place = fs::path("assets") / fmt::format("{} {}", whole.stem().string(), number);
  for (const auto& [path, bytes] : files) {
    const fs::path target = folder / place / path;
    std::error_code ignored;
    fs::create_directories(target.parent_path(), ignored);
    if (!fs::exists(target, ignored)) replace_file(target, bytes);
  }
  return (place / files.front().first).generic_string();
}

std::string asset_definition(const std::string& path, const std::string& module_key) {
  const fs::path home = fs::path(module_key).lexically_normal().parent_path();
  const std::string relative = home.empty() ? path : fs::path(path).lexically_relative(home).generic_string();
  return fmt::format("let {} = asset(\"{}\")", name_for(fs::path(path).stem().string()),
                     syntax::escape(relative));
}

}  // namespace toco::editor
