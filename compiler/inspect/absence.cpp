// Why a wire is absent.
#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "compiler/inspect/run.h"
#include "compiler/ir/source.h"
#include "compiler/schedule/bdd.h"

namespace toco {
namespace {

using schedule::Bdd;
using specialize::Gates;

constexpr int node_budget = 200'000;

/// All the parts of a formula, each after its own parts.
std::vector<const Gates*> parts_of(const Gates* formula) {
  std::vector<const Gates*> order;
  std::unordered_set<const Gates*> seen;
  std::vector<std::pair<const Gates*, bool>> pending{{formula, false}};
  while (!pending.empty()) {
    const auto [part, expanded] = pending.back();
    pending.pop_back();
    if (expanded) order.push_back(part);
    if (expanded || !seen.insert(part).second) continue;
    pending.emplace_back(part, true);
    if (part->kind == Gates::Kind::Gate) continue;
    pending.emplace_back(part->second, false);
    pending.emplace_back(part->first, false);
  }
  return order;
}

/// Of the closed conditions, those on which the formula still depends once the open ones are put in; and for
/// each, whether it would open the whole.
std::map<ir::NodeId, bool> closed_that_matter(const std::vector<const Gates*>& parts,
                                              const ir::Nodes& closed) {
  std::map<ir::NodeId, bool> matter;
  try {
    schedule::Bdds bdds(static_cast<int>(closed.size()), node_budget);
    std::unordered_map<ir::NodeId, Bdd> variables;
    for (const ir::NodeId condition : closed)
      variables.emplace(condition, bdds.variable(static_cast<int>(variables.size())));
    std::unordered_map<const Gates*, Bdd> of;
    for (const Gates* part : parts) {
      const auto variable = variables.find(part->open);
      of[part] = part->kind == Gates::Kind::Both     ? bdds.both(of[part->first], of[part->second])
                 : part->kind == Gates::Kind::Either ? bdds.either(of[part->first], of[part->second])
                 : variable != variables.end()       ? variable->second
                                                     : Bdd::True;
    }
    const Bdd whole = of[parts.back()];
    for (const int variable : bdds.support(whole))
      matter[closed[static_cast<std::size_t>(variable)]] = bdds.implies(bdds.variable(variable), whole);
  } catch (const schedule::OverBudget&) {
    for (const ir::NodeId condition : closed) matter[condition] = false;
  }
  return matter;
}

}  // namespace

std::vector<ClosedGate> Moment::Run::why_absent(NodeRef node, const Focus& focus, std::string_view out) {
  begin();
  const std::optional<std::size_t> call = parts_.call_around(node, focus);
  if (!call || !enter(*call, focus)) return {};
  auto wire = parts_.trace.wires.find({node, *call});
  if (wire == parts_.trace.wires.end()) return {};
  for (const auto& [name, key] : wire->second.outs) {
    if (name == out) wire = parts_.trace.wires.find(key);
  }
  if (wire == parts_.trace.wires.end() || wire->second.gates == nullptr ||
      evaluation_.value(wire->second.present) != 0)
    return {};

  // A gate inside a `map` that gives this wire is the same for all items, and so is outside its body.
  std::set<ir::BodyId> around{ir::root_body};
  for (ir::BodyId body = parts_.trace.calls[*call].body; around.insert(body).second;)
    body = parts_.trace.function[body].parent;
  const std::vector<const Gates*> parts = parts_of(wire->second.gates);
  ir::Nodes closed;
  std::set<ir::NodeId> seen;
  for (const Gates* part : parts) {
    if (part->kind != Gates::Kind::Gate || !seen.insert(part->open).second) continue;
    if (around.contains(parts_.trace.function[part->open].scope) && evaluation_.value(part->open) == 0)
      closed.push_back(part->open);
  }
  if (closed.empty()) return {};

  const std::map<ir::NodeId, bool> matter = closed_that_matter(parts, closed);
  std::vector<ClosedGate> gates;
  std::set<ir::OriginId> named;
  for (const Gates* part : parts) {
    const auto found = matter.find(part->open);
    if (found == matter.end() ||
        !named.insert(ir::user_origin(*parts_.project, parts_.module, part->origin)).second)
      continue;
    gates.push_back({parts_.site_of(part->origin), found->second});
    gates.back().site.focus.items = focus.items;
  }
  return gates;
}

}  // namespace toco
