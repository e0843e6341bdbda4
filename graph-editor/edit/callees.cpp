#include "graph-editor/edit/callees.h"

#include <algorithm>

namespace toco::editor::edit {

using namespace graph;

namespace {

std::optional<Located> find_item(const Project& project, ModuleId module, const std::string& name) {
  const Graph& graph = project[module].graph;
  std::optional<Located> type;
  for (const NodeIndex item : graph[Graph::root].members) {
    if (graph[item].name != name) continue;
    if (graph[item].kind == NodeKind::Let || graph[item].kind == NodeKind::Function)
      return Located{module, item};
    if (graph[item].kind == NodeKind::TypeAlias) type = {module, item};
  }
  return type;
}

std::optional<ModuleId> module_before(const Project& project, Located field) {
  const Node& node = node_at(project, field);
  const std::map<NodeIndex, ModuleId>& uses = project[field.module].uses;
  const auto found = node.inputs.empty() ? uses.end() : uses.find(node.inputs[0].from);
  return found == uses.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Located look_through(const Project& project, Located source) {
  constexpr int most_steps = 64;  // `Let`s can form a cycle.
  for (int step = 0; step < most_steps; ++step) {
    const Node& node = node_at(project, source);
    std::optional<Located> next;
    if (node.kind == NodeKind::Let) next = {source.module, node.inputs[0].from};
    if (node.kind == NodeKind::Name) next = find_item(project, Project::prelude, node.name);
    if (node.kind == NodeKind::TypeAlias && node.type) {
      const NodeKind kind = project[source.module].graph[node.type->from].kind;
      if (kind == NodeKind::TypeAlias || kind == NodeKind::TypeName) next = {source.module, node.type->from};
    }
    if (node.kind == NodeKind::Field || node.kind == NodeKind::TypeName) {
      if (const auto module = module_before(project, source)) next = find_item(project, *module, node.name);
    }
    if (!next) break;
    source = *next;
  }
  return source;
}

std::optional<Located> callee_of(const Project& project, Located call) {
  const Located callee = look_through(project, {call.module, node_at(project, call).inputs[0].from});
  const NodeKind kind = node_at(project, callee).kind;
  return kind == NodeKind::Function || kind == NodeKind::Lambda ? std::optional(callee) : std::nullopt;
}

std::vector<Located> all_nodes(const Project& project, NodeKind kind) {
  std::vector<Located> found;
  for (std::uint32_t m = 0; m < project.modules.size(); ++m) {
    const Module& module = project.modules[m];
    for (std::uint32_t k = 0; !module.standard && k < module.graph.nodes.size(); ++k) {
      if (module.graph.nodes[k].kind == kind) found.push_back({ModuleId{m}, NodeIndex{k}});
    }
  }
  return found;
}

std::vector<Located> calls_of(const Project& project, Located function) {
  std::vector<Located> calls = all_nodes(project, NodeKind::Call);
  std::erase_if(calls, [&](Located call) { return callee_of(project, call) != function; });
  return calls;
}

std::vector<Located> foreign_uses(const Project& project, Located definition) {
  const Node& node = node_at(project, definition);
  const bool type = node.kind == NodeKind::TypeAlias;
  const bool nameable = type || node.kind == NodeKind::Let || node.kind == NodeKind::Function;
  if (!nameable || node.name.empty() || node.owner != Graph::root || definition.module == Project::main)
    return {};
  std::vector<Located> uses = all_nodes(project, NodeKind::Field);
  if (find_item(project, definition.module, node.name) != definition) uses.clear();
  if (type) std::ranges::copy(all_nodes(project, NodeKind::TypeName), std::back_inserter(uses));
  std::erase_if(uses, [&](Located use) {
    return node_at(project, use).name != node.name || module_before(project, use) != definition.module;
  });
  return uses;
}

std::size_t count_positional(const Node& call) {
  return static_cast<std::size_t>(std::ranges::count(call.inputs, "", &Wire::label)) - 1;
}

std::optional<int> find_argument(const Node& call, std::size_t position, std::string_view name) {
  if (position < count_positional(call)) return static_cast<int>(position) + 1;
  const auto found = std::ranges::find(call.inputs, name, &Wire::label);
  return found == call.inputs.end() ? std::nullopt
                                    : std::optional(static_cast<int>(found - call.inputs.begin()));
}

std::optional<Located> parameter_at(const Draft& draft, End argument) {
  if (draft[argument.node].kind != NodeKind::Call) return std::nullopt;
  const std::optional<Located> function = callee_of(draft.project(), {draft.module(), argument.node});
  if (!function) return std::nullopt;
  const Nodes& parameters = node_at(draft.project(), *function).members;
  for (std::size_t k = 0; k < parameters.size(); ++k) {
    const Located parameter{function->module, parameters[k]};
    if (find_argument(draft[argument.node], k, node_at(draft.project(), parameter).name) == argument.index)
      return parameter;
  }
  return std::nullopt;
}

void leave_out(Draft& draft, End argument) {
  const auto last = static_cast<int>(count_positional(draft[argument.node]));
  for (End later{argument.node, last}; later.index > argument.index; --later.index) {
    const std::optional<Located> parameter = parameter_at(draft, later);
    if (!parameter) break;
    draft.wire(later).label = node_at(draft.project(), *parameter).name;
  }
  draft.erase(argument);
}

}  // namespace toco::editor::edit
