// Code for a program whose arrays may be on a device: kernels that try it first, and the host's reads.
#include <algorithm>

#include "compiler/llvm/emitter.h"
#include "compiler/spirv/launchable.h"

namespace toco::native {
namespace {

using ir::Op;

/// An array with more users is likely to be quicker read whole than leaf by leaf.
constexpr std::size_t max_users_for_single_reads = 64;

}  // namespace

Value* Emitter::header_flag(Value* array, llvm::Type* type, std::size_t offset) {
  return b_.CreateIsNotNull(
      load(type, b_.CreateSelect(b_.CreateIsNull(array), unit_.empty_array, array), offset, Memory::Header));
}

void Emitter::to_host(NodeId id) {
  if (!function_[id].is_ref()) return;
  Value* array = value(id);
  when(
      header_flag(array, b_.getInt8Ty(), offsetof(Array, only_on_device)),
      [&] { call("toco_download", b_.getVoidTy(), {array}); }, true);
}

void Emitter::read_item_anywhere(NodeId id) {
  const ir::Node& node = function_[id];
  const NodeId source = node.operands[0];
  if (node.scope != ir::root_body || plan_.usage.users[source].size() > max_users_for_single_reads) {
    to_host(source);
    return define(id, item(id));
  }
  const Variable leaf = variable(item(id));
  const std::pair<Value*, Value*> position =
      locate(view_of(source), values(std::span(node.operands).subspan(1)));
  when(
      b_.CreateAnd(position.second,
                   header_flag(value(source), b_.getInt8Ty(), offsetof(Array, only_on_device))),
      [&] {
        Value* word =
            call("toco_read_resident", b_.getInt64Ty(),
                 {value(source), b_.getInt32(static_cast<std::uint32_t>(node.imm)), position.first});
        llvm::Type* type = type_of(node.type);
        set(leaf, b_.CreateBitCast(b_.CreateTrunc(word, b_.getIntNTy(type->getScalarSizeInBits())), type));
      },
      true);
  define(id, get(leaf));
}

// One `set` a tick goes to the device. Many, in a loop, are quicker once the array has left it.
void Emitter::set_item_anywhere(const Step& step) {
  const ir::Node& node = function_[step.node];
  if (node.scope != ir::root_body) return define(step.node, set_item(step));
  const std::span operands(node.operands);
  Value* array = value(operands[0]);
  Value* resident = header_flag(array, b_.getInt32Ty(), offsetof(Array, resident));
  const std::pair<Value*, Value*> position = locate(view_of(array), values(operands.subspan(1, node.imm)));
  Value* on_device = b_.CreateAnd(resident, position.second);
  when(
      on_device,
      [&] {
        name_site(node);
        Value* taken = take(operands[0], step.moves[0]);
        define(step.node, call("toco_set_resident", b_.getPtrTy(),
                               {taken, position.first, words(operands.subspan(1 + node.imm))}));
      },
      true);
  when(b_.CreateNot(on_device), [&] { define(step.node, set_item(step)); });
}

void Emitter::compute_on_host(const Step& step) {
  const ir::Node& node = function_[step.node];
  if ((node.op == Op::Item || node.op == Op::Set) &&
      std::ranges::count(unit_.source.columns(node.layout), Scalar::Ref) == 0) {
    return node.op == Op::Item ? read_item_anywhere(step.node) : set_item_anywhere(step);
  }
  if (node.op == Op::Call) {
    for (const NodeId argument : node.operands) to_host(argument);
  }
  const auto is_plain = [&](ir::BodyId body) { return ir::is_plain(function_, plan_.usage, body); };
  // The steps of other kernels run on this thread, and see to their arrays one by one.
  if (!std::ranges::all_of(node.bodies(), is_plain)) return compute(step);
  for (const ir::BodyId body : node.bodies()) {
    for (const NodeId id : plan_.schedule.captures.at(body)) to_host(id);
  }
  minds_device_ = false;
  compute(step);
  minds_device_ = true;
}

Value* Emitter::description_of(const spirv::Launchable& launch) {
  const std::vector<std::uint32_t> description = spirv::describe(launch);
  llvm::Constant* words = llvm::ConstantDataArray::get(b_.getContext(), description);
  return new llvm::GlobalVariable(unit_.module, words->getType(), true, llvm::GlobalValue::PrivateLinkage,
                                  words, "kernel");
}

/// Takes over the arrays that a device has made, and lets go of those that the CPU's kernel would have taken.
void Emitter::accept_arrays(const Step& step, Value* results, std::size_t count) {
  const ir::Node& node = function_[step.node];
  ir::Nodes taken = step.spares;
  if (node.op == Op::Loop && step.moves[1]) taken.push_back(node.operands[1]);
  for (const NodeId id : taken) {
    if (id != ir::no_node) release(take(id, true));
  }
  Values arrays;
  for (std::size_t k = 0; k < count; ++k)
    arrays.push_back(b_.CreateLoad(b_.getPtrTy(), b_.CreateConstGEP1_64(b_.getInt64Ty(), results, k)));
  node.op == Op::Sort ? define(step.node, arrays[0]) : define_results(step.node, arrays);
}

void Emitter::offload(const Step& step, const spirv::Launchable& launch) {
  const ir::Node& node = function_[step.node];
  const bool gives_leaves = node.op == Op::Reduce;
  Value* results = local(b_.getInt64Ty(), gives_leaves ? node.operands.size() - 1 : launch.outputs.size());
  const auto word = [&](NodeId result) {
    return b_.CreateConstGEP1_64(b_.getInt64Ty(), results, function_[result].imm);
  };
  const ir::Nodes leaves = gives_leaves ? plan_.schedule.results.at(step.node) : ir::Nodes{};
  name_site(node);
  Value* dispatches = call("toco_offload", b_.getInt32Ty(),
                           {frame_, description_of(launch), words(launch.operands()), results});
  if (!gives_leaves)
    when(b_.CreateIsNotNull(dispatches), [&] { accept_arrays(step, results, launch.outputs.size()); });
  when(b_.CreateIsNull(dispatches), [&] {
    const std::size_t mark = shadowed_.size();
    compute_on_host(step);
    for (const NodeId id : leaves) b_.CreateStore(value(id), word(id));
    unbind_to(mark);
  });
  for (const NodeId id : leaves) define(id, b_.CreateLoad(type_of(function_[id].type), word(id)));
  if (unit_.probes != nullptr) add_to_counter(dispatch_counter_, b_.CreateZExt(dispatches, b_.getInt64Ty()));
}

void Emitter::compute_anywhere(const Step& step) {
  if (!minds_device_) return compute(step);
  const spirv::Kernel* kernel = unit_.offloads ? unit_.placement->find(plan_.id, step.node) : nullptr;
  if (kernel != nullptr) {
    const spirv::Schedules schedules = [&](ir::FunctionId id) -> const schedule::Schedule& {
      return unit_.plan(id).schedule;
    };
    if (const auto launch = spirv::prepare(unit_.source, schedules, *unit_.placement, *kernel, step))
      return offload(step, *launch);
  }
  compute_on_host(step);
}

}  // namespace toco::native
