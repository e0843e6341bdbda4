#include "graph-editor/model/library_uses.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "compiler/libraries/copies.h"
#include "compiler/text/lexer.h"
#include "compiler/text/load.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;

bool is_offered(const StoredModule& module, const std::string& library) {
  const auto is_screen = [](const graph::Node& node) {
    return node.kind == graph::NodeKind::Output && node.owner == graph::Graph::root && node.name == "screen";
  };
  return !libraries::name_around(module.key.substr(libraries::prefix_of(library).size())) &&
         module.key.find_first_of("\"\\{}") == std::string::npos &&
         std::ranges::none_of(module.graph.nodes, is_screen);
}

std::string free_name(const std::string& library, const std::string& module,
                      std::set<std::string, std::less<>>& taken) {
  for (int k = 0;; ++k) {
    std::string name = k == 0   ? module
                       : k == 1 ? library + "_" + module
                                : fmt::format("library_{}_{}", module, k - 1);
    std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    if (syntax::is_name(name) && !standard_source("std." + name) && taken.insert(name).second) return name;
  }
}

std::string use_line(const std::string& path, const std::string& name) {
  return fmt::format("use \"{}\"{}\n", path, fs::path(path).stem() == name ? "" : " as " + name);
}

}  // namespace

LibraryUses unused_library_modules(const Project& project, ModuleId home,
                                   std::set<std::string, std::less<>> taken) {
  const Module& user = project[home];
  if (user.standard || libraries::name_around(user.key)) return {};
  const fs::path file = project[Project::main].path;
  std::vector<StoredModule> modules = libraries::library_modules(file);
  std::map<std::string, std::string> lines;
  std::string all;
  for (const StoredModule& module : modules) {
    const std::string library = libraries::name_around(module.key).value_or("");
    const bool used = std::ranges::any_of(
        user.uses, [&](const auto& use) { return project[use.second].key == module.key; });
    const fs::path path = fs::path(module.key).lexically_relative(fs::path(user.key).parent_path());
    if (used || path.empty() || !is_offered(module, library)) continue;
    const std::string name = free_name(library, module.name, taken);
    lines[module.key] = use_line(path.generic_string(), name);
    all += use_line(module.key, name);
  }
  if (lines.empty()) return {};
  modules.insert(modules.begin(), {.name = "main", .key = "main.toco", .graph = readable_part(all)});
  Diagnostics ignored;
  LibraryUses uses{load_linked(std::move(modules), ignored, file, {})};
  for (const auto& [use, id] : uses.project[Project::main].uses) uses.lines[id] = lines[uses.project[id].key];
  return uses;
}

}  // namespace toco::editor
