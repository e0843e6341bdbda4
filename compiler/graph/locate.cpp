#include "compiler/graph/locate.h"

#include <map>

#include "compiler/graph/walk.h"

namespace toco {
namespace {

using graph::NodeIndex;
using Locations = std::map<graph::Location, NodeIndex>;

Locations locations_in(const graph::Graph& graph) {
  Locations found;
  for (std::uint32_t k = 1; k < graph.nodes.size(); ++k) found.emplace(graph.nodes[k].location, NodeIndex{k});
  for (std::uint32_t k = 1; k < graph.nodes.size(); ++k) {
    graph::for_each_wire(graph.nodes[k],
                         [&](const graph::Wire& wire) { found.emplace(wire.location, NodeIndex{k}); });
  }
  return found;
}

}  // namespace

void locate(const Project& project, Diagnostics& diagnostics) {
  std::map<ModuleId, Locations> modules;
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.code <= DiagCode::Limit) continue;
    for_each_place(diagnostic, [&](Place& place) {
      if (place.node) return;
      const auto [module, added] = modules.try_emplace(place.module);
      if (added) module->second = locations_in(project[place.module].graph);
      // A label stands before its wire's value.
      const auto found = module->second.lower_bound(place.location);
      if (found != module->second.end()) place.node = found->second;
    });
  }
}

}  // namespace toco
