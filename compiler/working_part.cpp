#include "compiler/working_part.h"

#include <algorithm>
#include <map>

#include "compiler/compile.h"
#include "compiler/graph/locate.h"
#include "compiler/graph/walk.h"

namespace toco {
namespace {

using graph::Graph;
using graph::Node;
using graph::NodeIndex;
using graph::NodeKind;

/// A faulty call may hide the next one's error, so pruning is repeated.
constexpr int most_rounds = 8;

/// Whether its scope means something else without it, although no wire leaves it.
bool is_part_of_scope(NodeKind kind) {
  return kind == NodeKind::Parameter || kind == NodeKind::EnumCase || kind == NodeKind::Return ||
         kind == NodeKind::Output || kind == NodeKind::Expect;
}

/// Which nodes of a project need which, across its modules.
class Needs {
 public:
  using Set = std::vector<bool>;

  explicit Needs(const Project& project) : project_(project), first_{0} {
    for (const Module& module : project.modules) first_.push_back(first_.back() + module.graph.nodes.size());
    needs_.resize(first_.back());
    users_.resize(first_.back());
    for (std::uint32_t m = 0; m < project.modules.size(); ++m) {
      if (project.modules[m].standard) continue;
      for (const NodeIndex item : project.modules[m].graph[Graph::root].members)
        items_.emplace(std::pair(ModuleId{m}, std::string_view(project.modules[m].graph[item].name)), item);
    }
    for (std::uint32_t m = 0; m < project.modules.size(); ++m) {
      if (project.modules[m].standard) continue;
      for (std::uint32_t k = 0; k < project.modules[m].graph.nodes.size(); ++k)
        add(ModuleId{m}, NodeIndex{k});
    }
  }

  [[nodiscard]] std::size_t number(ModuleId module, NodeIndex node) const {
    return first_[static_cast<std::size_t>(module)] + graph::slot(node);
  }
  /// What the modules' outputs need.
  [[nodiscard]] Set needed() const { return spread({first_.begin(), first_.end() - 1}, needs_); }
  [[nodiscard]] Set users_of(std::vector<std::size_t> nodes) const {
    return spread(std::move(nodes), users_);
  }

 private:
  using Edges = std::vector<std::vector<std::size_t>>;

  static Set spread(std::vector<std::size_t> open, const Edges& edges) {
    Set reached(edges.size());
    while (!open.empty()) {
      const std::size_t node = open.back();
      open.pop_back();
      if (reached[node]) continue;
      reached[node] = true;
      open.insert(open.end(), edges[node].begin(), edges[node].end());
    }
    return reached;
  }

  void link(std::size_t user, std::size_t needed) {
    needs_[user].push_back(needed);
    users_[needed].push_back(user);
  }

  void add(ModuleId id, NodeIndex index) {
    const Module& module = project_[id];
    const Node& node = module.graph[index];
    const std::size_t self = number(id, index);
    for (const NodeIndex member : node.members) {
      if (is_part_of_scope(module.graph[member].kind)) link(self, number(id, member));
    }
    graph::for_each_wire(node, [&](const graph::Wire& wire) {
      link(self, number(id, wire.from));
      if (const auto used = module.uses.find(wire.from); used != module.uses.end())
        add_use(self, node, used->second);
    });
    if (node.kind == NodeKind::Next && module.graph[node.inputs.back().from].kind == NodeKind::State)
      link(number(id, node.inputs.back().from), self);
  }

  /// A module that is passed on as a value may give any of its definitions.
  void add_use(std::size_t self, const Node& user, ModuleId used) {
    const bool named = user.kind == NodeKind::Field || user.kind == NodeKind::TypeName;
    for (auto item = items_.lower_bound({used, named ? std::string_view(user.name) : ""});
         item != items_.end() && item->first.first == used && (!named || item->first.second == user.name);
         ++item) {
      link(self, number(used, item->second));
    }
  }

  const Project& project_;
  std::vector<std::size_t> first_;  ///< The number of each module's root, and then the count of nodes.
  std::multimap<std::pair<ModuleId, std::string_view>, NodeIndex> items_;
  Edges needs_;
  Edges users_;
};

void remove_members(Module& module, const auto& is_removed) {
  std::map<graph::StableId, ModuleId> uses;
  for (const auto& [use, used] : module.uses) uses.emplace(module.graph[use].id, used);
  for (Node& node : module.graph.nodes) std::erase_if(node.members, is_removed);
  graph::renumber(module.graph);
  module.uses.clear();
  for (const NodeIndex item : module.graph[Graph::root].members) {
    if (const auto use = uses.find(module.graph[item].id); use != uses.end())
      module.uses.emplace(item, use->second);
  }
}

/// Null if an error is certain to stay.
std::optional<Project> prune(const Project& project, const Diagnostics& diagnostics) {
  const Needs needs(project);
  const Needs::Set needed = needs.needed();
  std::vector<std::size_t> faulty;
  for (const Diagnostic& error : diagnostics) {
    if (is_warning(error.code)) continue;
    if (!error.place.node) return std::nullopt;
    // An error in a function that is needed may still be the fault of a call that is not.
    bool removable = false;
    for_each_place(error, [&](const Place& place) {
      if (!place.node || project[place.module].standard) return;
      const std::size_t node = needs.number(place.module, *place.node);
      if (needed[node]) return;
      faulty.push_back(node);
      removable = true;
    });
    // The compiler would not find an error of loading again.
    const bool stays =
        error.code <= DiagCode::DuplicateName && needed[needs.number(error.place.module, *error.place.node)];
    if (!removable || stays) return std::nullopt;
  }
  const Needs::Set removed = needs.users_of(std::move(faulty));
  Project pruned = project;
  for (std::uint32_t m = 0; m < pruned.modules.size(); ++m) {
    if (pruned.modules[m].standard) continue;
    remove_members(pruned.modules[m],
                   [&](NodeIndex member) { return removed[needs.number(ModuleId{m}, member)]; });
  }
  return pruned;
}

}  // namespace

std::optional<Project> working_part(const Project& project, Diagnostics diagnostics) {
  std::optional<Project> part;
  for (int round = 0; round < most_rounds; ++round) {
    locate(part ? *part : project, diagnostics);
    part = prune(part ? *part : project, diagnostics);
    if (!part) break;
    diagnostics.clear();
    check(*part, diagnostics);
    if (!has_errors(diagnostics)) return part;
  }
  return std::nullopt;
}

}  // namespace toco
