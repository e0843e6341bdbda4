#include "compiler/specialize/flow_checks.h"

#include <fmt/core.h>

#include "compiler/ir/analysis.h"

namespace toco::specialize {
namespace {

using ir::NodeId;
using ir::Op;

/// What is known of every bool, and which nodes the sinks need, on a tick when one event is absent.
class WithoutEvent {
 public:
  WithoutEvent(const ir::Module& module, const ir::Function& function, const Findings& findings,
               const InputSlot& event)
      : module_(module), function_(function), truth_(function.nodes.size()), needed_(function.nodes.size()) {
    for (std::uint32_t k = 0; k < function.nodes.size(); ++k)
      truth_[NodeId{k}] = judge(function[NodeId{k}], event.offset);
    for (const OutputRecord& output : findings.outputs) need_if(output.present, output.leaves);
    for (const StateRecord& state : findings.states) need_if(state.changes, state.next);
    while (!open_.empty()) {
      const NodeId id = open_.back();
      open_.pop_back();
      if (!needed_[id] && !truth_[id]) need_inputs(id);
    }
  }

  [[nodiscard]] bool is_false(NodeId id) const { return truth_[id] == false; }
  [[nodiscard]] bool is_needed(NodeId id) const { return needed_[id]; }

 private:
  [[nodiscard]] std::optional<bool> judge(const ir::Node& node, std::size_t flag_offset) const {
    if (node.op == Op::Read && node.imm == flag_offset) return false;
    if (node.op != Op::And && node.op != Op::Or && node.op != Op::Not) return std::nullopt;
    const std::optional<bool> a = truth_[node.operands.front()];
    const std::optional<bool> b = truth_[node.operands.back()];
    if (node.op == Op::Not) return a ? std::optional(!*a) : a;
    const bool decisive = node.op == Op::Or;
    if (a == decisive || b == decisive) return decisive;
    return a && b ? a : std::nullopt;
  }

  void need_if(NodeId condition, std::span<const NodeId> leaves) {
    if (is_false(condition)) return;
    open_.push_back(condition);
    open_.insert(open_.end(), leaves.begin(), leaves.end());
  }

  void need_inputs(NodeId id) {
    needed_[id] = true;
    const ir::Node& node = function_[id];
    if (node.op == Op::Select && truth_[node.operands[0]]) {
      open_.push_back(node.operands[is_false(node.operands[0]) ? 2 : 1]);
    } else if (node.op == Op::Literal) {
      const std::size_t leaves = module_.columns(node.layout).size();
      for (std::size_t at = 0; at < node.operands.size(); at += 1 + leaves) {
        need_if(node.operands[at], std::span(node.operands).subspan(at + 1, leaves));
      }
    } else {
      ir::for_each_input(function_, node, [&](NodeId input) { open_.push_back(input); });
    }
  }

  const ir::Module& module_;
  const ir::Function& function_;
  ir::Facts<NodeId, std::optional<bool>> truth_;
  ir::Facts<NodeId, bool> needed_;
  ir::Nodes open_;
};

}  // namespace

void check_captured_events(const ir::Function& function, const Findings& findings, const ir::Module& module,
                           Reporter& reporter) {
  if (findings.captures.empty()) return;
  for (const InputSlot& input : module.info.inputs) {
    if (!input.event) continue;
    const WithoutEvent tick(module, function, findings, input);
    for (const Capture& capture : findings.captures) {
      if (!tick.is_false(capture.presence) || !tick.is_needed(capture.kernel)) continue;
      reporter.report(
          reporter.user_origin(capture.origin), DiagCode::UngatedEvent,
          fmt::format(
              "the function is absent whenever the event `{}` is, but the operation is still present then",
              input.name),
          fmt::format("gate the operation: `... when present({0})`; or give the event a default inside: `{0} "
                      "else ...`",
                      input.name));
    }
  }
}

}  // namespace toco::specialize
