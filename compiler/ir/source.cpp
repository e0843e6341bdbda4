#include "compiler/ir/source.h"

#include <fmt/core.h>

namespace toco::ir {
namespace {

using graph::NodeKind;

std::string name_of(const graph::Graph& graph, const graph::Node& node) {
  if (node.kind == NodeKind::Operator) return std::string(info(node.op).spelling);
  if (node.kind == NodeKind::Call) return name_of(graph, graph[node.inputs[0].from]);
  if (node.kind == NodeKind::Next) return "next " + graph[node.inputs[1].from].name;
  if (node.kind == NodeKind::Output) return "out " + node.name;
  if (node.kind == NodeKind::Index || node.kind == NodeKind::Array) return "[...]";
  if (node.kind == NodeKind::Template || node.kind == NodeKind::Text) return "\"...\"";
  return node.name.empty() ? "{...}" : node.name;
}

}  // namespace

OriginId user_origin(const Project& project, const Module& module, OriginId origin) {
  for (OriginId at = origin; at != OriginId{}; at = module.origins[at].caller) {
    if (!project[module.origins[at].place.module].standard) return at;
  }
  return origin;
}

Source source_of(const Project& project, const Module& module, OriginId origin) {
  if (origin == OriginId{}) return {project[Project::main].path + ":1:1", "the program"};
  const Place& place = module.origins[user_origin(project, module, origin)].place;
  const graph::Graph& graph = project[place.module].graph;
  return {fmt::format("{}:{}:{}", project[place.module].path, place.location.line, place.location.column),
          name_of(graph, graph[place.node.value_or(graph::Graph::root)])};
}

}  // namespace toco::ir
