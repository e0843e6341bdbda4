#include "compiler/spirv/flow.h"

#include <algorithm>

namespace toco::spirv {
namespace {

using ir::NodeId;
using ir::Op;

/// By word of memory: whether it belongs to one of these slots.
template <class Slots, class Test>
std::vector<bool> words_of(const ir::Module& module, const Slots& slots, Test counts) {
  std::vector<bool> words(module.info.memory_words);
  for (const auto& slot : slots) {
    for (std::size_t k = 0; counts(slot) && k <= slot.type->leaves.size(); ++k) words[slot.offset + k] = true;
  }
  return words;
}

/// `seeds`, and all that the edges lead to from them.
ir::Facts<NodeId, bool> spread(std::size_t nodes, ir::Nodes seeds,
                               const ir::Facts<NodeId, ir::Nodes>& edges) {
  ir::Facts<NodeId, bool> reached(nodes);
  while (!seeds.empty()) {
    const NodeId id = seeds.back();
    seeds.pop_back();
    if (reached[id]) continue;
    reached[id] = true;
    seeds.insert(seeds.end(), edges[id].begin(), edges[id].end());
  }
  return reached;
}

class Tracer {
 public:
  Tracer(const ir::Module& module, const ir::Usage& usage, const std::set<NodeId>& on_device)
      : function_(module.functions[ir::Module::step]),
        usage_(usage),
        on_device_(on_device),
        outputs_(words_of(module, module.info.outputs, [](const Slot&) { return true; })),
        onward_(function_.nodes.size()),
        backward_(function_.nodes.size()) {}

  Flow run() {
    for (const NodeId id : usage_.live) {
      const ir::Node& node = function_[id];
      if (node.is_ref() && (node.op == Op::Take || node.op == Op::Read)) readers_[node.imm] = id;
    }
    for (const NodeId id : usage_.live) {
      if (!is_on_device(id)) visit(id, function_[id]);
      if (function_[id].op == Op::Sort && on_device_.contains(id)) dispatched_.push_back(id);
    }
    const std::size_t nodes = function_.nodes.size();
    // `++` and `slice` work where their array is, which is the host unless a kernel made it.
    const ir::Facts<NodeId, bool> from_device = spread(nodes, dispatched_, onward_);
    std::ranges::copy_if(copies_, std::back_inserter(made_), [&](NodeId id) { return !from_device[id]; });
    return {spread(nodes, made_, onward_), spread(nodes, read_, backward_)};
  }

 private:
  [[nodiscard]] bool is_on_device(NodeId id) const {
    while (!on_device_.contains(id) && function_[id].scope != ir::root_body)
      id = usage_.kernel_of[function_[id].scope];
    return on_device_.contains(id);
  }

  void pass(NodeId from, NodeId to) {
    onward_[from].push_back(to);
    backward_[to].push_back(from);
  }

  void visit(NodeId id, const ir::Node& node) {
    const ir::Nodes& operands = node.operands;
    const bool once_a_tick = node.scope == ir::root_body;
    if (node.op == Op::Write) {
      if (outputs_[node.imm]) read_.push_back(operands[1]);
      if (readers_.contains(node.imm)) pass(operands[1], readers_[node.imm]);
    } else if (node.op == Op::Result) {
      if (node.is_ref()) visit_result(id, node);
    } else if (node.op == Op::Select) {
      if (!node.is_ref()) return;
      pass(operands[1], id);
      pass(operands[2], id);
    } else if (node.op == Op::Slice || node.op == Op::Concat) {
      // The first part stands for the whole, and is usually the large one.
      pass(operands[0], id);
      for (const NodeId part : operands) backward_[id].push_back(part);
      copies_.push_back(id);
    } else if (node.op == Op::Set && once_a_tick) {
      pass(operands[0], id);
    } else if (node.op == Op::Item || node.op == Op::Set) {
      if (!once_a_tick) read_.push_back(operands[0]);
      if (node.is_ref()) made_.push_back(id);
    } else if (node.op == Op::Call || (info(node.op).kind == ir::OpClass::Library && node.op != Op::Data)) {
      if (node.op != Op::Literal) read_.insert(read_.end(), operands.begin(), operands.end());
      made_.push_back(id);
    }
  }

  void visit_result(NodeId id, const ir::Node& node) {
    const ir::Node& tuple = function_[node.operands[0]];
    if (tuple.op == Op::Once) return;
    if (on_device_.contains(node.operands[0])) return dispatched_.push_back(id);
    if (tuple.op != Op::Loop) return made_.push_back(id);
    const ir::Body& body = function_[tuple.body];
    pass(tuple.operands[node.imm + 1], body.params[node.imm + 1]);
    pass(body.results[node.imm + 1], body.params[node.imm + 1]);
    pass(body.params[node.imm + 1], id);
  }

  const ir::Function& function_;
  const ir::Usage& usage_;
  const std::set<NodeId>& on_device_;
  std::vector<bool> outputs_;
  std::map<std::uint64_t, NodeId> readers_;  // By word.
  ir::Facts<NodeId, ir::Nodes> onward_;
  ir::Facts<NodeId, ir::Nodes> backward_;
  ir::Nodes dispatched_;
  ir::Nodes copies_;
  ir::Nodes made_;
  ir::Nodes read_;
};

}  // namespace

Flow trace_arrays(const ir::Module& module, const ir::Usage& usage, const std::set<NodeId>& on_device) {
  return Tracer(module, usage, on_device).run();
}

// Local state can feed no shared state, so one tick tells all.
ir::Facts<NodeId, bool> find_shared_work(const ir::Module& module) {
  const ir::Function& step = module.functions[ir::Module::step];
  const std::vector<bool> shared =
      words_of(module, module.info.states, [](const StateSlot& state) { return !state.local; });
  ir::Nodes writes = step.results();
  std::erase_if(writes, [&](NodeId id) { return !shared[step[id].imm]; });
  ir::Facts<NodeId, bool> reaches(step.nodes.size());
  for (const NodeId id : ir::reachable(step, writes)) reaches[id] = true;
  return reaches;
}

}  // namespace toco::spirv
