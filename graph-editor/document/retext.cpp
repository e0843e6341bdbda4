#include "graph-editor/document/retext.h"

#include <algorithm>
#include <tuple>

#include "compiler/graph/stored_graph.h"
#include "compiler/text/reprint.h"

namespace toco::editor::document {
namespace {

auto uses_in(const graph::Graph& graph) {
  std::vector<std::tuple<graph::StableId, bool, std::string_view>> uses;
  for (const graph::NodeIndex item : graph[graph::Graph::root].members) {
    if (const graph::Node& node = graph[item]; node.kind == graph::NodeKind::Use)
      uses.emplace_back(node.id, node.flag, node.text);
  }
  return uses;
}

}  // namespace

std::optional<std::map<ModuleId, graph::Stretch>> retext(const Revision& before, Project& edited) {
  if (!before.diagnostics.empty()) return std::nullopt;
  std::map<ModuleId, graph::Stretch> changes;
  for (std::size_t k = 0; k < edited.modules.size(); ++k) {
    const Module& old = before.project.modules.at(k);
    Module& module = edited.modules[k];
    if (module.standard) continue;
    const std::optional<graph::Stretch> changed = graph::changed_stretch(old.graph, module.graph);
    if (!changed) {
      syntax::locate_as(module.graph, old.graph);
      continue;
    }
    if (uses_in(old.graph) != uses_in(module.graph)) return std::nullopt;
    const std::optional<graph::Stretch> printed = syntax::reprint(old, module, *changed);
    if (!printed) return std::nullopt;
    changes.emplace(static_cast<ModuleId>(k), *printed);
  }
  return changes;
}

std::optional<Project> as_edited(const Revision& before, const store::Value& program) {
  const std::vector<store::Item>& old_values = before.value.at("modules").items();
  const std::vector<store::Item>& values = program.at("modules").items();
  if (old_values.size() != values.size()) return std::nullopt;
  Project edited{{before.project[Project::prelude]}};
  for (std::size_t k = 0; k < values.size(); ++k) {
    const Module& old = before.project.modules[edited.modules.size()];
    if (old_values[k] == values[k]) {
      edited.modules.push_back(old);
      continue;
    }
    const auto is_kept = [](const store::Item& one, const store::Item& other) {
      return one.key == other.key && (one.key == "graph" || one.value == other.value);
    };
    if (old.standard || !std::ranges::equal(old_values[k].value.items(), values[k].value.items(), is_kept))
      return std::nullopt;
    Module module{old.name, old.key, old.path, old.source, graph::from_value(values[k].value.at("graph"))};
    for (const graph::NodeIndex item : module.graph[graph::Graph::root].members) {
      if (module.graph[item].kind != graph::NodeKind::Use) continue;
      for (const auto& [use, used] : old.uses) {
        if (old.graph[use].id == module.graph[item].id) module.uses.emplace(item, used);
      }
    }
    edited.modules.push_back(std::move(module));
  }
  return edited;
}

}  // namespace toco::editor::document
