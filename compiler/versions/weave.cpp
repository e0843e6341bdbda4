#include "compiler/versions/weave.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "compiler/versions/merge_node.h"

namespace toco::versions {
namespace {

/// Definitions whose names must differ have the same one. None for those that have no name.
std::optional<NodeKind> name_space(NodeKind kind) {
  if (kind == NodeKind::TypeAlias || kind == NodeKind::Output || kind == NodeKind::EnumCase) return kind;
  const bool value = kind == NodeKind::Use || kind == NodeKind::Input || kind == NodeKind::Let ||
                     kind == NodeKind::Function || kind == NodeKind::Parameter || kind == NodeKind::State;
  return value ? std::optional(NodeKind::Let) : std::nullopt;
}

class Weaver {
 public:
  Weaver(const ThreeWay& graphs, Side preferred, Lessons& lessons)
      : graphs_(graphs),
        preferred_(preferred),
        known_(lessons),
        lessons_(lessons),
        made_(graphs.key_count()) {}

  Woven run() && {
    MergedNode root = merge_node(graphs_, Graph::root, preferred_, known_.needed);
    woven_.spared.insert(root.spared.begin(), root.spared.end());
    woven_.sketch.extras(Graph::root) = root.extras;
    woven_.keys.push_back(Graph::root);
    places_.emplace_back();
    for (NodeIndex& item : root.node.members) item = add_item(item);
    woven_.sketch[Graph::root] = std::move(root.node);
    if (lessons_ != known_) return std::move(woven_);
    separate_namesakes();
    for (const Use& use : uses_) connect(use);
    for (std::size_t k = 0; k < woven_.keys.size(); ++k) label_arguments(node_at(k));
    return std::move(woven_);
  }

 private:
  struct Place {
    NodeIndex owner{};
    NodeIndex scope{};  ///< Where its wires look for names first.
    Key item{};
    Key statement{};
  };
  /// A wire from a definition.
  struct Use {
    NodeIndex user{};
    std::size_t wire = 0;  ///< In the order of `for_each_wire`.
    Key source{};
    std::optional<NodeIndex> nearby;  ///< The source, if it is in the same item.
  };
  struct Task {
    Key key{};
    NodeIndex owner{};
    bool member = false;
    std::size_t position = 0;
  };

  Wire& wire_at(NodeIndex node, std::size_t position) {
    Node& user = woven_.sketch[node];
    return user.type && position == 0 ? *user.type : user.inputs[position - (user.type ? 1 : 0)];
  }

  NodeIndex add_item(Key item) {
    const NodeIndex top = node_at(woven_.keys.size());
    const std::size_t first_use = uses_.size();
    if (known_.unmixed.contains(item)) woven_.conflicts.insert(item);
    for (std::vector<Task> pending{{item, Graph::root}}; !pending.empty();) {
      const Task task = pending.back();
      pending.pop_back();
      const NodeIndex node = add_node(task, item);
      if (node != top)
        (task.member ? woven_.sketch[task.owner].members[task.position]
                     : wire_at(task.owner, task.position).from) = node;
      const std::ptrdiff_t before = std::ssize(pending);
      const Node& added = woven_.sketch[node];
      for (std::size_t k = 0; k < added.members.size(); ++k)
        pending.push_back({added.members[k], node, true, k});
      std::size_t position = 0;
      for_each_wire(added, [&](const Wire& wire) {
        if (is_member(graphs_.kind(wire.from))) {
          uses_.push_back({node, position++, wire.from});
        } else {
          pending.push_back({wire.from, node, false, position++});
        }
      });
      std::reverse(pending.begin() + before, pending.end());
    }
    for (std::size_t k = first_use; k < uses_.size(); ++k) {
      if (made_[slot(uses_[k].source)] >= top) uses_[k].nearby = made_[slot(uses_[k].source)];
    }
    return top;
  }

  NodeIndex add_node(const Task& task, Key item) {
    MergedNode merged;
    if (known_.unmixed.contains(item)) {
      const KeyedGraph& side = graphs_[graphs_.holder(item, preferred_)];
      merged = {*side.find(task.key), side.extras(task.key)};
    } else {
      merged = merge_node(graphs_, task.key, preferred_, known_.needed);
      // The sides have moved one node to two places.
      const std::optional<NodeIndex> earlier = made_[slot(task.key)];
      if (earlier && !known_.unmixed.contains(places_[slot(*earlier)].item) && is_shared(task.key)) {
        lessons_.unmixed.insert(places_[slot(*earlier)].item);
        merged.tangled = true;
      }
      if (merged.tangled) {
        lessons_.unmixed.insert(item);
        merged = {};
      }
    }
    const NodeKind kind = merged.node.kind;
    const bool opens_scope = !merged.node.members.empty();
    const NodeIndex node = woven_.sketch.add(std::move(merged.node), std::move(merged.extras));
    const Place around = places_[slot(task.owner)];
    // The default of a parameter is read in the scope around its function.
    const NodeIndex outer = kind == NodeKind::Parameter ? outer_scope(task.owner) : around.scope;
    places_.push_back(
        {task.owner, opens_scope ? node : outer, item, is_statement(kind) ? task.key : around.statement});
    woven_.keys.push_back(task.key);
    made_[slot(task.key)] = node;
    if (is_statement(kind)) woven_.statements[task.key] = node;
    if (merged.conflict) woven_.conflicts.insert(places_.back().statement);
    woven_.spared.insert(merged.spared.begin(), merged.spared.end());
    return node;
  }

  [[nodiscard]] bool is_shared(Key key) const {
    return graphs_[Side::Ours].find(key) != nullptr && graphs_[Side::Theirs].find(key) != nullptr;
  }

  [[nodiscard]] NodeIndex outer_scope(NodeIndex scope) const {
    return places_[slot(places_[slot(scope)].owner)].scope;
  }

  void separate_namesakes() {
    for (const Node& node : woven_.sketch.graph().nodes) taken_.insert(written_name(node));
    for (std::size_t k = 1; k < woven_.keys.size(); ++k) {
      const NodeIndex node = node_at(k);
      const std::optional<NodeKind> space = name_space(woven_.sketch[node].kind);
      if (!space) continue;
      const auto [first, fresh] =
          named_.emplace(Name{places_[k].owner, *space, written_name(woven_.sketch[node])}, node);
      if (fresh || were_namesakes(first->second, node)) continue;
      const Node* ours = graphs_[Side::Ours].find(woven_.keys[k]);
      const bool ours_had_it =
          ours != nullptr && !ours->name.empty() && ours->name == woven_.sketch[node].name;
      displace(ours_had_it ? std::exchange(first->second, node) : node);
    }
  }

  /// A name that was given twice before the merge is the user's to mend.
  [[nodiscard]] bool were_namesakes(NodeIndex one, NodeIndex two) const {
    return std::ranges::any_of(std::array{Side::Ours, Side::Theirs}, [&](Side side) {
      const Node* first = graphs_[side].find(woven_.keys[slot(one)]);
      const Node* second = graphs_[side].find(woven_.keys[slot(two)]);
      return first != nullptr && second != nullptr && first->owner == second->owner &&
             written_name(*first) == written_name(*second);
    });
  }

  void displace(NodeIndex definition) {
    Node& node = woven_.sketch[definition];
    const bool unnamed = node.kind == NodeKind::Let && node.name.empty();

    std::string name;
    for (int k = unnamed ? 1 : 2; name.empty() || !taken_.insert(name).second; ++k)
      name = fmt::format("{}_{}", node.name, k);
    const NodeIndex statement = woven_.statements.at(places_[slot(definition)].statement);
    if (!unnamed) woven_.displaced[statement] += fmt::format("`{}` is now `{}`\n", node.name, name);
    (unnamed ? node.text : node.name) = name;
  }

  /// The scopes from the user's out to that of the source, without the latter. None if that is out of reach.
  [[nodiscard]] std::optional<std::vector<NodeIndex>> scopes_between(NodeIndex user, NodeIndex source) const {
    std::vector<NodeIndex> scopes;
    for (NodeIndex scope = places_[slot(user)].scope; scope != places_[slot(source)].owner;
         scope = outer_scope(scope)) {
      if (scope == Graph::root) return std::nullopt;
      scopes.push_back(scope);
    }
    return scopes;
  }

  void connect(const Use& use) {
    const std::optional<NodeIndex> source = use.nearby ? use.nearby : made_[slot(use.source)];
    const auto scopes = source ? scopes_between(use.user, *source) : std::nullopt;
    if (source && scopes) {
      wire_at(use.user, use.wire).from = *source;
      if (woven_.sketch[*source].kind == NodeKind::TypeAlias) return;
      for (const NodeIndex scope : *scopes) {
        const auto hider = named_.find(Name{scope, NodeKind::Let, written_name(woven_.sketch[*source])});
        if (hider == named_.end() || is_type(woven_.sketch[use.user].kind)) continue;
        displace(hider->second);
        named_.erase(hider);
      }
      return;
    }
    if (!source && is_statement(graphs_.kind(use.source)) && !known_.needed.contains(use.source)) {
      lessons_.needed.insert(use.source);
    } else {
      lessons_.unmixed.insert(places_[slot(use.user)].item);
    }
    const Node& lost = *graphs_[graphs_.holder(use.source, preferred_)].find(use.source);
    const NodeIndex name = woven_.sketch.add({.kind = NodeKind::Name, .name = written_name(lost)});
    wire_at(use.user, use.wire).from = name;
  }

  static bool is_type(NodeKind kind) { return kind >= NodeKind::TypeName; }

  /// Names the arguments of a new call if the other side has moved their parameters.
  void label_arguments(NodeIndex node) {
    const Key key = woven_.keys[slot(node)];
    Node& call = woven_.sketch[node];
    if (call.kind != NodeKind::Call || is_shared(key)) return;
    const NodeIndex callee = call.inputs[0].from;
    const KeyedGraph& side = graphs_[graphs_.holder(key, preferred_)];
    const Node& function = woven_.sketch[callee];
    if (function.kind != NodeKind::Function || side.find(woven_.keys[slot(callee)]) == nullptr) return;
    // Which parameters it has is a conflict that the user has yet to resolve.
    if (graphs_.base().find(woven_.keys[slot(callee)]) == nullptr ||
        known_.unmixed.contains(places_[slot(callee)].item))
      return;
    const std::vector<Key>& meant = side.find(woven_.keys[slot(callee)])->members;
    bool shifted = false;
    for (std::size_t k = 0;
         k < meant.size() && k + 1 < call.inputs.size() && call.inputs[k + 1].label.empty(); ++k) {
      const auto now =
          std::ranges::find(function.members, meant[k], [&](NodeIndex n) { return woven_.keys[slot(n)]; });
      const bool gone = now == function.members.end();
      shifted = shifted || gone || now - function.members.begin() != static_cast<std::ptrdiff_t>(k);
      if (!shifted) continue;
      call.inputs[k + 1].label = gone ? side.find(meant[k])->name : woven_.sketch[*now].name;
      call.flag = call.flag && k > 0;
    }
  }

  using Name = std::tuple<NodeIndex, NodeKind, std::string>;

  const ThreeWay& graphs_;
  Side preferred_;
  const Lessons known_;
  Lessons& lessons_;
  Woven woven_;
  std::vector<Place> places_;
  std::vector<std::optional<NodeIndex>> made_;  ///< By key, the latest node that was made of it.
  std::vector<Use> uses_;
  std::map<Name, NodeIndex> named_;
  std::unordered_set<std::string> taken_;
};

}  // namespace

Woven weave(const ThreeWay& graphs, Side preferred, Lessons& lessons) {
  return Weaver(graphs, preferred, lessons).run();
}

}  // namespace toco::versions
