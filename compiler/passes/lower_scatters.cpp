#include <algorithm>

#include "compiler/ir/rewriter.h"
#include "compiler/passes/passes.h"

namespace toco::passes {
namespace {

using ir::NodeId;
using ir::Op;

class Lowering : public ir::Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  NodeId visit(NodeId old, Scope& scope) override {
    const ir::Node& node = from_[old];
    if (node.op != Op::Scatter) return copy(old, scope);
    const ir::Body& body = from_[node.body];
    const std::size_t columns = body.params.size() - 1;
    const ir::Nodes operands = rewrite(node.operands, scope);
    const ir::BodyId loop = to_.open(scope.context, {operands[0]}, std::vector{Scalar::Ref});
    const ir::Nodes params = to_.function()[loop].params;

    // The position does not depend on the old item, which can therefore be bound after it.
    Scope& inside = enter(node.body, scope, loop, std::span(params).first(1));
    ir::Nodes update = rewrite(std::span(body.results).first(body.results.size() - columns), inside);
    const std::size_t rank = update.size();
    const ir::Nodes old_item = to_.item(params[1], body.layouts[0], update);
    for (std::size_t k = 0; k < columns; ++k) inside.copies[body.params[k + 1]] = old_item[k];
    update.insert(update.begin(), params[1]);
    std::ranges::copy(rewrite(std::span(body.results).last(columns), inside), std::back_inserter(update));
    to_.close(loop, {to_.boolean(true), to_.add({.op = Op::Set,
                                                 .type = Scalar::Ref,
                                                 .layout = body.layouts[0],
                                                 .imm = rank,
                                                 .operands = update})});
    return to_.kernel(Op::Loop, loop, {operands[1]});
  }
};

}  // namespace

bool lower_scatters(ir::Module& module, ir::FunctionId function) {
  if (std::ranges::count(module.functions[function].nodes, Op::Scatter, &ir::Node::op) == 0) return false;
  ir::rewrite_function<Lowering>(module, function);
  return true;
}

}  // namespace toco::passes
