#include "compiler/ir/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "compiler/ir/analysis.h"
#include "compiler/ir/print.h"

namespace toco::ir {
namespace {

using Types = std::vector<Scalar>;

class Checker {
 public:
  Checker(const Module& module, const Function& function) : module_(module), function_(function) {}

  /// What is wrong with a node, or nothing.
  [[nodiscard]] std::string_view fault(NodeId id, const Usage& usage) const {
    const Node& node = function_[id];
    if (node.scope != root_body && usage.kernel_of[node.scope] == no_node) return "no kernel runs its body";
    for (const NodeId operand : node.operands) {
      if (operand >= id) return "an operand comes after it";
      if (!encloses(function_[operand].scope, node.scope)) return "an operand is out of scope";
      if (is_tuple(function_[operand].op) != (node.op == Op::Result)) return "a tuple is used as a value";
    }
    for (const BodyId body : node.bodies()) {
      for (const NodeId result : function_[body].results) {
        const BodyId scope = function_[result].scope;
        if (scope != body && !encloses(scope, node.scope)) return "a body's result is out of scope";
      }
    }
    if (node.op == Op::Tuple) return "a pass left it behind";
    return (is_kernel(node.op) ? kernel_types_agree(node) : types_agree(node)) ? ""
                                                                               : "its types do not agree";
  }

 private:
  [[nodiscard]] bool encloses(BodyId outer, BodyId inner) const {
    while (inner != outer && inner != root_body) inner = function_[inner].parent;
    return inner == outer;
  }

  [[nodiscard]] Types types(const Nodes& nodes, std::size_t from = 0) const {
    Types all;
    for (std::size_t k = from; k < nodes.size(); ++k) all.push_back(function_[nodes[k]].type);
    return all;
  }

  [[nodiscard]] bool types_agree(const Node& node) const {
    const Types given = types(node.operands);
    if (node.op == Op::Select) return given == Types{Scalar::Bool, node.type, node.type};
    if (info(node.op).kind == OpClass::Arithmetic) {
      return std::ranges::all_of(given, [&](Scalar type) { return type == given[0] && type != Scalar::Ref; });
    }
    if (node.op == Op::Item) {
      return given[0] == Scalar::Ref && types(node.operands, 1) == Types(given.size() - 1, Scalar::I32) &&
             module_.columns(node.layout).at(node.imm) == node.type;
    }
    if (node.op == Op::Set) return types(node.operands, 1 + node.imm) == module_.columns(node.layout);
    if (node.op == Op::Literal) return given.size() % (1 + module_.columns(node.layout).size()) == 0;
    return node.op != Op::Write || given[0] == Scalar::Bool;
  }

  [[nodiscard]] bool kernel_types_agree(const Node& node) const {
    const Body& body = function_[node.body];
    if (!std::equal(body.bounds.begin(), body.bounds.end(), node.operands.begin())) return false;
    Types columns;
    for (const LayoutId layout : body.layouts)
      std::ranges::copy(module_.columns(layout), std::back_inserter(columns));
    if (node.op == Op::Generate) return types(body.results) == columns;
    if (node.op == Op::Collect) return types(body.results, 1) == columns;
    if (node.op == Op::Scatter) return types(body.results, body.results.size() - columns.size()) == columns;
    const Types leaves = types(node.operands, 1);
    if (node.op == Op::Reduce)
      return types(body.results) == leaves && types(function_[node.combine].results) == leaves;
    return types(body.params, 1) == leaves && types(body.results, 1) == leaves;
  }

  const Module& module_;
  const Function& function_;
};

}  // namespace

void verify(const Module& module, std::string_view pass) {
  for (const Function& function : module.functions) {
    const Usage usage(function);
    for (const NodeId id : usage.live) {
      const std::string_view fault = Checker(module, function).fault(id, usage);
      if (fault.empty()) continue;
      throw std::logic_error(fmt::format("compiler bug: after {}, `{}` is wrong: {}\n{}", pass,
                                         print_node(module, function, id), fault, print(module, function)));
    }
  }
}

}  // namespace toco::ir
