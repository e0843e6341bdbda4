#include <algorithm>
#include <set>

#include "compiler/schedule/planner.h"

namespace toco::schedule {
namespace {

using ir::NodeId;
using ir::Op;

/// Past this many pairs of users of one array, their order is left as it is.
constexpr std::size_t max_pairs = 100'000;

/// Whether a `Generate` reads a captured array only at the item that it is about to write, and makes one like
/// it.
bool can_overwrite(const Planner& planner, NodeId kernel, NodeId array) {
  const ir::Function& function = planner.function;
  const ir::BodyId body = function[kernel].body;
  const auto is_inside = [&](ir::BodyId scope) {
    while (scope != body && scope != ir::root_body) scope = function[scope].parent;
    return scope == body;
  };
  return std::ranges::all_of(planner.usage.users[array], [&](NodeId id) {
    if (id == kernel) return false;
    if (id == ir::no_node || !is_inside(function[id].scope)) return true;
    const ir::Node& user = function[id];
    return ir::at_own_index(function, user, body) &&
           std::ranges::count(function[body].layouts, user.layout) != 0 &&
           std::ranges::count(planner.module.columns(user.layout), Scalar::Ref) == 0;
  });
}

struct Use {
  std::size_t task;
  Bdd when;
  int claim;
};

/// For each task, those that had better come before it.
std::vector<std::vector<std::size_t>> find_preferences(Planner& planner, const std::vector<Task>& tasks) {
  std::map<NodeId, std::vector<Use>> array_uses;
  std::map<std::uint64_t, std::vector<Use>> word_uses;
  for (std::size_t k = 0; k < tasks.size(); ++k) {
    const ir::Node& node = planner.function[tasks[k].node];
    if (node.op == Op::Write) word_uses[node.imm].push_back({k, planner.demand.of(tasks[k].node), 1});
    for (const Need& input : tasks[k].inputs) {
      const ir::Node& value = planner.function[input.node];
      if (value.op == Op::Read) word_uses[value.imm].push_back({k, input.when, 0});
      if (is_owner(planner.function, input.node))
        array_uses[input.node].push_back({k, input.when, claim(planner, tasks[k].node, input)});
    }
  }
  std::vector<std::vector<std::size_t>> before(tasks.size());
  const auto prefer = [&](const std::vector<Use>& uses) {
    std::size_t pairs = 0;
    for (const Use& update : uses) {
      if (update.claim == 0 || (pairs += uses.size()) > max_pairs) continue;
      for (const Use& reader : uses) {
        if (reader.claim < update.claim && reader.task != update.task &&
            !planner.conditions.bdds.excludes(reader.when, update.when)) {
          before[update.task].push_back(reader.task);
        }
      }
    }
  };
  for (const auto& [array, uses] : array_uses) prefer(uses);
  for (const auto& [word, uses] : word_uses) prefer(uses);
  return before;
}

}  // namespace

int claim(const Planner& planner, NodeId user, const Need& input) {
  const Op op = planner.function[user].op;
  if (input.position == Need::captured)
    return op == Op::Generate && can_overwrite(planner, user, input.node) ? 1 : 0;
  if (op == Op::Set || op == Op::Concat) return input.position == 0 ? 2 : 0;
  if (op == Op::Select || op == Op::Loop || op == Op::Scan || op == Op::Scatter) return 2;
  return op == Op::Write ? 1 : 0;
}

void order_tasks(Planner& planner, std::vector<Task>& tasks) {
  struct Waiting {
    std::size_t inputs = 0;
    std::size_t readers = 0;
    std::vector<std::size_t> users;
    std::vector<std::size_t> updates;
    bool done = false;
  };
  std::unordered_map<NodeId, std::size_t> index;
  for (std::size_t k = 0; k < tasks.size(); ++k) index[tasks[k].node] = k;
  const std::vector<std::vector<std::size_t>> before = find_preferences(planner, tasks);
  std::vector<Waiting> waiting(tasks.size());
  for (std::size_t k = 0; k < tasks.size(); ++k) {
    for (const Need& input : tasks[k].inputs) {
      const auto found = index.find(planner.definer(input.node));
      if (found == index.end()) continue;
      tasks[k].after.push_back(found->first);
      waiting[found->second].users.push_back(k);
    }
    waiting[k].inputs = tasks[k].after.size();
    waiting[k].readers = before[k].size();
    for (const std::size_t reader : before[k]) waiting[reader].updates.push_back(k);
  }

  // An update whose readers have not all run goes only when nothing else can.
  std::set<std::pair<bool, std::size_t>> ready;
  const auto refresh = [&](std::size_t k) {
    if (waiting[k].inputs != 0 || waiting[k].done) return;
    ready.erase({true, k});
    ready.emplace(waiting[k].readers != 0, k);
  };
  for (std::size_t k = 0; k < tasks.size(); ++k) refresh(k);
  std::vector<Task> sorted;
  while (!ready.empty()) {
    const std::size_t k = ready.extract(ready.begin()).value().second;
    for (const std::size_t reader : before[k]) {
      if (waiting[reader].done) tasks[k].after.push_back(tasks[reader].node);
    }
    waiting[k].done = true;
    sorted.push_back(std::move(tasks[k]));
    for (const std::size_t user : waiting[k].users) {
      --waiting[user].inputs;
      refresh(user);
    }
    for (const std::size_t update : waiting[k].updates) {
      --waiting[update].readers;
      refresh(update);
    }
  }
  tasks = std::move(sorted);
}

}  // namespace toco::schedule
