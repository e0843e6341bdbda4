#include "compiler/versions/sketch.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/text/closing_section.h"
#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "compiler/text/print.h"

namespace toco::versions {
namespace {

constexpr std::size_t snippet_bytes = 64;

std::string shortened(std::string_view text) {
  std::string line;
  for (const char letter : text) {
    const bool continues = (static_cast<unsigned char>(letter) & 0xc0U) == 0x80;
    if (line.size() >= snippet_bytes && !continues) return line + "…";
    if (letter != ' ' && letter != '\n') {
      line += letter;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

}  // namespace

Sketch::Sketch() { add({.kind = NodeKind::Module}, {graph::StableId{}}); }

Sketch::Sketch(const Graph& graph) {
  for (std::size_t k = 0; k < graph.nodes.size(); ++k)
    add(graph.nodes[k], {graph.nodes[k].id, placement_of(graph, node_at(k))});
}

NodeIndex Sketch::add(Node node, Extras extras) {
  graph_.nodes.push_back(std::move(node));
  extras_.push_back(std::move(extras));
  return node_at(extras_.size() - 1);
}

NodeIndex Sketch::add_name(std::string name) {
  return add({.kind = NodeKind::Name, .name = std::move(name)});
}

NodeIndex Sketch::copy(const Tree& from, NodeIndex top, const Outside& outside) {
  const std::size_t first = extras_.size();
  const auto moved = [&](NodeIndex node) { return node_at(first + slot(node) - slot(top)); };
  for (std::size_t k = 0; k < from.size(top); ++k) add({});
  for (std::size_t k = slot(top); k < slot(top) + from.size(top); ++k) {
    Node node = from[node_at(k)];
    for (NodeIndex& member : node.members) member = moved(member);
    for_each_wire(node, [&](Wire& wire) {
      std::optional<NodeIndex> source =
          from.holds(top, wire.from) ? std::optional(moved(wire.from)) : std::nullopt;
      if (!source && outside) source = outside(wire.from);
      wire.from = source ? *source : add_name(written_name(from[wire.from]));
    });
    extras(moved(node_at(k))) = {node.id, placement_of(from.graph(), node_at(k))};
    graph_[moved(node_at(k))] = std::move(node);
  }
  return node_at(first);
}

void Sketch::replace(NodeIndex old, NodeIndex fresh) {
  graph_[fresh].gap = graph_[old].gap;
  extras(fresh).id = extras(old).id;
  for (Node& node : graph_.nodes) {
    std::ranges::replace(node.members, old, fresh);
    for_each_wire(node, [&](Wire& wire) { wire.from = wire.from == old ? fresh : wire.from; });
  }
}

Graph Sketch::finish() && {
  std::vector<bool> owned(extras_.size());
  for (const NodeIndex node : preorder(graph_)) owned[slot(node)] = true;
  for (std::size_t k = 0; k < owned.size(); ++k) {
    if (!owned[k]) continue;
    Node node = graph_.nodes[k];
    for_each_wire(node, [&](Wire& wire) {
      if (!owned[slot(wire.from)]) wire.from = add_name(written_name(graph_[wire.from]));
    });
    graph_.nodes[k] = std::move(node);
  }
  std::vector<bool> lacks_id(extras_.size(), true);
  std::unordered_set<graph::StableId> taken;
  for (std::size_t k = 0; k < owned.size(); ++k) {
    const std::optional<graph::StableId> id = extras_[k].id;
    if (!owned[k] || !id || !taken.insert(*id).second) continue;
    graph_.nodes[k].id = *id;
    lacks_id[k] = false;
  }
  syntax::derive_ids(graph_, lacks_id);
  for (std::size_t k = 0; k < owned.size(); ++k) {
    if (owned[k] && extras_[k].placement != graph::Placement{})
      graph_.placements[graph_.nodes[k].id] = std::move(extras_[k].placement);
  }
  renumber(graph_);
  return std::move(graph_);
}

std::vector<bool> derived_ids(const Graph& graph) {
  Graph fresh{graph.nodes};
  std::vector<bool> derived(graph.nodes.size(), true);
  derived[0] = false;
  syntax::derive_ids(fresh, derived);
  for (std::size_t k = 1; k < derived.size(); ++k) derived[k] = fresh.nodes[k].id == graph.nodes[k].id;
  return derived;
}

std::optional<Graph> reread(const Graph& graph) {
  Diagnostics diagnostics;
  Graph again = syntax::parse(syntax::print(graph), ModuleId{}, diagnostics);
  return is_incomplete(diagnostics) ? std::nullopt : std::optional(std::move(again));
}

std::string statement_text(const Tree& tree, NodeIndex statement) {
  Sketch sketch;
  const NodeIndex top = sketch.copy(tree, statement);
  sketch[Graph::root].members = {top};
  sketch[top].gap = {};
  for (std::size_t k = slot(top); k < sketch.graph().nodes.size(); ++k) {
    Sketch::Extras& extras = sketch.extras(node_at(k));
    extras = {.placement = {.bypassed = extras.placement.bypassed}};
  }
  return syntax::print(std::move(sketch).finish());
}

std::string snippet(const Tree& tree, NodeIndex node) {
  constexpr std::string_view lead = "let _ =";
  Sketch sketch;
  NodeIndex top = sketch.copy(tree, node);
  const NodeKind kind = tree[node].kind;
  if (!is_member(kind)) top = sketch.add({.kind = NodeKind::Let, .name = "_", .inputs = {{.from = top}}});
  sketch[Graph::root].members = {top};
  for (std::size_t k = 1; k < sketch.graph().nodes.size(); ++k) {
    Node& part = sketch[node_at(k)];
    sketch.extras(node_at(k)) = {};
    part.gap = part.closing = {};
    for_each_wire(part, [](Wire& wire) { wire.gap = {}; });
  }
  const std::string text = syntax::print(std::move(sketch).finish());
  return shortened(
      std::string_view(text).substr(is_member(kind) ? 0 : text.find_first_not_of(" \n", lead.size())));
}

}  // namespace toco::versions
