#include "compiler/spirv/placement.h"

#include "vm/kernels/job.h"

namespace toco::spirv {
namespace {

using ir::NodeId;
using ir::Op;

bool is_always_small(const ir::Function& function, const Kernel& kernel) {
  const ir::Node& node = function[kernel.node];
  if (node.op == Op::Sort || !kernel.survey.loops.empty()) return false;
  double items = 1;
  for (const NodeId bound : function[node.body].bounds) {
    if (function[bound].op != Op::Const) return false;
    items *= from_word<std::int32_t>(function[bound].imm);
  }
  // Even a little work on an array that is on the device is better done there.
  return kernel.survey.arrays.empty() && !kernels::can_pay(items, kernel.survey.cost);
}

}  // namespace

Placement::Placement(const ir::Module& module, bool forced)
    : forced_(forced), shared_(find_shared_work(module)) {
  Usages usages(module);
  for (std::uint32_t k = 0; k < module.functions.size(); ++k) {
    const ir::FunctionId id{k};
    if (module.functions[id][ir::root_body].params.empty()) place_body(module, usages, id, ir::root_body);
  }
  for (const ir::FunctionId id : called_) {
    for (const NodeId node : usages[id].members[ir::root_body]) {
      if (is_placed(module.functions[id][node].op))
        operations_.push_back(
            {id, node, std::nullopt, "it is in a function that is compiled once for many calls"});
    }
  }
  std::set<NodeId> on_device;
  for (const auto& [place, index] : indices_) {
    if (place.first == ir::Module::step) on_device.insert(place.second);
  }
  if (!on_device.empty()) flow_ = trace_arrays(module, usages[ir::Module::step], on_device);
}

void Placement::place_body(const ir::Module& module, Usages& usages, ir::FunctionId function,
                           ir::BodyId body) {
  const ir::Function& source = module.functions[function];
  for (const NodeId id : usages[function].members[body]) {
    const ir::Node& node = source[id];
    if (node.op == Op::Call) called_.insert(static_cast<ir::FunctionId>(node.imm));
    if (!is_placed(node.op)) continue;
    auto form = find_form(module, usages, function, id);
    Kernel* kernel = std::get_if<Kernel>(&form);
    const std::string_view reason =
        kernel != nullptr ? objection(source, *kernel) : std::get<std::string_view>(form);
    operations_.push_back({function, id, std::nullopt, reason});
    if (reason.empty()) {
      indices_[{function, id}] = operations_.size() - 1;
      operations_.back().kernel = std::move(*kernel);
    } else if (kernel == nullptr && node.op == Op::Loop &&
               !ir::is_plain(source, usages[function], node.body)) {
      // The host takes the steps of such a loop, and each may start kernels.
      place_body(module, usages, function, node.body);
    }
  }
}

std::string_view Placement::objection(const ir::Function& function, const Kernel& kernel) const {
  if (forced_) return "";
  if (kernel.function != ir::Module::step) return "it runs only once";
  if (kernel.survey.has_floats && shared_[kernel.node])
    return "its floats can reach shared state, and GPUs do not all round alike";
  return is_always_small(function, kernel) ? "it is too little work to be worth a dispatch" : "";
}

std::string Placement::signature() const {
  std::string text = forced_ ? "forced " : "automatic ";
  for (const Placed& placed : operations_) text += placed.kernel ? '1' : '0';
  return text;
}

const Kernel* Placement::find(ir::FunctionId function, NodeId node) const {
  const auto found = indices_.find({function, node});
  if (found == indices_.end()) return nullptr;
  const std::optional<Kernel>& kernel = operations_[found->second].kernel;
  return kernel ? &*kernel : nullptr;
}

bool Placement::is_renewed(ir::FunctionId function, NodeId array) const {
  return function == ir::Module::step && flow_.renewed[array];
}

bool Placement::is_read_back(ir::FunctionId function, NodeId array) const {
  return function == ir::Module::step && flow_.read_back[array];
}

std::optional<Placement> place(ir::Module& module, const CompileOptions& options) {
  if (options.backend != Backend::Gpu && (options.backend != Backend::Auto || !options.gpu))
    return std::nullopt;
  Placement placement(module, options.backend == Backend::Gpu);
  if (placement.kernels() == 0) return std::nullopt;
  module.info.kernels = std::make_shared<DeviceKernels>(DeviceKernels{placement.kernels()});
  // Such code looks where each array is before it reads one.
  for (StateSlot& state : module.info.states) {
    for (std::size_t k = 0; k < state.type->leaves.size(); ++k) {
      if (state.type->leaves[k] == Scalar::Ref) state.device_leaves.push_back(k);
    }
  }
  return placement;
}

}  // namespace toco::spirv
