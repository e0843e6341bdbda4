#include "compiler/graph/value_reuse.h"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "compiler/graph/stored_graph.h"

namespace toco {
namespace {

using graph::Graph;
using store::Item;
using store::Value;

/// Only the root and the items in the stretch are made. Those that equal what they were are shared too.
Value graph_after(const Graph& graph, const Value& earlier, graph::Stretch stretch) {
  const std::span items(graph[Graph::root].members);
  const std::span old(earlier.items());
  std::unordered_map<std::uint64_t, const Value*> by_id;
  const auto note = [&](const Item& part) {
    by_id[part.value.items().at(0).value.at("id").as_natural()] = &part.value;
  };
  note(old[0]);
  std::ranges::for_each(old.first(old.size() - stretch.after).subspan(1 + stretch.before), note);

  std::vector<Item> parts;
  parts.reserve(items.size() + 1);
  const auto make = [&](graph::NodeIndex item) {
    const Value part = graph::part_value(graph, item);
    const auto was = by_id.find(static_cast<std::uint64_t>(graph[item].id));
    parts.push_back({"", was != by_id.end() && *was->second == part ? *was->second : part});
  };
  const auto keep = [&](std::span<const Item> kept) { parts.insert(parts.end(), kept.begin(), kept.end()); };
  make(Graph::root);
  keep(old.subspan(1, stretch.before));
  std::ranges::for_each(items.first(items.size() - stretch.after).subspan(stretch.before), make);
  keep(old.last(stretch.after));
  return parts == earlier.items() ? earlier : Value::cell(std::move(parts));
}

}  // namespace

Value program_value_like(const Project& project, const Value& like, std::span<const StoredModule> modules) {
  const std::vector<Item>& values = like.at("modules").items();
  return program_value_with(project, [&](ModuleId id) {
    const Graph& graph = project[id].graph;
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (id != Project::main && values[k].value.at("key").as_text() != project[id].key) continue;
      const Value& old = values[k].value.at("graph");
      const auto changed =
          modules.empty() ? graph::Stretch{} : graph::changed_stretch(modules[k].graph, graph);
      return changed ? graph_after(graph, old, *changed) : old;
    }
    return graph::to_value(graph);
  });
}

Value program_value_after(const Project& project, const Value& earlier,
                          const std::map<ModuleId, graph::Stretch>& changes) {
  const std::vector<Item>& modules = earlier.at("modules").items();
  return program_value_with(project, [&](ModuleId id) {
    const std::size_t place = static_cast<std::size_t>(id) - static_cast<std::size_t>(Project::main);
    const Value& old = modules.at(place).value.at("graph");
    const auto change = changes.find(id);
    return change == changes.end() ? old : graph_after(project[id].graph, old, change->second);
  });
}

}  // namespace toco
