// Questions about a function that several stages ask.
#pragma once

#include <optional>

#include "compiler/ir/ir.h"

namespace toco::ir {

/// Calls `visit` with a node's operands, and then with the results of its bodies.
template <class Visit>
void for_each_input(const Function& function, const Node& node, Visit visit) {
  for (const NodeId operand : node.operands) visit(operand);
  if (!is_kernel(node.op)) return;
  for (const BodyId body : node.bodies()) {
    for (const NodeId result : function[body].results) visit(result);
  }
}

/// `roots` and all that they depend on, operands first.
Nodes reachable(const Function& function, const Nodes& roots);

/// The live part of a function, with the wires followed the other way.
struct Usage {
  explicit Usage(const Function& function);

  Nodes live;                       ///< Operands first.
  Facts<NodeId, Nodes> users;       ///< A kernel uses the results of its bodies; `no_node`, the function's.
  Facts<BodyId, Nodes> members;     ///< The live nodes whose scope it is, operands first.
  Facts<BodyId, NodeId> kernel_of;  ///< The kernel that runs it.
};

/// One run of a body, roughly in cycles. Loops of unknown length count as a few dozen steps.
std::int64_t body_cost(const Function& function, const Usage& usage, BodyId body);

/// Whether no node in the body, or in those inside it, makes or holds a reference. Such a body can run in
/// vector lanes and on worker threads.
bool is_plain(const Function& function, const Usage& usage, BodyId body);

/// Whether a node may run when nothing needs it: it is quick, and neither allocates nor writes.
bool is_speculable(const Node& node);

/// Whether an `Item` is at exactly the indices of `body`.
bool at_own_index(const Function& function, const Node& item, BodyId body);

/// Whether an `Item` is at the indices of a kernel whose bounds are the sizes of that very array.
bool is_in_range(const Function& function, const Node& item);

/// The value that an exactly associative and commutative operation leaves unchanged; none for the others.
std::optional<Word> identity_of(Op op, Scalar type);

/// Whether the `combine` of a `Reduce` joins each leaf to its own kind by such an operation.
bool is_orderless(const Function& function, const Node& reduce);

}  // namespace toco::ir
