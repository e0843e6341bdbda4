// Counts regions and times kernels. Only a function's own steps are probed, not those of its kernels' bodies.
#include "compiler/llvm/emitter.h"

namespace toco::native {

// A shared function may run on worker threads, and counts toward its caller.
bool Emitter::is_probed(ir::BodyId body) const {
  return unit_.probes != nullptr && body == ir::root_body && function_[body].params.empty();
}

void Emitter::add_to_counter(std::size_t counter, Value* amount) {
  Value* place = b_.CreateConstGEP1_64(
      b_.getInt64Ty(),
      unit_.module.getOrInsertGlobal(counters_symbol, llvm::ArrayType::get(b_.getInt64Ty(), 0)), counter);
  b_.CreateStore(b_.CreateAdd(b_.CreateLoad(b_.getInt64Ty(), place), amount), place);
}

void Emitter::probe_region(schedule::RegionId region, ir::BodyId body) {
  if (!is_probed(body)) return;
  Probe probe{Probe::Kind::Region, function_.name,
              region == plan_.schedule.bodies.at(body) ? "whole" : "guarded", unit_.probes->counters++};
  for (const Step& step : plan_.schedule.regions[region].steps) {
    if (step.kind == Step::Kind::Compute) probe.origins.push_back(function_[step.node].origin);
  }
  add_to_counter(probe.counter, b_.getInt64(1));
  unit_.probes->list.push_back(std::move(probe));
}

void Emitter::probe_step(const Step& step, ir::BodyId body) {
  const ir::Node& node = function_[step.node];
  const bool timed = ir::is_kernel(node.op) || node.op == ir::Op::Call || node.op == ir::Op::Sort ||
                     node.op == ir::Op::MatchKeys || node.op == ir::Op::Flatten;
  if (!is_probed(body) || !timed) return compute_anywhere(step);
  Probe probe{Probe::Kind::Kernel,
              function_.name,
              std::string(info(node.op).name),
              unit_.probes->counters,
              {node.origin}};
  unit_.probes->counters += 3;
  if (ir::is_kernel(node.op))
    std::ranges::copy(function_[node.body].fused, std::back_inserter(probe.origins));
  Value* start = b_.CreateIntrinsic(llvm::Intrinsic::readcyclecounter, {}, {});
  // A loop counts the dispatches of the kernels inside it.
  dispatch_counter_ = probe.counter + 2;
  compute_anywhere(step);
  add_to_counter(probe.counter, b_.getInt64(1));
  add_to_counter(probe.counter + 1,
                 b_.CreateSub(b_.CreateIntrinsic(llvm::Intrinsic::readcyclecounter, {}, {}), start));
  unit_.probes->list.push_back(std::move(probe));
}

}  // namespace toco::native
