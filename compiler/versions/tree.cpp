#include "compiler/versions/tree.h"

#include <algorithm>
#include <iterator>

namespace toco::versions {
namespace {

/// `likeness` looks at no more nodes than these, so that a long chain is not read once for each link.
constexpr std::size_t most_compared = 200;

std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
  seed = (seed ^ value) * 0x9e3779b97f4a7c15U;
  return (seed ^ (seed >> 29U)) + 1;
}
std::uint64_t mix(std::uint64_t seed, const std::string& text) {
  return mix(seed, std::hash<std::string>()(text));
}

std::uint64_t own_hash(const Graph& graph, NodeIndex index) {
  const Node& node = graph[index];
  std::uint64_t hash =
      mix(mix(1, static_cast<std::uint64_t>(node.kind)), static_cast<std::uint64_t>(node.op));
  hash = mix(mix(hash, node.number), (node.flag ? 1U : 0U) + (placement_of(graph, index).bypassed ? 2U : 0U));
  if (node.kind != NodeKind::Let && node.kind != NodeKind::Test) hash = mix(hash, node.text);
  return is_member(node.kind) ? hash : mix(hash, node.name);
}

}  // namespace

std::string name_of(const Graph& graph, NodeIndex member) {
  const Node& node = graph[member];
  if (node.kind == NodeKind::Next) return written_name(graph[node.inputs[1].from]);
  if (node.kind == NodeKind::Return || node.kind == NodeKind::Expect) return std::string(name_of(node.kind));
  return node.kind == NodeKind::Test ? node.text : written_name(node);
}

const graph::Placement& placement_of(const Graph& graph, NodeIndex node) {
  static const graph::Placement none;
  const auto found = graph.placements.find(graph[node].id);
  return found == graph.placements.end() ? none : found->second;
}

Tree::Tree(const Graph& graph) : graph_(&graph), facts_(graph.nodes.size()) {
  for (std::size_t k = 0; k < facts_.size(); ++k) {
    for_each_child(graph, graph.nodes[k], [&](NodeIndex child) {
      facts_[slot(child)].parent = node_at(k);
      facts_[slot(child)].statement = is_statement(graph[child].kind) ? child : facts_[k].statement;
    });
  }
  for (std::size_t k = facts_.size(); k-- > 0;) {
    Facts& facts = facts_[k];
    facts.hash = facts.own = own_hash(graph, node_at(k));
    for (const NodeIndex member : graph.nodes[k].members)
      facts.hash = mix(mix(facts.hash, name_of(graph, member)), hash(member));
    for_each_wire(graph.nodes[k], [&](const Wire& wire) {
      const Node& source = graph[wire.from];
      facts.hash = mix(facts.hash, wire.label);
      facts.hash =
          is_member(source.kind) ? mix(facts.hash, written_name(source)) : mix(facts.hash, hash(wire.from));
    });
    if (k > 0) facts_[slot(facts.parent)].size += facts.size;
  }
}

std::vector<NodeIndex> Tree::statements_down_to(NodeIndex node) const {
  std::vector<NodeIndex> chain;
  for (node = statement(node); node != Graph::root; node = statement(parent(node))) chain.push_back(node);
  std::ranges::reverse(chain);
  return chain;
}

std::string Tree::title(NodeIndex node) const {
  std::string title;
  for (const NodeIndex step : statements_down_to(node)) {
    const NodeKind kind = (*this)[step].kind;
    title += title.empty() ? "" : " / ";
    title += name_of(kind);
    if (kind == NodeKind::Test) {
      title += " \"" + name_of(*graph_, step) + "\"";
    } else if (kind != NodeKind::Return && kind != NodeKind::Expect) {
      title += " " + name_of(*graph_, step);
    }
  }
  return title;
}

std::string Tree::path(NodeIndex node) const {
  std::string path;
  for (const NodeIndex step : statements_down_to(node)) {
    path += path.empty() ? "" : ".";
    path += name_of(*graph_, step);
  }
  return path;
}

std::vector<std::uint64_t> Tree::traits(NodeIndex node) const {
  std::vector<std::uint64_t> traits;
  for (std::size_t k = slot(node); k < slot(node) + std::min(size(node), most_compared); ++k) {
    traits.push_back(facts_[k].own);
    if (facts_[k].hash != facts_[k].own) traits.push_back(facts_[k].hash);
    for_each_wire(graph_->nodes[k], [&](const Wire& wire) {
      const Node& source = (*this)[wire.from];
      if (is_member(source.kind) && traits.size() < 4 * most_compared)
        traits.push_back(mix(2, written_name(source)));
    });
  }
  std::ranges::sort(traits);
  return traits;
}

double Tree::likeness(NodeIndex node, const Tree& other, NodeIndex other_node) const {
  if (hash(node) == other.hash(other_node)) return 1;
  const std::vector<std::uint64_t> ours = traits(node);
  const std::vector<std::uint64_t> theirs = other.traits(other_node);
  std::vector<std::uint64_t> shared;
  std::ranges::set_intersection(ours, theirs, std::back_inserter(shared));
  // What lies past the nodes that were compared counts by its size alone.
  const auto seen = [](std::size_t size) { return static_cast<double>(std::max(size, most_compared)); };
  const double one = seen(size(node));
  const double two = seen(other.size(other_node));
  return 0.95 *
         (2.0 * static_cast<double>(shared.size()) / static_cast<double>(ours.size() + theirs.size())) *
         (std::min(one, two) / std::max(one, two));
}

}  // namespace toco::versions
