// A line for each pin: its kind, module, node and out (after a dot), and then its focus.
#include "graph-editor/inspect/pins.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "graph-editor/document/project_place.h"
#include "vm/text_file.h"

namespace toco::editor::inspect {
namespace {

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

Pins load_pins(const std::filesystem::path& project) {
  Pins pins;
  std::ifstream file(file_of(project));
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string kind;
    words >> kind;
    pins.break_on_nan = pins.break_on_nan || kind == "nan";
    const std::optional<Probe> probe = take_probe(words);
    if (probe && kind == "watch") pins.watches.push_back(*probe);
    if (probe && kind == "break") pins.breakpoints.push_back(*probe);
  }
  return pins;
}

void save_pins(const std::filesystem::path& project, const Pins& pins) {
  const std::filesystem::path file = file_of(project);
  if (file.empty()) throw Error("there is no home folder to keep them in");
  std::string text = pins.break_on_nan ? "nan\n" : "";
  for (const Probe& probe : pins.watches) text += line_of("watch", probe);
  for (const Probe& probe : pins.breakpoints) text += line_of("break", probe);
  std::error_code ignored;  // Writing the file tells the cause.
  std::filesystem::create_directories(file.parent_path(), ignored);
  replace_file(file, text);
}

}  // namespace toco::editor::inspect
