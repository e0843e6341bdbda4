#include "compiler/ir/analysis.h"
#include "compiler/ir/rewriter.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/terms.h"

namespace toco::passes {
namespace {

using ir::NodeId;
using ir::Op;

using Reductions = std::map<NodeId, std::vector<Term>>;

Reductions find(const ir::Function& function) {
  const ir::Usage usage(function);
  Reductions reductions;
  for (const NodeId id : usage.live) {
    const ir::Node& node = function[id];
    if (node.op != Op::Loop || node.scope != ir::root_body || !ir::is_plain(function, usage, node.body))
      continue;
    if (std::optional<std::vector<Term>> terms = terms_of(function, usage, id))
      reductions[id] = std::move(*terms);
  }
  return reductions;
}

class Reducer : public ir::Rewriter {
 public:
  Reducer(const ir::Function& from, ir::Builder& to, const Reductions& reductions)
      : Rewriter(from, to), reductions_(reductions) {}

 private:
  NodeId visit(NodeId old, Scope& scope) override {
    const auto found = reductions_.find(old);
    if (found == reductions_.end()) return copy(old, scope);
    const ir::Node& node = from_[old];
    const std::vector<Term>& terms = found->second;
    const ir::Nodes starts = rewrite(std::span(node.operands).subspan(1), scope);
    const std::vector<Scalar> types = to_.types(starts);
    const ir::BodyId body = to_.open(scope.context, {rewrite(node.operands[0], scope)});
    to_.function().bodies[body].fused = from_[node.body].fused;
    const ir::BodyId combine = to_.open(scope.context, {}, types);
    Scope& inside = enter(node.body, scope, body, to_.function()[body].params);
    ir::Nodes zeros;
    ir::Nodes items;
    ir::Nodes joined;
    for (std::size_t k = 0; k < terms.size(); ++k) {
      zeros.push_back(to_.constant(types[k], ir::identity_of(terms[k].op, types[k]).value_or(0)));
      NodeId counts = to_.boolean(true);
      for (const auto& [condition, value] : terms[k].conditions) {
        const NodeId test = rewrite(condition, inside);
        counts = to_.both(counts, value ? test : to_.op(Op::Not, {test}));
      }
      items.push_back(to_.select(counts, rewrite(terms[k].term, inside), zeros[k]));
      const NodeId right = to_.add_param(combine, types[k]);
      joined.push_back(to_.op(terms[k].op, {to_.function()[combine].params[k], right}));
    }
    to_.close(body, std::move(items));
    to_.close(combine, std::move(joined));
    ir::Nodes totals = to_.results(to_.kernel(Op::Reduce, body, zeros, combine), types);
    for (std::size_t k = 0; k < terms.size(); ++k) totals[k] = to_.op(terms[k].op, {starts[k], totals[k]});
    return to_.add({.op = Op::Tuple, .operands = std::move(totals)});
  }

  const Reductions& reductions_;
};

}  // namespace

bool find_reductions(ir::Module& module, ir::FunctionId function) {
  const Reductions reductions = find(module.functions[function]);
  if (!reductions.empty()) ir::rewrite_function<Reducer>(module, function, reductions);
  return !reductions.empty();
}

}  // namespace toco::passes
