#include <algorithm>

#include "compiler/ir/analysis.h"
#include "compiler/ir/rewriter.h"
#include "compiler/passes/passes.h"
#include "compiler/schedule/schedule.h"

namespace toco::passes {
namespace {

using ir::NodeId;
using ir::Op;

/// More than this in one kernel would run out of registers and of the processor's prefetch streams.
constexpr std::size_t max_siblings = 8;

using Families = std::map<NodeId, ir::Nodes>;  // By each member.

Families find_families(const ir::Module& module, const ir::Function& function) {
  const ir::Usage usage(function);
  // Kernels with equally many kernels before them cannot depend on each other.
  ir::Facts<NodeId, int> level(function.nodes.size());
  std::map<std::tuple<Op, int, bool, bool, ir::Nodes>, ir::Nodes> candidates;
  for (const NodeId id : usage.live) {
    const ir::Node& node = function[id];
    ir::for_each_input(function, node, [&](NodeId input) { level[id] = std::max(level[id], level[input]); });
    if (ir::is_kernel(node.op) && node.scope == ir::root_body) ++level[id];
    if (node.op != Op::Generate && node.op != Op::Reduce) continue;
    if (node.scope != ir::root_body || !ir::is_plain(function, usage, node.body)) continue;
    const bool orderless = node.op == Op::Reduce && ir::is_orderless(function, node);
    if (node.op == Op::Reduce && !ir::is_plain(function, usage, node.combine)) continue;
    candidates[{node.op, level[id], node.timeless, orderless, function[node.body].bounds}].push_back(id);
  }
  std::erase_if(candidates, [](const auto& entry) { return entry.second.size() < 2; });
  if (candidates.empty()) return {};

  const ir::Facts<NodeId, int> demand = schedule::demand_classes(module, function);
  Families families;
  for (const auto& [key, kernels] : candidates) {
    std::map<int, ir::Nodes> by_demand;
    for (const NodeId id : kernels) {
      if (by_demand[demand[id]].size() < max_siblings) by_demand[demand[id]].push_back(id);
    }
    for (const auto& [when, family] : by_demand) {
      for (const NodeId id : family) {
        if (family.size() > 1) families[id] = family;
      }
    }
  }
  return families;
}

class Merger : public ir::Rewriter {
 public:
  Merger(const ir::Function& from, ir::Builder& to, const Families& families)
      : Rewriter(from, to), families_(families) {}

 private:
  [[nodiscard]] std::size_t result_count(NodeId kernel) const {
    const ir::Body& body = from_[from_[kernel].body];
    return from_[kernel].op == Op::Generate ? body.layouts.size() : body.results.size();
  }

  ir::BodyId merge_combines(const ir::Nodes& family, const std::vector<Scalar>& types) {
    const ir::BodyId combine = to_.open(ir::root_body, {}, types);
    for (const Scalar type : types) to_.add_param(combine, type);
    const ir::Nodes params = to_.function()[combine].params;
    ir::Nodes results;
    for (const NodeId member : family) {
      ir::Nodes arguments;
      for (const std::size_t side : {results.size(), results.size() + types.size()}) {
        std::ranges::copy(std::span(params).subspan(side, result_count(member)),
                          std::back_inserter(arguments));
      }
      const ir::BodyId old = from_[member].combine;
      std::ranges::copy(rewrite(from_[old].results, enter(old, root(), combine, arguments)),
                        std::back_inserter(results));
    }
    to_.close(combine, std::move(results));
    return combine;
  }

  NodeId merge(const ir::Nodes& family) {
    const ir::Node& first = from_[family.front()];
    const ir::BodyId body = to_.open(ir::root_body, rewrite(from_[first.body].bounds, root()));
    ir::Nodes results;
    ir::Nodes zeros;
    std::vector<ir::LayoutId> layouts;
    for (const NodeId member : family) {
      const ir::Node& node = from_[member];
      const ir::Body& old = from_[node.body];
      std::ranges::copy(rewrite(old.results, enter(node.body, root(), body, to_.function()[body].params)),
                        std::back_inserter(results));
      std::ranges::copy(rewrite(std::span(node.operands).subspan(old.bounds.size()), root()),
                        std::back_inserter(zeros));
      std::ranges::copy(old.layouts, std::back_inserter(layouts));
      std::vector<ir::OriginId>& fused = to_.function().bodies[body].fused;
      std::ranges::copy(old.fused, std::back_inserter(fused));
      if (node.origin != to_.origin) fused.push_back(node.origin);
    }
    const std::vector<Scalar> types = to_.types(results);
    to_.close(body, std::move(results), std::move(layouts));
    return to_.kernel(first.op, body, zeros,
                      first.op == Op::Reduce ? merge_combines(family, types) : ir::root_body);
  }

  NodeId visit(NodeId old, Scope& scope) override {
    const ir::Node& node = from_[old];
    const auto found = node.op == Op::Result ? families_.find(node.operands[0]) : families_.end();
    if (found == families_.end()) return copy(old, scope);
    const ir::Nodes& family = found->second;
    if (!merged_.contains(family.front())) {
      to_.origin = from_[found->first].origin;
      const NodeId kernel = merge(family);
      merged_[family.front()] = kernel;
    }
    std::size_t position = node.imm;
    for (auto member = family.begin(); *member != found->first; ++member) position += result_count(*member);
    return to_.result(merged_[family.front()], position, node.type);
  }

  const Families& families_;
  std::map<NodeId, NodeId> merged_;
};

}  // namespace

bool merge_siblings(ir::Module& module, ir::FunctionId function) {
  const Families families = find_families(module, module.functions[function]);
  if (!families.empty()) ir::rewrite_function<Merger>(module, function, families);
  return !families.empty();
}

}  // namespace toco::passes
