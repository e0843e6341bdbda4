#include <algorithm>

#include "compiler/ir/rewriter.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/updates.h"

namespace toco::passes {
namespace {

using ir::NodeId;
using ir::Op;

/// A filter of more than this is worth its vector lanes, even if a loop then goes through what it stored.
constexpr std::int64_t lanes_cost = 12;
/// Each round shortens every chain of filters by at least a third.
constexpr int max_rounds = 12;

/// A `Collect` whose array only one kernel goes through, or of which only the length is read.
struct Link {
  NodeId collect{};
  ir::Nodes items;
};
using Links = std::map<NodeId, Link>;  // By the kernel, or by the `Length`.

bool can_absorb(const ir::Function& function, const ir::Usage& usage, const ir::Node& collect,
                const ir::Node& kernel) {
  const bool in_lanes = ir::is_plain(function, usage, collect.body);
  if (kernel.op == Op::Loop)
    return collect.scope != ir::root_body || !in_lanes ||
           ir::body_cost(function, usage, collect.body) <= lanes_cost;
  if (in_lanes && !ir::is_plain(function, usage, kernel.body)) return false;
  if (kernel.op == Op::Generate) return function[kernel.body].layouts.size() == 1;
  if (kernel.op != Op::Reduce) return kernel.op == Op::Collect;
  // Items that are left out become the operation's identity, which must therefore also be its zero.
  if (!ir::is_orderless(function, kernel)) return false;
  return std::ranges::equal(
      function[kernel.combine].results, std::span(kernel.operands).subspan(1), [&](NodeId join, NodeId zero) {
        return function[zero].op == Op::Const &&
               function[zero].imm == ir::identity_of(function[join].op, function[join].type);
      });
}

Links find_links(const ir::Function& function) {
  const ir::Usage usage(function);
  Links links;
  for (const NodeId id : usage.live) {
    const ir::Node& collect = function[id];
    if (collect.op != Op::Collect || links.contains(id)) continue;
    Link link{id};
    ir::Nodes others;
    for (const NodeId user : usage.users[usage.users[id].front()]) {
      (user != ir::no_node && function[user].op == Op::Item ? link.items : others).push_back(user);
    }
    if (others.size() != 1 || others[0] == ir::no_node || function[others[0]].op != Op::Length) continue;
    if (link.items.empty()) {
      links[others[0]] = link;
      continue;
    }
    const ir::Nodes& counters = usage.users[others[0]];
    if (counters.size() != 1 || counters[0] == ir::no_node || !ir::is_kernel(function[counters[0]].op))
      continue;
    const ir::Node& kernel = function[counters[0]];
    const ir::Body& body = function[kernel.body];
    if (body.bounds != others || kernel.scope != collect.scope ||
        (collect.timeless && !kernel.timeless && kernel.scope == ir::root_body))
      continue;
    const bool only_these =
        std::ranges::all_of(
            link.items,
            [&](NodeId item) { return ir::at_own_index(function, function[item], kernel.body); }) &&
        usage.users[body.params[0]] == link.items;
    if (only_these && can_absorb(function, usage, collect, kernel) &&
        !is_updated_by(function, usage, arrays_read(function, usage, collect.body), counters[0])) {
      links[counters[0]] = link;
    }
  }
  return links;
}

class Fuser : public ir::Rewriter {
 public:
  Fuser(const ir::Function& from, ir::Builder& to, const Links& links) : Rewriter(from, to), links_(links) {}

 private:
  NodeId count(ir::BodyId body, NodeId keep, Scope& scope) {
    to_.close(body, {to_.convert(keep, Scalar::I32)});
    const ir::BodyId combine = to_.open(scope.context, {}, std::vector{Scalar::I32, Scalar::I32});
    to_.close(combine, {to_.op(Op::Add, to_.function()[combine].params)});
    return to_.result(to_.kernel(Op::Reduce, body, {to_.i32(0)}, combine), 0, Scalar::I32);
  }

  NodeId visit(NodeId old, Scope& scope) override {
    const auto found = links_.find(old);
    if (found == links_.end()) return copy(old, scope);
    const ir::Node& node = from_[old];
    const ir::Node& collect = from_[found->second.collect];
    const ir::Body& filter = from_[collect.body];
    const ir::Nodes starts = rewrite(std::span(node.operands).subspan(1), scope);
    const ir::BodyId body = to_.open(scope.context, rewrite(filter.bounds, scope),
                                     node.op == Op::Loop ? to_.types(starts) : std::vector<Scalar>{});
    const ir::Nodes params = to_.function()[body].params;
    Scope& source = enter(collect.body, scope, body, std::span(params).first(1));
    const NodeId keep = rewrite(filter.results[0], source);
    std::vector<ir::OriginId>& fused = to_.function().bodies[body].fused;
    fused = filter.fused;
    fused.push_back(collect.origin);
    if (node.op == Op::Length) return count(body, keep, scope);

    std::ranges::copy(from_[node.body].fused, std::back_inserter(fused));
    Scope& inside = enter(node.body, scope, body, params);
    for (const NodeId item : found->second.items)
      inside.copies[item] = rewrite(filter.results[1 + from_[item].imm], source);
    ir::Nodes results = rewrite(from_[node.body].results, inside);
    if (node.op == Op::Reduce) {
      for (std::size_t k = 0; k < results.size(); ++k) results[k] = to_.select(keep, results[k], starts[k]);
      to_.close(body, results);
      return to_.kernel(Op::Reduce, body, starts, copy_body(node.combine, scope));
    }
    if (node.op == Op::Loop) {
      results[0] = to_.op(Op::Or, {to_.op(Op::Not, {keep}), results[0]});
      for (std::size_t k = 1; k < results.size(); ++k) results[k] = to_.select(keep, results[k], params[k]);
      to_.close(body, results);
      return to_.kernel(Op::Loop, body, starts);
    }
    if (node.op == Op::Generate) results.insert(results.begin(), to_.boolean(true));
    results[0] = to_.both(keep, results[0]);
    to_.close(body, results, from_[node.body].layouts);
    return to_.kernel(Op::Collect, body);
  }

  const Links& links_;
};

}  // namespace

bool fuse_collects(ir::Module& module, ir::FunctionId function) {
  int round = 0;
  for (; round < max_rounds; ++round) {
    const Links links = find_links(module.functions[function]);
    if (links.empty()) break;
    ir::rewrite_function<Fuser>(module, function, links);
  }
  return round > 0;
}

}  // namespace toco::passes
