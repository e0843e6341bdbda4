#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/analysis.h"
#include "compiler/ir/rewriter.h"
#include "compiler/passes/passes.h"

namespace toco::passes {
namespace {

using ir::NodeId;
using ir::Op;

/// Less work than this is quicker to do again than to look up.
constexpr int worth_keeping = 24;

/// What the copies of `step` and of its constant parts share.
struct Cache {
  explicit Cache(const ir::Function& function) : usage(function), cost(function.nodes.size()) {
    for (const NodeId id : usage.live) {
      const ir::Node& node = function[id];
      if (!node.timeless || node.scope != ir::root_body || node.op == Op::Write || node.op == Op::Result ||
          node.op == Op::Data)
        continue;
      cost[id] = ir::is_speculable(node) || ir::is_ambient(node.op) ? info(node.op).cost : worth_keeping;
      for (const NodeId operand : node.operands) {
        if (ir::is_speculable(function[operand]))
          cost[id] = std::min(cost[id] + cost[operand], worth_keeping);
      }
      any = any || cost[id] >= worth_keeping;
    }
  }

  ir::Usage usage;
  ir::Facts<NodeId, int> cost;  ///< Of constant nodes, with the arithmetic that leads to them.
  bool any = false;
  std::map<NodeId, ir::FunctionId> functions;
};

class Extractor : public ir::Rewriter {
 public:
  /// `subject` is the node that this function computes, or none for `step` itself.
  Extractor(const ir::Function& from, ir::Builder& to, Cache& cache, NodeId subject)
      : Rewriter(from, to), cache_(cache), subject_(subject) {}

 private:
  /// The values that the function for a node gives.
  [[nodiscard]] ir::Nodes values_of(NodeId id) const {
    return ir::is_tuple(from_[id].op) ? cache_.usage.users[id] : ir::Nodes{id};
  }

  [[nodiscard]] bool is_kept(NodeId id) const {
    if (id == subject_ || cache_.cost[id] < worth_keeping) return false;
    if (subject_ == ir::no_node) return true;
    // A step on the way to a constant is kept only if something else may need it too.
    std::size_t readers = 0;
    for (const NodeId value : values_of(id)) readers += cache_.usage.users[value].size();
    return !ir::is_speculable(from_[id]) && readers > 1;
  }

  ir::FunctionId function_for(NodeId id) {
    if (const auto found = cache_.functions.find(id); found != cache_.functions.end()) return found->second;
    ir::Module& module = to_.module();
    const ir::FunctionId made = module.functions.add({});
    ir::Function& function = module.functions[made];
    function.name = fmt::format("constant{}", ir::index_of(made));
    ir::Builder builder(module, function);
    Extractor extractor(from_, builder, cache_, id);
    builder.close(ir::root_body, extractor.rewrite(values_of(id), extractor.root()));
    function.cache_offset = module.add_cache(builder.types(function.results()));
    return cache_.functions[id] = made;
  }

  NodeId visit(NodeId old, Scope& scope) override {
    const NodeId source = from_[old].op == Op::Result ? from_[old].operands[0] : old;
    if (!is_kept(source)) return copy(old, scope);
    const ir::Nodes values = values_of(source);
    const NodeId once = to_.add({.op = Op::Once, .imm = ir::index_of(function_for(source))});
    return to_.result(once, static_cast<std::size_t>(std::ranges::find(values, old) - values.begin()),
                      from_[old].type);
  }

  Cache& cache_;
  NodeId subject_;
};

}  // namespace

bool cache_constants(ir::Module& module, ir::FunctionId function) {
  if (function != ir::Module::step) return false;
  Cache cache(module.functions[function]);
  if (cache.any) ir::rewrite_function<Extractor>(module, function, cache, ir::no_node);
  return cache.any;
}

}  // namespace toco::passes
