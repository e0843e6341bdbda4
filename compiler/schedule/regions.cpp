#include <algorithm>
#include <set>
#include <utility>

#include "compiler/ir/deep_stack.h"
#include "compiler/schedule/planner.h"

namespace toco::schedule {
namespace {

using ir::NodeId;

enum class VertexId : std::uint32_t {};

/// How far the search for a cycle goes before a task gets a new branch instead of joining an old one.
constexpr std::size_t max_search = 2000;

/// A step of a region, whose steps form a graph until they are sorted.
struct Vertex {
  Step step;
  RegionId region{};
  std::set<VertexId> before;
  std::vector<VertexId> after;
  std::size_t visit = 0;
  bool emitted = false;
};

class RegionBuilder {
 public:
  RegionBuilder(Planner& planner, const Nests& nests)
      : planner_(planner), nests_(nests), root_(add_region()) {}

  void add(const Task& task) {
    // Each chain leads from a step of the root region down to a task that must come first.
    std::vector<const std::vector<VertexId>*> chains;
    for (const NodeId id : task.after) chains.push_back(&chains_.at(id));
    std::vector<VertexId> chain;
    RegionId region = root_;
    for (const NestId id : nests_.path(task.nest)) {
      const Nest& nest = nests_[id];
      const std::size_t depth = chain.size();
      const auto [latest, added] = branches_.try_emplace({region, nest.variable, nest.formula});
      if (added || !can_join(latest->second, nest.value, chains, depth))
        latest->second = add_branch(region, nest);
      chain.push_back(latest->second);
      follow(chain.back(), chains, depth);
      region = arm(chain.back(), nest.value);
    }
    chain.push_back(add_vertex(region, {.node = task.node}));
    follow(chain.back(), chains, chain.size() - 1);
    chains_[task.node] = std::move(chain);
  }

  RegionId finish() {
    for (std::uint32_t id = 0; id < vertices_.size(); ++id) emit(VertexId{id});
    return root_;
  }

 private:
  using Chains = std::vector<const std::vector<VertexId>*>;

  RegionId add_region() { return planner_.schedule.regions.add({}); }
  VertexId add_vertex(RegionId region, Step step) { return vertices_.add({std::move(step), region}); }

  VertexId add_branch(RegionId region, const Nest& nest) {
    Step step{.kind = Step::Kind::Branch, .node = nest.variable};
    if (nest.variable == ir::no_node) step.formula = planner_.conditions.to_decisions(nest.formula);
    return add_vertex(region, std::move(step));
  }

  RegionId arm(VertexId branch, Word value) {
    std::vector<Arm>& arms = vertices_[branch].step.arms;
    const auto place = std::ranges::lower_bound(arms, value, {}, &Arm::value);
    return place != arms.end() && place->value == value ? place->region
                                                        : arms.insert(place, {value, add_region()})->region;
  }

  /// Whether a task can go into an arm of `branch`: nothing that it waits for may itself wait for the branch.
  bool can_join(VertexId branch, Word value, const Chains& chains, std::size_t depth) {
    std::set<VertexId> awaited;
    for (const std::vector<VertexId>* chain : chains) {
      const VertexId step = (*chain)[depth];
      if (step != branch) {
        if (!vertices_[branch].before.contains(step)) awaited.insert(step);
        continue;
      }
      const std::vector<Arm>& arms = vertices_[branch].step.arms;
      if (std::ranges::find(arms, vertices_[(*chain)[depth + 1]].region, &Arm::region)->value != value)
        return false;
    }
    if (awaited.empty()) return true;
    ++visit_;
    std::vector<VertexId> reached{branch};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const VertexId later : vertices_[reached[next]].after) {
        if (awaited.contains(later) || reached.size() > max_search) return false;
        if (std::exchange(vertices_[later].visit, visit_) != visit_) reached.push_back(later);
      }
    }
    return true;
  }

  /// Puts `vertex` after the steps of its region that the chains pass, and keeps the chains that lead into
  /// it.
  void follow(VertexId vertex, Chains& chains, std::size_t depth) {
    std::erase_if(chains, [&](const std::vector<VertexId>* chain) {
      const VertexId step = (*chain)[depth];
      if (step != vertex && vertices_[vertex].before.insert(step).second)
        vertices_[step].after.push_back(vertex);
      return step != vertex;
    });
  }

  void emit(VertexId id) {
    Vertex& vertex = vertices_[id];
    if (std::exchange(vertex.emitted, true)) return;
    ir::check_stack();
    for (const VertexId earlier : vertex.before) emit(earlier);
    planner_.schedule.regions[vertex.region].steps.push_back(std::move(vertex.step));
  }

  Planner& planner_;
  const Nests& nests_;
  RegionId root_;
  ir::Table<VertexId, Vertex> vertices_;
  std::map<std::tuple<RegionId, NodeId, Bdd>, VertexId> branches_;  // The latest branch for each test.
  std::unordered_map<NodeId, std::vector<VertexId>> chains_;
  std::size_t visit_ = 0;
};

}  // namespace

RegionId build_regions(Planner& planner, const Nests& nests, const std::vector<Task>& tasks) {
  RegionBuilder builder(planner, nests);
  for (const Task& task : tasks) builder.add(task);
  return builder.finish();
}

}  // namespace toco::schedule
