#include "compiler/graph/value_reuse.h"

#include <unordered_map>

#include "compiler/graph/stored_graph.h"

namespace toco {
namespace {

using graph::Graph;
using store::Item;
using store::Value;

Value graph_like(const Graph& graph, const Value& like) {
  std::unordered_map<std::uint64_t, const Value*> by_id;
  for (const Item& part : like.items())
    by_id[part.value.items().at(0).value.at("id").as_natural()] = &part.value;
  std::vector<Item> parts;
  parts.reserve(graph[Graph::root].members.size() + 1);
  const auto add = [&](graph::NodeIndex item) {
    const Value part = graph::part_value(graph, item);
    const auto old = by_id.find(static_cast<std::uint64_t>(graph[item].id));
    parts.push_back({"", old != by_id.end() && *old->second == part ? *old->second : part});
  };
  add(Graph::root);
  for (const graph::NodeIndex item : graph[Graph::root].members) add(item);
  return parts == like.items() ? like : Value::cell(std::move(parts));
}

Value graph_after(const Graph& graph, const Value& earlier, graph::Stretch stretch) {
  const std::vector<graph::NodeIndex>& items = graph[Graph::root].members;
  const std::vector<Item>& old = earlier.items();
  std::vector<Item> parts;
  parts.reserve(items.size() + 1);
  parts.push_back({"", graph::part_value(graph, Graph::root)});
  parts.insert(parts.end(), old.begin() + 1, old.begin() + 1 + static_cast<std::ptrdiff_t>(stretch.before));
  for (std::size_t k = stretch.before; k < items.size() - stretch.after; ++k)
    parts.push_back({"", graph::part_value(graph, items[k])});
  parts.insert(parts.end(), old.end() - static_cast<std::ptrdiff_t>(stretch.after), old.end());
  return Value::cell(std::move(parts));
}

}  // namespace

Value program_value_like(const Project& project, const Value& like) {
  const std::vector<Item>& modules = like.at("modules").items();
  return program_value_with(project, [&](ModuleId id) {
    for (const Item& module : modules) {
      if (id == Project::main || module.value.at("key").as_text() == project[id].key)
        return graph_like(project[id].graph, module.value.at("graph"));
    }
    return graph::to_value(project[id].graph);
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
