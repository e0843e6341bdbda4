#include "compiler/specialize/way.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "compiler/graph/walk.h"
#include "compiler/ir/source.h"

namespace toco::specialize {
namespace {

using graph::NodeIndex;
using graph::NodeKind;

constexpr std::size_t most_stops = 24;
constexpr std::size_t most_steps = 8;
/// How many nodes one search of a graph may look at.
constexpr std::size_t search_budget = 2000;

bool is_same(const Place& a, const Place& b) { return a.module == b.module && a.node == b.node; }

/// Leaves both ends, and gives whether anything went.
template <class Item>
bool cut_middle(std::vector<Item>& items, std::size_t most) {
  if (items.size() <= most) return false;
  const auto half = static_cast<std::ptrdiff_t>(most / 2);
  items.erase(items.begin() + half, items.end() - half);
  return true;
}

/// Whether the node is `module.name`, for the module that has the source.
bool names_part_of(const Module& module, NodeIndex index, ModuleId used) {
  const graph::Node& node = module.graph[index];
  if (node.kind != NodeKind::Field || node.inputs.empty()) return false;
  const auto use = module.uses.find(node.inputs[0].from);
  return use != module.uses.end() && use->second == used;
}

/// Whether the definition of that name reads `source`, by itself or through others of its module.
bool reads(const graph::Graph& graph, const std::string& name, NodeIndex source) {
  std::vector<NodeIndex> open;
  for (const NodeIndex member : graph[graph::Graph::root].members) {
    if (graph[member].name == name) open.push_back(member);
  }
  std::set<NodeIndex> seen;
  while (!open.empty()) {
    const NodeIndex index = open.back();
    open.pop_back();
    if (index == source) return true;
    if (!seen.insert(index).second) continue;
    for (const graph::Wire& wire : graph[index].inputs) open.push_back(wire.from);
    open.insert(open.end(), graph[index].members.begin(), graph[index].members.end());
  }
  return false;
}

std::string title_of(const graph::Graph& graph, const graph::Node& node) {
  if (node.kind == NodeKind::Next && node.inputs.size() > 1) return "next " + graph[node.inputs[1].from].name;
  return graph::written_name(node);
}

}  // namespace

Place WayFinder::user_place(const Place& place, ir::OriginId call) const {
  if (!project_[place.module].standard || call == ir::OriginId{}) return place;
  return module_.origins[ir::user_origin(project_, module_, call)].place;
}

/// The state's `next`, which is found in the graph since an `each` hides it from the IR.
Place WayFinder::end_of(const Way& way) const {
  const ir::Origin& origin = module_.origins[way.state];
  const Place state = user_place(origin.place, origin.caller);
  const graph::Graph& graph = project_[state.module].graph;
  if (way.initial || !state.node || graph[*state.node].kind != NodeKind::State) return state;
  for (const NodeIndex member : graph[graph[*state.node].owner].members) {
    const graph::Node& node = graph[member];
    if (node.kind == NodeKind::Next && node.inputs.size() > 1 && node.inputs[1].from == *state.node)
      return {state.module, node.location, member};
  }
  return state;
}

/// The shortest wire within one tick from a start to `to`, without `to`. It is empty if there is none nearby.
std::vector<Place> WayFinder::wire_back(const Place& to, const Goal& is_start) const {
  if (!to.node) return {};
  const graph::Graph& graph = project_[to.module].graph;
  std::map<NodeIndex, NodeIndex> users{{*to.node, *to.node}};
  std::deque<NodeIndex> open{*to.node};
  for (; !open.empty() && users.size() < search_budget; open.pop_front()) {
    const NodeIndex index = open.front();
    if (is_start(index)) {
      std::vector<Place> wire;
      for (NodeIndex at = index; at != *to.node; at = users[at])
        wire.push_back({to.module, graph[at].location, at});
      return wire;
    }
    if (graph[index].kind == NodeKind::State && index != *to.node) continue;
    const auto visit = [&](NodeIndex cause) {
      if (users.try_emplace(cause, index).second) open.push_back(cause);
    };
    for (const graph::Wire& wire : graph[index].inputs) visit(wire.from);
    for (const NodeIndex member : graph[index].members) {
      if (graph[member].kind == NodeKind::Return || graph[member].kind == NodeKind::Output) visit(member);
    }
  }
  return {};
}

/// Adds what lies between the stops but computes nothing, and so has no IR: `let`s, fields and calls.
std::vector<Place> WayFinder::fill_in(const Place& source, const std::vector<ir::Origin>& stops) const {
  std::vector<Place> places;
  for (const ir::Origin& stop : stops) {
    const Place from = places.empty() ? source : places.back();
    if (!places.empty() && is_same(from, stop.place)) continue;
    const auto wire_to = [&](const Place& to) {
      const Module& module = project_[to.module];
      return wire_back(to, [&](NodeIndex index) {
        if (from.module == to.module) return from.node == index;
        return (places.empty() || &to == &stop.place) && from.node &&
               names_part_of(module, index, from.module) &&
               reads(project_[from.module].graph, module.graph[index].name, *from.node);
      });
    };
    std::vector<Place> between = wire_to(stop.place);
    // It may have come as the argument of a call.
    for (ir::OriginId call = stop.caller; between.empty() && call != ir::OriginId{};
         call = module_.origins[call].caller)
      between = wire_to(module_.origins[call].place);
    places.insert(places.end(), between.begin(), between.end());
    places.push_back(stop.place);
  }
  return places;
}

/// The innermost named definition or `next` that holds the place.
const graph::Node& WayFinder::definition_of(const Place& place) {
  const graph::Graph& graph = project_[place.module].graph;
  std::vector<NodeIndex>& parents = parents_[place.module];
  if (parents.empty()) {
    parents.resize(graph.nodes.size(), graph::Graph::root);
    for (std::uint32_t k = 0; k < graph.nodes.size(); ++k) {
      graph::for_each_child(graph, graph.nodes[k],
                            [&](NodeIndex child) { parents[graph::slot(child)] = NodeIndex{k}; });
    }
  }
  NodeIndex at = place.node.value_or(graph::Graph::root);
  const auto is_titled = [&](const graph::Node& node) {
    return graph::is_member(node.kind) && node.kind != NodeKind::Parameter && !title_of(graph, node).empty();
  };
  while (at != graph::Graph::root && !is_titled(graph[at])) at = parents[graph::slot(at)];
  return graph[at];
}

std::vector<Note> WayFinder::tell(const Way& way) {
  const Place source = user_place(way.source, way.source_call);
  const Place end = end_of(way);
  std::vector<ir::Origin> stops;
  for (const ir::OriginId origin : way.through) {
    if (origin == ir::OriginId{}) continue;
    const ir::Origin& stop = module_.origins[ir::user_origin(project_, module_, origin)];
    if (!project_[stop.place.module].standard && (stops.empty() || !is_same(stops.back().place, stop.place)))
      stops.push_back(stop);
  }
  stops.push_back({end, module_.origins[way.state].caller});
  bool is_cut = cut_middle(stops, most_stops);
  std::vector<Place> places = fill_in(source, stops);

  // A source in the library is shown where the user reads it.
  const bool is_read = project_[source.module].standard && !project_[places.front().module].standard;
  const Place& start = is_read ? places.front() : source;
  std::set<const graph::Node*> shown{&definition_of(start), &definition_of(end)};
  std::vector<Note> notes;
  for (const Place& place : places) {
    const graph::Node& definition = definition_of(place);
    const std::string title = title_of(project_[place.module].graph, definition);
    if (shown.insert(&definition).second && !title.empty())
      notes.push_back({place, fmt::format("it goes through `{}`", title)});
  }
  is_cut = cut_middle(notes, most_steps) || is_cut;
  if (is_cut && !notes.empty()) notes[notes.size() / 2].message.insert(0, "further on, ");
  notes.insert(notes.begin(),
               {start, fmt::format("`{}` is {} here", way.source_name, is_read ? "read" : "defined")});
  notes.push_back({end, fmt::format("it reaches the {} value of the shared state `{}`",
                                    way.initial ? "initial" : "next", way.state_name)});
  return notes;
}

}  // namespace toco::specialize
