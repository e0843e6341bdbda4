#include "graph-editor/model/signatures.h"

#include <fmt/core.h>

#include "compiler/graph/walk.h"

namespace toco::editor {
namespace {

using namespace graph;

std::string parameter_name(std::string_view usage) {
  if (usage.ends_with("key")) return "key";
  if (usage.find("=>") != std::string_view::npos) return "function";
  return std::string(usage.starts_with('[') ? "updates" : usage);
}

Signature of_builtin(Op op, std::size_t arguments) {
  Signature signature{.takes_more = arguments < static_cast<std::size_t>(info(op).max_operands)};
  auto& all = signature.parameters;
  const std::string_view usage = info(op).usage;
  std::size_t start = usage.find('(') + 1;
  for (std::size_t at = start, depth = 0; start > 0 && at < usage.size(); ++at) {
    if (depth == 0 && (usage[at] == ',' || usage[at] == ')')) {
      all.push_back({parameter_name(usage.substr(start, at - start))});
      start = at + 2;
    }
    if (usage[at] == '(' || usage[at] == '[') ++depth;
    if (usage[at] == ')' || usage[at] == ']') --depth;
  }
  const std::size_t extra = arguments - std::min(arguments, all.size());
  if (extra > 0 && op == Op::Grid) all.insert(all.begin() + 2, {"d"});
  if (extra > 0 && (op == Op::Get || op == Op::Set)) {
    all[1].name = "x";
    all.insert(all.begin() + 2, {"y"});
    if (extra > 1) all.insert(all.begin() + 3, {"z"});
  }
  all.resize(std::min(all.size(), arguments));
  return signature;
}

}  // namespace

const Cards& Signatures::cards(ModuleId module) {
  return cards_.try_emplace(module, project_, module).first->second;
}

std::optional<Definition> Signatures::find(ModuleId module, std::string_view name) {
  const Graph& graph = project_[module].graph;
  const auto [items, fresh] = items_.try_emplace(module);
  if (fresh && !graph.nodes.empty()) {
    for (const NodeIndex item : graph[Graph::root].members) {
      const NodeKind kind = graph[item].kind;
      if (kind == NodeKind::Function || kind == NodeKind::Let) items->second[graph[item].name] = item;
      if (kind == NodeKind::TypeAlias) items->second.emplace(graph[item].name, item);
    }
  }
  const auto found = items->second.find(name);
  return found == items->second.end() ? std::nullopt : std::optional(Definition{module, found->second});
}

std::optional<Definition> Signatures::resolve(NodeIndex node) {
  const Module& module = project_[module_];
  const Node& own = module.graph[node];
  if (is_member(own.kind)) return Definition{module_, node};
  if (own.kind == NodeKind::Name) return find(Project::prelude, own.name);
  if (own.kind != NodeKind::Field) return std::nullopt;
  const auto used = module.uses.find(own.inputs[0].from);
  return used == module.uses.end() ? std::nullopt : find(used->second, own.name);
}

bool Signatures::is_case(NodeIndex node) {
  const Node& field = project_[module_].graph[node];
  if (field.kind != NodeKind::Field) return false;
  const auto type = resolve(field.inputs[0].from);
  return type && (*this)[*type].kind == NodeKind::TypeAlias;
}

const Signature& Signatures::of_function(Definition function) {
  const auto [found, fresh] = functions_.try_emplace(function);
  Signature& signature = found->second;
  if (!fresh) return signature;
  const Graph& graph = project_[function.module].graph;
  const Node& node = graph[function.node];
  signature.function = {function.module, node.id};
  for (const NodeIndex member : node.members) {
    const Node& parameter = graph[member];
    signature.parameters.push_back({parameter.name, {}, NodeRef{function.module, parameter.id}});
    if (parameter.inputs.empty()) continue;
    signature.parameters.back().fallback = cards(function.module).formula(parameter.inputs[0].from).text;
  }
  const Node& body = graph[node.inputs[0].from];
  if (body.kind != NodeKind::Block) return signature;
  for (const NodeIndex member : body.members) {
    if (graph[member].kind == NodeKind::Output) signature.outs.push_back(graph[member].name);
  }
  return signature;
}

Signature Signatures::of_call(const Node& call) {
  const NodeIndex callee = call.inputs[0].from;
  const Node& name = project_[module_].graph[callee];
  if (name.kind == NodeKind::Name) {
    const auto op = find_builtin(name.name, module_ == Project::prelude);
    if (op) return of_builtin(*op, call.inputs.size() - 1);
  }
  const auto definition = resolve(callee);
  if (definition && (*this)[*definition].kind == NodeKind::Function) return of_function(*definition);
  if (!is_case(callee)) return {.takes_more = true};
  return call.inputs.size() > 1 ? Signature{.parameters = {{"value"}}} : Signature{.takes_more = true};
}

std::string type_text(const Graph& graph, NodeIndex type) {
  const Node& node = graph[type];
  std::string parts;
  for (const Wire& wire : node.kind == NodeKind::TypeAlias ? std::vector<Wire>{} : node.inputs) {
    parts += (parts.empty() ? "" : ", ") + (wire.label.empty() ? "" : wire.label + ": ");
    parts += type_text(graph, wire.from);
  }
  switch (node.kind) {
    case NodeKind::ArrayType:
      return node.number > 1 ? fmt::format("[{}, {}]", parts, node.number) : "[" + parts + "]";
    case NodeKind::RecordType: return "{" + parts + "}";
    case NodeKind::EnumType: return "enum";
    case NodeKind::Hole: return "?";
    default: return parts.empty() ? node.name : parts + "." + node.name;
  }
}

}  // namespace toco::editor
