#include "compiler/specialize/local_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

#include "compiler/ir/analysis.h"
#include "compiler/specialize/way.h"

namespace toco::specialize {
namespace {

using ir::NodeId;
using ir::Op;

/// Calls `visit` with what a node's value depends on. Each array of a kernel that makes several, as that of
/// an `each` does, depends only on its own leaves.
template <class Visit>
void for_each_cause(const ir::Module& module, const ir::Function& function, const ir::Node& node,
                    Visit visit) {
  if (node.op != Op::Result || function[node.operands[0]].op != Op::Generate)
    return ir::for_each_input(function, node, visit);
  const ir::Node& kernel = function[node.operands[0]];
  const ir::Body& body = function[kernel.body];
  std::size_t first = 0;
  for (std::size_t k = 0; k < node.imm; ++k) first += module.columns(body.layouts[k]).size();
  for (const NodeId size : kernel.operands) visit(size);
  for (const NodeId leaf :
       std::span(body.results).subspan(first, module.columns(body.layouts[node.imm]).size()))
    visit(leaf);
}

/// Calls `visit` with each node that a shared state takes, the state, and whether that is its initial value.
template <class Visit>
void for_each_sink(const Findings& findings, Visit visit) {
  for (const StateRecord& state : findings.states) {
    if (state.slot.local) continue;
    for (const NodeId leaf : state.initial) visit(leaf, state, true);
    for (const NodeId leaf : state.next) visit(leaf, state, false);
    visit(state.changes, state, false);
  }
}

/// A node's place on the shortest way from a source, or to a sink.
struct Link {
  static constexpr std::uint32_t unreached = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t length = unreached;
  NodeId neighbour = ir::no_node;  ///< The node that is one nearer. None at that end.

  void offer(const Link& nearer, NodeId id) {
    if (nearer.length != unreached && nearer.length + 1 < length) *this = {nearer.length + 1, id};
  }
};

ir::Nodes follow(const ir::Facts<NodeId, Link>& links, NodeId from) {
  ir::Nodes nodes;
  for (NodeId at = from; at != ir::no_node; at = links[at].neighbour) nodes.push_back(at);
  return nodes;
}

std::vector<ir::OriginId> origins_of(const ir::Function& function, std::span<const NodeId> nodes) {
  std::vector<ir::OriginId> origins;
  for (const NodeId id : nodes) origins.push_back(function[id].origin);
  return origins;
}

/// Where each input is defined, by the name of its port.
std::map<std::string, Place> places_of_inputs(const Project& project) {
  std::map<std::string, Place> places;
  for (std::uint32_t k = 0; k < project.modules.size(); ++k) {
    const Module& module = project[ModuleId{k}];
    for (const graph::NodeIndex member : module.graph[graph::Graph::root].members) {
      const graph::Node& node = module.graph[member];
      if (node.kind != graph::NodeKind::Input) continue;
      places[ModuleId{k} == Project::main ? node.name : module.name + "." + node.name] = {
          ModuleId{k}, node.location, member};
    }
  }
  return places;
}

}  // namespace

void check_local_states(const Project& project, const ir::Function& function, const Findings& findings,
                        const ir::Module& module, Reporter& reporter) {
  std::map<NodeId, const StateRecord*> sources;
  for (const StateRecord& state : findings.states) {
    for (const NodeId leaf : state.current) {
      if (state.slot.local) sources[leaf] = &state;
    }
  }
  for (const StateRecord& input : findings.local_inputs) {
    for (const NodeId leaf : input.current) sources[leaf] = &input;
  }
  if (sources.empty()) return;
  ir::Facts<NodeId, Link> links(function.nodes.size());
  for (const auto& [leaf, source] : sources) links[leaf].length = 0;
  for (std::uint32_t k = 0; k < function.nodes.size(); ++k) {
    for_each_cause(module, function, function[NodeId{k}],
                   [&](NodeId cause) { links[NodeId{k}].offer(links[cause], cause); });
  }
  WayFinder finder(project, module);
  const StateRecord* reported = nullptr;
  for_each_sink(findings, [&](NodeId leaf, const StateRecord& state, bool initial) {
    if (links[leaf].length == Link::unreached || reported == &state) return;
    reported = &state;
    ir::Nodes nodes = follow(links, leaf);
    const StateRecord& source = *sources.at(nodes.back());
    nodes.pop_back();
    std::ranges::reverse(nodes);
    const bool is_state = source.slot.local;
    std::string fix =
        is_state ? "local state may feed only outputs and other local state: make both local, or neither"
                 : "it differs between machines, so it may feed only outputs and `local state`";
    const ir::Origin& origin = module.origins[state.origin];
    if (project[origin.place.module].standard && origin.caller != ir::OriginId{})
      fix += "; `locally(() => ...)` around this call makes its states local";
    reporter.report(initial ? state.origin : state.next_origin, DiagCode::LocalLeak,
                    fmt::format("the shared state `{}` depends on the local {} `{}`", state.slot.name,
                                is_state ? "state" : "input", source.slot.name),
                    fix,
                    finder.tell({.source = module.origins[source.origin].place,
                                 .source_call = module.origins[source.origin].caller,
                                 .source_name = source.slot.name,
                                 .through = origins_of(function, nodes),
                                 .state = state.origin,
                                 .state_name = state.slot.name,
                                 .initial = initial}));
  });
}

void find_ways_to_shared(const Project& project, const ir::Function& function, const Findings& findings,
                         ir::Module& module) {
  if (module.info.inputs.empty()) return;
  ir::Facts<NodeId, Link> links(function.nodes.size());
  std::map<NodeId, std::pair<const StateRecord*, bool>> sinks;
  for_each_sink(findings, [&](NodeId leaf, const StateRecord& state, bool initial) {
    sinks.try_emplace(leaf, &state, initial);
    links[leaf].length = 0;
  });
  std::map<std::size_t, NodeId> reads;
  for (auto k = static_cast<std::uint32_t>(function.nodes.size()); k-- > 0;) {
    const NodeId id{k};
    if (links[id].length == Link::unreached) continue;
    if (function[id].op == Op::Read) reads[function[id].imm] = id;
    for_each_cause(module, function, function[id], [&](NodeId cause) { links[cause].offer(links[id], id); });
  }
  WayFinder finder(project, module);
  const std::map<std::string, Place> places = places_of_inputs(project);
  for (InputSlot& input : module.info.inputs) {
    const auto end = reads.upper_bound(input.offset + input.type->leaves.size());
    const auto nearest =
        std::ranges::min_element(reads.lower_bound(input.offset), end, {},
                                 [&](const auto& read) { return links[read.second].length; });
    const auto place = places.find(input.name);
    if (nearest == end || place == places.end()) continue;
    const ir::Nodes nodes = follow(links, nearest->second);
    const auto [state, initial] = sinks.at(nodes.back());
    for (const Note& step : finder.tell({.source = place->second,
                                         .source_name = input.name,
                                         .through = origins_of(function, std::span(nodes).subspan(1)),
                                         .state = state->origin,
                                         .state_name = state->slot.name,
                                         .initial = initial})) {
      input.way_to_shared += fmt::format("{}{}:{}:{}: {}", input.way_to_shared.empty() ? "" : "\n",
                                         project[step.place.module].path, step.place.location.line,
                                         step.place.location.column, step.message);
    }
  }
}

}  // namespace toco::specialize
