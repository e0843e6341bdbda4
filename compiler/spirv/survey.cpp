#include "compiler/spirv/survey.h"

#include <algorithm>
#include <set>

#include "compiler/passes/terms.h"

namespace toco::spirv {
namespace {

using ir::NodeId;
using ir::Op;
using kernels::none;

/// The trips that are expected of a loop which may stop early, or whose limit only an item can tell.
constexpr std::uint32_t usual_trips = 32;
/// For each item, the pairing of a `Reduce` makes one trip, at most one join, and one test for another.
constexpr std::uint32_t pairing_steps = 3;

/// An `i32` is at most the greater of a constant and a node from outside the kernel.
struct Bound {
  std::uint32_t constant = 0;
  NodeId node = ir::no_node;
  bool exact = false;  ///< It is that very value, for every item.
};

/// The kernel's own function, or one that it calls.
struct Activation {
  ir::FunctionId id{};
  const ir::Function& function;
  const Activation* caller = nullptr;
  const ir::Node* call = nullptr;
};

class Surveyor {
 public:
  Surveyor(const ir::Module& module, Usages& usages, const ir::Function& function, const ir::Node& kernel)
      : module_(module), usages_(usages), depth_(function[kernel.body].depth) {}

  void walk(const Activation& at, ir::BodyId body, std::uint32_t loop) {
    for (const NodeId id : usages_[at.id].members[body]) {
      const ir::Node& node = at.function[id];
      ++found_.nodes;
      note(at, id);
      for (const NodeId operand : node.operands) note(at, operand);
      (loop != none ? found_.loops[loop].facts.cost : found_.cost) +=
          ir::is_tuple(node.op) ? 1 : info(node.op).cost;
      if (node.op == Op::Item && std::ranges::count(module_.columns(node.layout), Scalar::Ref) != 0)
        found_.reads_nested = true;
      if (at.caller == nullptr && loop == none && ir::is_in_range(at.function, node) &&
          !is_outside(at, at.function[node.operands[1]]))
        found_.own_items.push_back(id);
      if (node.op == Op::Call) {
        const auto callee = static_cast<ir::FunctionId>(node.imm);
        walk({callee, module_.functions[callee], &at, &node}, ir::root_body, loop);
      } else if (ir::is_kernel(node.op)) {
        const std::uint32_t inner = add_loop(at, node, loop);
        for (const ir::BodyId part : node.bodies()) walk(at, part, inner);
      }
    }
    for (const NodeId result : at.function[body].results) note(at, result);
  }

  Survey finish() { return std::move(found_); }

 private:
  [[nodiscard]] bool is_outside(const Activation& at, const ir::Node& node) const {
    return at.caller == nullptr && at.function[node.scope].depth < depth_;
  }

  void note(const Activation& at, NodeId id) {
    const ir::Node& node = at.function[id];
    found_.has_floats |= is_float(node.type);
    found_.has_int64 |= node.type == Scalar::I64 || node.type == Scalar::U64;
    found_.has_float64 |= node.type == Scalar::F64;
    found_.has_bytes |= node.op == Op::Item && size_of(node.type) == 1;
    if (!is_outside(at, node) || !outside_.insert(id).second) return;
    if (node.is_ref()) {
      found_.arrays.push_back(id);
    } else if (node.op != Op::Const) {
      ++found_.values;
    }
  }

  std::uint32_t add_loop(const Activation& at, const ir::Node& node, std::uint32_t parent) {
    const bool pairs = node.op == Op::Reduce && !ir::is_orderless(at.function, node);
    std::optional<Bound> bound = bound_of(at, node.operands[0], 0);
    // Items that run side by side with different counts each close their subtrees on a trip of their own.
    if (pairs && bound && !bound->exact && (bound->node != ir::no_node || bound->constant > usual_trips))
      bound.reset();
    InnerLoop loop{{.parent = parent},
                   bound ? bound->node : ir::no_node,
                   node.op == Op::Loop && !passes::always_goes_on(at.function, at.function[node.body])};
    if (bound) loop.facts.limit = bound->constant;
    if (!bound || loop.may_stop) loop.facts.usual = usual_trips;
    if (pairs) loop.facts.steps = pairing_steps;
    if (pairs && bound && !bound->exact) loop.facts.limit *= std::bit_width(usual_trips);
    found_.loops.push_back(loop);
    return static_cast<std::uint32_t>(found_.loops.size() - 1);
  }

  [[nodiscard]] std::optional<Bound> bound_of(const Activation& at, NodeId id, int depth) const {
    constexpr int max_depth = 6;
    const ir::Node& node = at.function[id];
    if (node.op == Op::Const)
      return Bound{static_cast<std::uint32_t>(std::max(from_word<std::int32_t>(node.imm), 0)), ir::no_node,
                   true};
    if (is_outside(at, node)) return Bound{0, id, true};
    if (node.op == Op::Param && node.body == ir::root_body)
      return bound_of(*at.caller, at.call->operands[node.imm], depth);
    std::optional<Bound> bound = depth < max_depth ? bound_of_operation(at, node, depth + 1) : std::nullopt;
    if (bound) bound->exact = false;
    return bound;
  }

  [[nodiscard]] std::optional<Bound> bound_of_operation(const Activation& at, const ir::Node& node,
                                                        int depth) const {
    const auto operand = [&](std::size_t k) { return bound_of(at, node.operands[k], depth); };
    const auto is_natural = [&](std::size_t k) {
      const ir::Node& value = at.function[node.operands[k]];
      return value.op == Op::Const && from_word<std::int32_t>(value.imm) >= 0;
    };
    if (node.op == Op::Param && node.imm < at.function[node.body].bounds.size())
      return bound_of(at, at.function[node.body].bounds[node.imm], depth);
    if (node.op == Op::Convert && size_of(at.function[node.operands[0]].type) == 1) return Bound{255};
    if ((node.op == Op::BitAnd || node.op == Op::Remainder) && is_natural(1)) return operand(1);
    if (node.op == Op::BitAnd && is_natural(0)) return operand(0);
    if (node.op != Op::Min && node.op != Op::Max && node.op != Op::Select) return std::nullopt;
    const std::optional<Bound> a = operand(node.operands.size() - 2);
    const std::optional<Bound> b = operand(node.operands.size() - 1);
    if (node.op == Op::Min) return !a || (b && b->node == ir::no_node) ? b : a;
    if (!a || !b || (a->node != ir::no_node && b->node != ir::no_node && a->node != b->node))
      return std::nullopt;
    return Bound{std::max(a->constant, b->constant), a->node != ir::no_node ? a->node : b->node};
  }

  const ir::Module& module_;
  Usages& usages_;
  int depth_;
  std::set<NodeId> outside_;
  Survey found_;
};

}  // namespace

Survey survey(const ir::Module& module, Usages& usages, ir::FunctionId function, NodeId kernel) {
  const Activation own{function, module.functions[function]};
  const ir::Node& node = own.function[kernel];
  Surveyor surveyor(module, usages, own.function, node);
  for (const ir::BodyId body : node.bodies()) surveyor.walk(own, body, none);
  return surveyor.finish();
}

}  // namespace toco::spirv
