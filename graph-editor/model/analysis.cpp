// The half of revision.h that needs the compiler.
#include <map>

#include "compiler/graph/locate.h"
#include "compiler/graph/walk.h"
#include "graph-editor/model/revision.h"

namespace toco::editor {
namespace {

using graph::Location;

std::vector<Location> locations_in(const graph::Graph& graph) {
  std::vector<Location> all;
  for (const graph::Node& node : graph.nodes) {
    if (node.kind != graph::NodeKind::Module) all.push_back(node.location);
    graph::for_each_wire(node, [&](const graph::Wire& wire) { all.push_back(wire.location); });
  }
  return all;
}

/// For two graphs that differ only in how their text is laid out.
std::map<Location, Location> moves_between(const graph::Graph& before, const graph::Graph& after) {
  const std::vector<Location> from = locations_in(before);
  const std::vector<Location> to = locations_in(after);
  std::map<Location, Location> moves;
  for (std::size_t k = 0; k < from.size(); ++k) moves.emplace(from[k], to.at(k));
  return moves;
}

}  // namespace

Analysis analyse(std::shared_ptr<const Revision> revision) {
  Analysis analysis{.diagnostics = revision->diagnostics};
  analysis.survey = survey(revision->project, analysis.diagnostics);
  locate(revision->project, analysis.diagnostics);
  analysis.revision = std::move(revision);
  return analysis;
}

Analysis carry_over(const Analysis& analysis, std::shared_ptr<const Revision> revision) {
  Analysis carried{std::move(revision), analysis.survey, analysis.diagnostics};
  std::map<ModuleId, std::map<Location, Location>> modules;
  for (Diagnostic& diagnostic : carried.diagnostics) {
    for_each_place(diagnostic, [&](Place& place) {
      if (!place.node) return;
      const graph::Graph& graph = carried.revision->project[place.module].graph;
      const auto [moves, added] = modules.try_emplace(place.module);
      if (added) moves->second = moves_between(analysis.revision->project[place.module].graph, graph);
      const auto move = moves->second.find(place.location);
      place.location = move != moves->second.end() ? move->second : graph[*place.node].location;
    });
  }
  return carried;
}

}  // namespace toco::editor
