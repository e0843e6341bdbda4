// A line for each pin: its kind, module, node and out (after a dot), and then its focus.
// A `module` line gives the key of a module's number.
#include "graph-editor/inspect/pins.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <utility>

#include "graph-editor/document/project_place.h"
#include "vm/text_file.h"

namespace toco::editor::inspect {
namespace {

constexpr std::uint32_t first_gone_module = 1U << 30U;

std::filesystem::path file_of(const std::filesystem::path& project) {
  std::filesystem::path file = document::stand_in_for(project);
  return file.empty() ? file : file += ".pins";
}

std::string words_of(NodeRef node) {
  return fmt::format("{} {}", static_cast<std::uint32_t>(node.module), static_cast<std::uint64_t>(node.id));
}

std::string line_of(std::string_view kind, const Probe& probe) {
  std::string line = fmt::format("{} {} .{}", kind, words_of(probe.node), probe.out);
  for (const auto& [function, call] : probe.focus.calls)
    line += fmt::format(" call {} {}", words_of(function), static_cast<std::uint64_t>(call));
  for (const auto& [level, item] : probe.focus.items)
    line += fmt::format(" item {} {}", static_cast<std::uint64_t>(level), item);
  for (const auto& [level, size] : probe.focus.sizes)
    line += fmt::format(" size {} {} {}", static_cast<std::uint64_t>(level), size[0], size[1]);
  return line + '\n';
}

template <class Number>
Number take(std::istream& words) {
  Number number = 0;
  words >> number;
  return number;
}

NodeRef take_node(std::istream& words) {
  return {ModuleId{take<std::uint32_t>(words)}, graph::StableId{take<std::uint64_t>(words)}};
}

std::optional<Probe> take_probe(std::istream& words) {
  Probe probe{take_node(words)};
  if (!(words >> probe.out) || !probe.out.starts_with('.')) return std::nullopt;
  probe.out.erase(0, 1);
  for (std::string kind; words >> kind;) {
    if (kind == "call") probe.focus.calls.insert({take_node(words), CallId{take<std::uint64_t>(words)}});
    if (kind == "size") {
      std::array<std::int32_t, 2>& size = probe.focus.sizes[LevelId{take<std::uint64_t>(words)}];
      words >> size[0] >> size[1];
    }
    if (kind == "item")
      probe.focus.items.insert({LevelId{take<std::uint64_t>(words)}, take<std::int64_t>(words)});
  }
  return probe;
}

}  // namespace

void follow_modules(Pins& pins, const Project& project) {
  const std::map<ModuleId, std::string> old_keys = std::exchange(pins.module_keys, {});
  std::map<ModuleId, ModuleId> gone;
  const auto follow = [&](NodeRef node) {
    if (node.module <= Project::main) return node;
    const auto key = old_keys.find(node.module);
    if (key == old_keys.end()) {
      if (static_cast<std::size_t>(node.module) < project.modules.size())
        pins.module_keys[node.module] = project[node.module].key;
      return node;
    }
    const auto found = std::ranges::find(project.modules, key->second, &Module::key);
    const auto spare = static_cast<ModuleId>(first_gone_module + gone.size());
    node.module = found != project.modules.end() ? static_cast<ModuleId>(found - project.modules.begin())
                                                 : gone.try_emplace(node.module, spare).first->second;
    pins.module_keys[node.module] = key->second;
    return node;
  };
  for (std::vector<Probe>* probes : {&pins.watches, &pins.breakpoints}) {
    for (Probe& probe : *probes) {
      probe.node = follow(probe.node);
      for (const auto& [function, call] : std::exchange(probe.focus.calls, {}))
        probe.focus.calls.emplace(follow(function), call);
    }
  }
}

Pins load_pins(const std::filesystem::path& project) {
  Pins pins;
  std::ifstream file(file_of(project));
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string kind;
    words >> kind;
    pins.break_on_nan = pins.break_on_nan || kind == "nan";
    if (kind == "module") {
      const ModuleId module{take<std::uint32_t>(words)};
      if (std::string key; words >> std::quoted(key)) pins.module_keys[module] = key;
      continue;
    }
    const std::optional<Probe> probe = take_probe(words);
    if (probe && kind == "watch") pins.watches.push_back(*probe);
    if (probe && kind == "break") pins.breakpoints.push_back(*probe);
  }
  return pins;
}

void save_pins(const std::filesystem::path& project, const Pins& pins) {
  const std::filesystem::path file = file_of(project);
  if (file.empty()) throw Error("there is no home folder to keep them in");
  std::ostringstream text;
  if (pins.break_on_nan) text << "nan\n";
  for (const auto& [module, key] : pins.module_keys)
    text << "module " << static_cast<std::uint32_t>(module) << ' ' << std::quoted(key) << '\n';
  for (const Probe& probe : pins.watches) text << line_of("watch", probe);
  for (const Probe& probe : pins.breakpoints) text << line_of("break", probe);
  std::error_code ignored;  // Writing the file tells the cause.
  std::filesystem::create_directories(file.parent_path(), ignored);
  replace_file(file, text.str());
}

}  // namespace toco::editor::inspect
