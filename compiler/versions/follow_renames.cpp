#include "compiler/versions/follow_renames.h"

#include <algorithm>
#include <set>

#include "compiler/versions/align.h"
#include "compiler/versions/match.h"
#include "compiler/versions/sketch.h"

namespace toco::versions {
namespace {

bool has_fields(const Node& node) {
  return node.kind == NodeKind::Record || node.kind == NodeKind::RecordType || node.kind == NodeKind::With;
}
bool is_named_out(const Node& node) { return node.kind == NodeKind::Output && node.owner != Graph::root; }

/// Calls `visit` with each part of a label such as `pos.x`, which it may change.
template <class Visit>
std::string map_parts(std::string_view label, const Visit& visit) {
  std::string mapped;
  for (std::size_t dot = 0; dot != std::string_view::npos; label.remove_prefix(dot + 1)) {
    dot = label.find('.');
    mapped += visit(std::string(label.substr(0, dot))) + (dot == std::string_view::npos ? "" : ".");
  }
  return mapped;
}

std::set<std::string> field_names(const Content& content) {
  std::set<std::string> names;
  for (const StoredModule& module : content.modules) {
    for (const Node& node : module.graph.nodes) {
      if (node.kind == NodeKind::Field || is_named_out(node)) names.insert(node.name);
      if (!has_fields(node)) continue;
      for (const Wire& wire : node.inputs)
        map_parts(wire.label, [&](const std::string& part) { return *names.insert(part).first; });
    }
  }
  return names;
}

/// Ids that came from names go on doing so, or a text would need a closing section for them. No node moves.
void rederive(Graph& graph, const std::vector<bool>& derived) {
  Sketch sketch(graph);
  for (std::size_t k = 0; k < derived.size(); ++k) {
    if (derived[k] && !is_member(graph.nodes[k].kind)) sketch.extras(node_at(k)).id.reset();
  }
  Graph fresh = std::move(sketch).finish();
  std::ranges::move(fresh.nodes, graph.nodes.begin());
  graph.placements = std::move(fresh.placements);
}

class Follower {
 public:
  explicit Follower(Content& merged) : merged_(merged) {}

  void learn(const StoredModule& module, const Graph& base) {
    const Matching pairs = match(Tree(base), Tree(module.graph));
    for (std::size_t k = 0; k < pairs.older.size(); ++k) {
      const std::optional<NodeIndex> old_node = pairs.older[k];
      if (!old_node) continue;
      const Node& was = base[*old_node];
      const Node& node = module.graph.nodes[k];
      if (is_named_out(node) && was.name != node.name) fields_[was.name] = node.name;
      if (is_member(node.kind) && node.kind != NodeKind::Output && was.name != node.name && !was.name.empty())
        renamed_[{&module.graph[node.owner], was.name}] = &node;
      if (node.kind != NodeKind::Record && node.kind != NodeKind::RecordType) continue;
      const auto same = [&](NodeIndex a, NodeIndex b) { return pairs.new_of(a) == b; };
      const Alignment wires = align_wires(was.inputs, node.inputs, same);
      for (std::size_t w = 0; w < wires.size(); ++w) {
        const std::optional<std::size_t> to = wires[w];
        if (to && was.inputs[w].label != node.inputs[*to].label &&
            same(was.inputs[w].from, node.inputs[*to].from))
          fields_[was.inputs[w].label] = node.inputs[*to].label;
      }
    }
  }

  void drop_live_fields(const Content& ours, const Content& theirs) {
    if (fields_.empty()) return;
    const std::set<std::string> one = field_names(ours);
    const std::set<std::string> two = field_names(theirs);
    std::erase_if(fields_,
                  [&](const auto& field) { return one.contains(field.first) && two.contains(field.first); });
  }

  /// False if there was nothing to look for.
  bool mend(StoredModule& module) {
    if (renamed_.empty() && fields_.empty()) return false;
    const auto field = [&](const std::string& name) {
      return fields_.contains(name) ? fields_.at(name) : name;
    };
    // Backward, so that what a node takes a part of is mended first.
    for (auto node = module.graph.nodes.rbegin(); node != module.graph.nodes.rend(); ++node) {
      if (node->kind == NodeKind::Field || (node->kind == NodeKind::TypeName && !node->inputs.empty())) {
        const Found whole = scope_of(module, node->inputs[0].from);
        node->name = whole.node != nullptr ? present_name(whole, node->name) : field(node->name);
      } else if (node->kind == NodeKind::Call) {
        const Found callee = definition_of(module, node->inputs[0].from);
        for (Wire& argument : node->inputs) {
          if (callee.node != nullptr && !argument.label.empty())
            argument.label = present_name(callee, argument.label);
        }
      } else if (has_fields(*node)) {
        for (Wire& wire : node->inputs) wire.label = map_parts(wire.label, field);
      }
    }
    return true;
  }

 private:
  struct Found {
    const StoredModule* module = nullptr;
    const Node* node = nullptr;
  };

  static const Node* member_of(const Found& scope, const std::string& name) {
    for (const NodeIndex member : scope.node->members) {
      const Node& node = scope.module->graph[member];
      if (node.name == name && node.kind != NodeKind::Output) return &node;
    }
    return nullptr;
  }

  [[nodiscard]] std::string present_name(const Found& scope, const std::string& name) const {
    const auto found = renamed_.find({scope.node, name});
    return found == renamed_.end() || member_of(scope, name) != nullptr ? name : found->second->name;
  }

  [[nodiscard]] Found module_of(const StoredModule& user, const Node& use) const {
    const auto key = user.uses.find(use.id);
    const StoredModule* used =
        use.kind == NodeKind::Use && key != user.uses.end() ? merged_.find(key->second) : nullptr;
    return used != nullptr ? Found{used, &used->graph[Graph::root]} : Found{};
  }

  /// What a name, or a module's part, stands for.
  [[nodiscard]] Found definition_of(const StoredModule& module, NodeIndex source) const {
    const Node& node = module.graph[source];
    if (is_member(node.kind)) return {&module, &node};
    const Found used =
        node.kind == NodeKind::Field ? module_of(module, module.graph[node.inputs[0].from]) : Found{};
    return used.node != nullptr ? Found{used.module, member_of(used, node.name)} : Found{};
  }

  /// The module or enum that stands before a dot.
  [[nodiscard]] Found scope_of(const StoredModule& module, NodeIndex source) const {
    const Found named = definition_of(module, source);
    if (named.node == nullptr) return {};
    if (named.node->kind == NodeKind::TypeAlias && named.node->type)
      return {named.module, &named.module->graph[named.node->type->from]};
    return module_of(*named.module, *named.node);
  }

  const Content& merged_;
  std::map<std::pair<const Node*, std::string>, const Node*> renamed_;  ///< By their scopes and old names.
  std::map<std::string, std::string> fields_;
};

}  // namespace

void follow_renames(Content& merged, const Content& base, const Content& ours, const Content& theirs) {
  Follower follower(merged);
  for (const StoredModule& module : merged.modules) {
    const StoredModule* old = base.counterpart(merged, module);
    if (old != nullptr && !module.standard && !same_graph(old->graph, module.graph))
      follower.learn(module, old->graph);
  }
  follower.drop_live_fields(ours, theirs);
  for (StoredModule& module : merged.modules) {
    if (module.standard) continue;
    const std::vector<bool> derived = derived_ids(module.graph);
    if (follower.mend(module)) rederive(module.graph, derived);
  }
}

}  // namespace toco::versions
