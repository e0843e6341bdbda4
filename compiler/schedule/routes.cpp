// How values get from the steps that make them to the steps that use them, and when arrays change hands.
#include <algorithm>
#include <set>
#include <utility>

#include "compiler/schedule/planner.h"

namespace toco::schedule {
namespace {

using ir::NodeId;
using ir::Op;

/// A step's place in the tree of regions.
struct Site {
  RegionId region{};
  std::size_t index = 0;
};

struct Use {
  Site site;
  Need need;
  int claim = 0;
};

class Router {
 public:
  Router(Planner& planner, ir::BodyId body, const std::vector<Task>& tasks)
      : planner_(planner),
        function_(planner.function),
        schedule_(planner.schedule),
        body_(body),
        root_(schedule_.bodies.at(body)) {
    for (const Task& task : tasks) tasks_[task.node] = &task;
  }

  void run() {
    // The arrays that the body starts with are defined before its first step.
    for (const NodeId id : function_[body_].params) {
      if (is_owner(function_, id)) uses_[id];
    }
    for (const NodeId id : planner_.usage.members[body_]) {
      if (function_[id].op == Op::Take) uses_[id];
    }
    depths_[root_] = 0;
    walk(root_);
    for (auto& [array, uses] : uses_) {
      choose_moves(array, uses);
      plan_drop(array, uses);
    }
    find_copies();
    insert_drops();
    if (body_ == ir::root_body) schedule_.early_reads.assign(early_reads_.begin(), early_reads_.end());
  }

 private:
  Step& step_at(Site site) { return schedule_.regions[site.region].steps[site.index]; }

  void walk(RegionId region) {
    for (Site site{region}; site.index < schedule_.regions[region].steps.size(); ++site.index) {
      Step& step = step_at(site);
      if (step.kind == Step::Kind::Compute) {
        compute(step, site);
      } else if (step.kind == Step::Kind::Yield) {
        step.moves.resize(function_[body_].results.size());
        for (const Need& need : planner_.demand.yields(body_)) use({site, need, 1});
      } else {
        if (step.node != ir::no_node) use({site, {step.node}});
        for (const Decision& decision : step.formula) use({site, {decision.variable}});
        for (const Arm& arm : step.arms) {
          parents_[arm.region] = site;
          depths_[arm.region] = depths_[region] + 1;
          walk(arm.region);
        }
      }
    }
  }

  void compute(Step& step, Site site) {
    const ir::Node& node = function_[step.node];
    step.moves.resize(node.operands.size());
    if (node.op == Op::Generate) step.spares.assign(function_[node.body].layouts.size(), ir::no_node);
    const Task& task = *tasks_.at(step.node);
    std::vector<Use> uses;
    for (const Need& need : std::span(task.inputs).first(task.inputs.size() - task.tests)) {
      uses.push_back({site, need, is_owner(function_, need.node) ? claim(planner_, step.node, need) : 0});
    }
    // A step takes its arrays first, and reads the others until it ends.
    std::ranges::stable_sort(uses, {}, [](const Use& entry) { return entry.claim == 0; });
    for (const Use& entry : uses) use(entry);

    if (node.op == Op::Write) written_.insert(node.imm);
    const auto results = schedule_.results.find(step.node);
    for (const NodeId id : results != schedule_.results.end() ? results->second : ir::Nodes{step.node}) {
      definitions_[id] = site;
      if (is_owner(function_, id)) uses_[id];
    }
  }

  /// Moves two sites out to the innermost region that holds both, calling `leave` as the first passes a
  /// branch.
  template <class Leave>
  void meet(Site& a, Site& b, Leave leave) {
    while (a.region != b.region) {
      if (depths_[a.region] < depths_[b.region]) {
        b = parents_[b.region];
      } else {
        leave(a = parents_[a.region]);
      }
    }
  }

  void use(const Use& entry) {
    const NodeId id = entry.need.node;
    const ir::Node& node = function_[id];
    if (node.scope != body_) return;
    if (node.op == Op::Read && written_.contains(node.imm)) early_reads_.insert(id);
    if (is_owner(function_, id)) {
      if (uses_.contains(id)) uses_[id].push_back(entry);
    } else if (const auto found = definitions_.find(id); found != definitions_.end()) {
      Site from = found->second;
      Site to = entry.site;
      meet(from, to, [&](Site branch) {
        if (exported_.emplace(branch.region, branch.index, id).second) step_at(branch).exports.push_back(id);
      });
    }
  }

  void choose_moves(NodeId array, const std::vector<Use>& uses) {
    Bdds& bdds = planner_.conditions.bdds;
    Bdd later = Bdd::False;
    for (std::size_t k = uses.size(); k-- > 0;) {
      const Use& entry = uses[k];
      Step& step = step_at(entry.site);
      const bool is_spare = entry.need.position == Need::captured;
      // A kernel overwrites its spare whether or not it reads it.
      const Bdd taken = is_spare ? planner_.demand.of(step.node) : entry.need.when;
      if (entry.claim > 0 && !bdds.excludes(taken, later)) {
        const auto overlaps = [&](const Use& other) { return !bdds.excludes(taken, other.need.when); };
        const auto reader = std::ranges::find_if(std::span(uses).subspan(k + 1), overlaps);
        kept_[{step.node, array}] =
            reader.base() == uses.data() + uses.size() ? ir::no_node : step_at(reader->site).node;
      } else if (entry.claim > 0 && is_spare) {
        offer_spare(step, array);
      } else if (entry.claim > 0) {
        step.moves[entry.need.position] = true;
      }
      later = planner_.conditions.bounded(bdds.either(later, entry.need.when));
    }
  }

  void offer_spare(Step& step, NodeId array) {
    const ir::BodyId body = function_[step.node].body;
    for (const NodeId user : planner_.usage.users[array]) {
      if (user == ir::no_node || !ir::at_own_index(function_, function_[user], body)) continue;
      for (std::size_t k = 0; k < step.spares.size(); ++k) {
        if (step.spares[k] != ir::no_node || function_[body].layouts[k] != function_[user].layout) continue;
        step.spares[k] = array;
        return;
      }
    }
  }

  void plan_drop(NodeId array, const std::vector<Use>& uses) {
    const auto defined = definitions_.find(array);
    if (defined == definitions_.end() && uses.empty()) return drops_[root_][0].push_back(array);
    Site first = defined != definitions_.end() ? defined->second : Site{root_};
    Site last = uses.empty() ? first : uses.back().site;
    const bool always_moved =
        !uses.empty() && first.region == last.region && uses.back().need.position != Need::captured &&
        step_at(last).moves[uses.back().need.position] &&
        (step_at(last).kind == Step::Kind::Yield || function_[step_at(last).node].op != Op::Select);
    if (always_moved) return;
    meet(first, last, [](Site) {});
    drops_[last.region][last.index + 1].push_back(array);
  }

  /// Why the array that `user` receives may have another owner: a later reader of it, or of what it came
  /// from.
  std::optional<NodeId> sharer(NodeId user, NodeId array, int depth = 0) {
    const ir::Node& node = function_[array];
    if (node.op == Op::Const || depth > 8) return std::nullopt;
    if (node.scope != body_ || !is_owner(function_, array) || node.op == Op::Item) return ir::no_node;
    if (const auto found = kept_.find({user, array}); found != kept_.end())
      return found->second == ir::no_node ? user : found->second;
    for (const Use& entry : uses_[array]) {
      const NodeId holder = step_at(entry.site).node;
      if (holder == user) break;
      if (entry.claim > 0 && kept_.contains({holder, array}) && function_[holder].op == Op::Write)
        return holder;
    }
    if (node.op != Op::Select) return std::nullopt;
    const std::optional<NodeId> first = sharer(array, node.operands[1], depth + 1);
    return first ? first : sharer(array, node.operands[2], depth + 1);
  }

  void find_copies() {
    for (const NodeId id : planner_.demand.order(body_)) {
      if (!tasks_.contains(id)) continue;
      const ir::Node& node = function_[id];
      for (std::size_t k = 0; k < node.operands.size(); ++k) {
        const bool updates = node.op == Op::Set || node.op == Op::Concat
                                 ? k == 0
                                 : k > 0 && (node.op == Op::Scatter || node.op == Op::Loop);
        if (!updates || !function_[node.operands[k]].is_ref() || function_[node.operands[k]].op == Op::Data)
          continue;
        if (const std::optional<NodeId> reader = sharer(id, node.operands[k]))
          schedule_.copies.push_back({id, node.operands[k], *reader});
      }
    }
  }

  void insert_drops() {
    for (const auto& [region, by_index] : drops_) {
      std::vector<Step> old = std::exchange(schedule_.regions[region].steps, {});
      std::vector<Step>& steps = schedule_.regions[region].steps;
      for (std::size_t index = 0; index <= old.size(); ++index) {
        if (const auto found = by_index.find(index); found != by_index.end()) {
          for (const NodeId array : found->second) steps.push_back({.kind = Step::Kind::Drop, .node = array});
        }
        if (index < old.size()) steps.push_back(std::move(old[index]));
      }
    }
  }

  Planner& planner_;
  const ir::Function& function_;
  Schedule& schedule_;
  ir::BodyId body_;
  RegionId root_;
  std::unordered_map<NodeId, const Task*> tasks_;
  std::unordered_map<RegionId, Site> parents_;
  std::unordered_map<RegionId, int> depths_;
  std::unordered_map<NodeId, Site> definitions_;
  std::map<NodeId, std::vector<Use>> uses_;  // Of each owner, in order.
  std::map<std::pair<NodeId, NodeId>, NodeId>
      kept_;  // A user and an array that it may not take: the later reader.
  std::set<std::tuple<RegionId, std::size_t, NodeId>> exported_;
  std::map<RegionId, std::map<std::size_t, ir::Nodes>>
      drops_;  // By the index of the step that they go before.
  std::set<std::uint64_t> written_;
  std::set<NodeId> early_reads_;
};

}  // namespace

void route_values(Planner& planner, ir::BodyId body, const std::vector<Task>& tasks) {
  Router(planner, body, tasks).run();
}

}  // namespace toco::schedule
