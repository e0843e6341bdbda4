#include "graph-editor/document/retext.h"

#include <tuple>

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

}  // namespace toco::editor::document
