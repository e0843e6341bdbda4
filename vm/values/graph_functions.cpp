// The functions behind std.graph that need no compiler.
#include <utility>

#include "vm/error.h"
#include "vm/values/native.h"
#include "vm/values/tree.h"

namespace toco::values {
namespace {

Reply reply_with(const Tree& tree) { return {write_tree(tree)}; }

/// A node, with where it stands.
struct Visit {
  Tree* node = nullptr;
  std::int64_t parent = -1;
  std::size_t depth = 0;
  std::size_t size = 1;
};

void add_visits(std::vector<Visit>& visits, Visit visit) {
  const std::size_t index = visits.size();
  visits.push_back(visit);
  for (Tree& input : visit.node->inputs)
    add_visits(visits, {&input, static_cast<std::int64_t>(index), visit.depth + 1});
  visits[index].size = visits.size() - index;
}

/// Each node before its inputs. There are none without a tree.
std::vector<Visit> preorder(std::optional<Tree>& tree) {
  std::vector<Visit> visits;
  if (tree) add_visits(visits, {&*tree});
  return visits;
}

Tree* node_at(std::optional<Tree>& tree, const View& index) {
  const std::vector<Visit> visits = preorder(tree);
  const std::uint64_t at = index.as_natural().value_or(visits.size());
  return at < visits.size() ? visits[at].node : nullptr;
}

Reply nodes(const Call& call) {
  std::optional<Tree> tree = read_tree(call["graph"]);
  Writer out;
  out.open_list();
  for (const Visit& visit : preorder(tree)) {
    const Tree& node = *visit.node;
    out.open_object().key("depth").natural(visit.depth).key("inputs").natural(node.inputs.size());
    out.key("kind").text(node.kind).key("label").text(node.label).key("name").text(node.name);
    out.key("parent").integer(visit.parent).key("size").natural(visit.size).close();
  }
  return {out.close().finish()};
}

Reply part(const Call& call) {
  std::optional<Tree> tree = read_tree(call["graph"]);
  Tree* node = node_at(tree, call["index"]);
  if (node == nullptr) return {};
  node->label.clear();
  return reply_with(*node);
}

Reply replace(const Call& call) try {
  std::optional<Tree> tree = read_tree(call["graph"]);
  std::optional<Tree> part = read_tree(call["part"]);
  Tree* node = node_at(tree, call["index"]);
  if (!tree || !part || node == nullptr) return {};
  part->label = node->label;
  *node = std::move(*part);
  const std::vector<Visit> visits = preorder(tree);
  for (const Visit& visit : visits) {
    if (std::cmp_greater_equal(visit.depth, max_tree_depth)) return {};
  }
  return visits.size() <= max_tree_nodes ? reply_with(*tree) : Reply{};
} catch (const LimitError&) {
  return {};
}

Reply constant(const Call& call) { return reply_with(literal(call["of"])); }

Reply fill_pattern(const Call& call) {
  const std::optional<Tree> pattern = read_tree(call["pattern"]);
  if (!pattern) return {};
  std::vector<Tree> parts;
  for (const Entry& entry : call["parts"].entries())
    parts.push_back(read_tree(entry.item).value_or(Tree{"hole"}));
  return reply_with(fill(*pattern, parts));
}

Reply match_pattern(const Call& call) {
  const std::optional<Tree> graph = read_tree(call["graph"]);
  const std::optional<Tree> pattern = read_tree(call["pattern"]);
  const std::optional<std::vector<Tree>> parts = graph && pattern ? match(*graph, *pattern) : std::nullopt;
  if (!parts) return {};
  Writer out;
  out.open_list();
  for (const Tree& each : *parts) out.value(View(write_tree(each)));
  return {out.close().finish()};
}

/// Puts what a quoted function captures on this tick into its `captured` nodes.
Reply capture(const Call& call) {
  std::optional<Tree> tree = read_tree(call["graph"]);
  for (const Visit& visit : preorder(tree)) {
    Tree& node = *visit.node;
    if (node.kind != "captured" || !node.inputs.empty()) continue;
    Tree value = literal(call["captured"][node.name]);
    value.label = node.label;
    node = std::move(value);
  }
  return tree ? reply_with(*tree) : Reply{};
}

}  // namespace

std::span<const Native> graph_functions() {
  static constexpr Native all[] = {
      {"nodes", nodes},       {"part", part},           {"replace", replace}, {"constant", constant},
      {"fill", fill_pattern}, {"match", match_pattern}, {"capture", capture},
  };
  return all;
}

}  // namespace toco::values
