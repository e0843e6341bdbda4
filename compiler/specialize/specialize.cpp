#include "compiler/specialize/specialize.h"

#include <algorithm>

#include "compiler/ir/analysis.h"
#include "compiler/ir/deep_stack.h"
#include "compiler/ir/rewriter.h"
#include "compiler/ir/source.h"
#include "compiler/specialize/flow_checks.h"
#include "compiler/specialize/local_checks.h"
#include "compiler/specialize/specializer.h"
#include "vm/redraw.h"

namespace toco::specialize {
namespace {

using ir::NodeId;
using ir::Op;

NodeId read_flag(ir::Builder& b, std::size_t offset) {
  return b.add({.op = Op::Read, .type = Scalar::Bool, .imm = offset});
}

/// The sinks of `step`. Outputs come first: they only read, and so should run before updates in place.
ir::Nodes step_writes(ir::Builder& b, const Findings& findings) {
  ir::Nodes writes;
  for (const OutputRecord& output : findings.outputs) {
    b.origin = output.origin;
    const NodeId sent = b.both(read_flag(b, output.slot.wanted_offset), output.present);
    for (std::size_t k = 0; k < output.leaves.size(); ++k) {
      if (b.bits(output.leaves[k]) != 0)
        writes.push_back(b.write(output.slot.offset + 1 + k, sent, output.leaves[k]));
    }
    writes.push_back(b.write(output.slot.offset, sent, b.boolean(true)));
  }
  // A redraw gives the states' arrays up: to keep them would make a tick copy those that it updates in place.
  const InputSlot* between = redraw_port(b.module().info);
  const NodeId redraws = between != nullptr ? read_flag(b, redraw_flag(*between)) : ir::no_node;
  for (const StateRecord& state : findings.states) {
    b.origin = state.next_origin;
    for (std::size_t k = 0; k < state.next.size(); ++k) {
      const std::size_t offset = state.slot.offset + 1 + k;
      if (b[state.current[k]].is_ref()) {
        NodeId kept = b.select(state.changes, state.next[k], state.current[k]);
        if (between != nullptr) kept = b.select(redraws, b.zero(Scalar::Ref), kept);
        writes.push_back(b.write(offset, b.boolean(true), kept));
      } else {
        const NodeId changes =
            between != nullptr ? b.both(b.op(Op::Not, {redraws}), state.changes) : state.changes;
        writes.push_back(b.write(offset, changes, state.next[k]));
      }
    }
  }
  return writes;
}

/// Makes `start`, in which reading a slot that has no value yet gives its initial one.
class StartMaker : public ir::Rewriter {
 public:
  using Rewriter::Rewriter;

  void add(const Slot& slot, const ir::Nodes& initial) {
    for (std::size_t k = 0; k < initial.size(); ++k) leaves_[slot.offset + 1 + k] = {slot.offset, initial[k]};
  }

  void finish() {
    ir::Nodes writes;
    for (const auto& [offset, leaf] : leaves_) {
      const NodeId value = rewrite(leaf.initial, root());
      if (to_.bits(value) != 0)
        writes.push_back(to_.write(offset, to_.op(Op::Not, {read_flag(to_, leaf.flag)}), value));
    }
    to_.close(ir::root_body, std::move(writes));
  }

 private:
  struct Leaf {
    std::size_t flag = 0;
    NodeId initial{};
  };

  NodeId visit(NodeId old, Scope& scope) override {
    const ir::Node& node = from_[old];
    if (node.op != Op::Read && node.op != Op::Take) return copy(old, scope);
    const NodeId stored = to_.add({.op = Op::Read, .type = node.type, .imm = node.imm});
    const auto found = leaves_.find(node.imm);
    if (found == leaves_.end()) return stored;
    return to_.select(read_flag(to_, found->second.flag), stored, rewrite(found->second.initial, root()));
  }

  std::map<std::size_t, Leaf> leaves_;
};

void assemble(ir::Builder& b, Findings& findings) {
  ir::Module& module = b.module();
  b.close(ir::root_body, step_writes(b, findings));
  ir::Function& start = module.functions[module.functions.add({})];
  ir::Function& step = module.functions[module.functions.add({})];
  start.name = "start";
  step.name = "step";
  ir::Builder step_builder(module, step);
  ir::Rewriter(b.function(), step_builder).run();

  ir::Builder start_builder(module, start);
  StartMaker maker(b.function(), start_builder);
  for (std::size_t k = 0; k < module.info.inputs.size(); ++k)
    maker.add(module.info.inputs[k], findings.input_defaults[k]);
  for (StateRecord& state : findings.states) {
    if (std::ranges::all_of(state.initial, [&](NodeId leaf) { return b[leaf].op == Op::Const; })) {
      std::vector<Word>& words = state.slot.initial.emplace();
      for (const NodeId leaf : state.initial) words.push_back(b[leaf].imm);
    } else {
      maker.add(state.slot, state.initial);
    }
    module.info.states.push_back(state.slot);
  }
  maker.finish();
  for (const OutputRecord& output : findings.outputs) module.info.outputs.push_back(output.slot);
}

/// Gives every node that may allocate the place that a run-time error names.
void name_sites(const Project& project, ir::Module& module) {
  for (const ir::Function& function : module.functions) {
    for (const ir::Node& node : function.nodes) {
      const bool named = info(node.op).kind == ir::OpClass::Library || ir::is_kernel(node.op);
      if (!named || node.origin == ir::OriginId{} || module.sites.contains(node.origin)) continue;
      const ir::Source source = ir::source_of(project, module, node.origin);
      module.sites[node.origin] = static_cast<std::int32_t>(module.info.sites.size());
      module.info.sites.push_back(source.place + ": " + source.name);
    }
  }
}

}  // namespace

std::optional<ir::Module> specialize(const Project& project, Diagnostics& diagnostics, TestPlan* test,
                                     Trace* trace) {
  std::optional<ir::Module> result(std::in_place);
  ir::Module& module = *result;
  module.info.types = std::make_shared<TypeTable>();
  module.add_slot(0);  // No slot is at offset 0.
  ir::Function own;
  ir::Function& everything = trace != nullptr ? trace->function : own;
  ir::Builder builder(module, everything);
  Reporter reporter(project, builder, diagnostics);
  try {
    Findings findings =
        Specializer(project, check_names(project, diagnostics), builder, reporter).run(test, trace);
    // A test may watch local state, and nothing of it is shared.
    if (test == nullptr) check_local_states(project, everything, findings, module, reporter);
    if (has_errors(diagnostics)) return std::nullopt;
    if (test == nullptr) find_ways_to_shared(project, everything, findings, module);
    check_captured_events(everything, findings, module, reporter);
    assemble(builder, findings);
    name_sites(project, module);
  } catch (const ir::TooLarge& limit) {
    if (trace != nullptr && trace->budget) return std::nullopt;
    const auto newest = static_cast<ir::OriginId>(module.origins.size() - 1);
    const std::string fix =
        "use `map`, `fold` or `loop` in place of repeated calls, and arrays in place of huge records";
    if (newest == ir::OriginId{})
      diagnostics.push_back({DiagCode::Limit, {Project::main, {1, 1}}, limit.what(), fix});
    if (newest != ir::OriginId{}) reporter.report(newest, DiagCode::Limit, limit.what(), fix);
    return std::nullopt;
  }
  return result;
}

}  // namespace toco::specialize
