#include "compiler/llvm/emitter.h"

#include <algorithm>
#include <numeric>

#include "compiler/ir/deep_stack.h"
#include "compiler/llvm/widen_masks.h"

namespace toco::native {

using ir::Op;

Emitter::Emitter(Unit& unit, const Plan& plan, llvm::Function* function)
    : unit_(unit), plan_(plan), function_(plan.function), output_(function), b_(function->getContext()) {
  begin_function();
}

void Emitter::begin_function() {
  b_.SetInsertPoint(block("locals"));
  llvm::BasicBlock* entry = block("entry");
  b_.CreateBr(entry);
  b_.SetInsertPoint(entry);
}

/// Empties every word whose array is certain to be replaced. An array that nothing reads is released at once.
void Emitter::take_states() {
  std::map<std::uint64_t, NodeId> takers;
  for (const NodeId id : plan_.usage.members[ir::root_body]) {
    const ir::Node& node = function_[id];
    if (node.op == Op::Take) takers[node.imm] = id;
    if (node.op == Op::Write && function_[node.operands[0]].op == Op::Const &&
        function_[node.operands[1]].is_ref()) {
      takers.emplace(node.imm, ir::no_node);
    }
  }
  for (const auto& [offset, id] : takers) {
    Value* array = read_word(Scalar::Ref, offset);
    write_word(llvm::ConstantPointerNull::get(b_.getPtrTy()), offset);
    id != ir::no_node ? define(id, array) : release(array);
  }
}

void Emitter::emit_function() {
  frame_ = output_->getArg(0);
  memory_ = load(b_.getPtrTy(), frame_, offsetof(Frame, memory), Memory::Frame);
  const std::size_t cache = function_.cache_offset;
  if (cache != 0) {
    llvm::BasicBlock* done = block("cached");
    llvm::BasicBlock* first = block("first");
    b_.CreateCondBr(read_word(Scalar::Bool, cache), done, first);
    llvm::ReturnInst::Create(b_.getContext(), done);
    b_.SetInsertPoint(first);
  }
  for (const NodeId id : plan_.schedule.early_reads) bind(id, {value(id)});
  take_states();
  std::vector<Binding> arguments;
  for (llvm::Argument& argument : llvm::drop_begin(output_->args())) arguments.push_back({&argument});
  if (arguments.size() > function_[ir::root_body].params.size()) {
    mask_ = arguments.back().value;
    set_lanes(static_cast<int>(llvm::cast<llvm::FixedVectorType>(mask_->getType())->getNumElements()), false);
    arguments.pop_back();
  }
  minds_device_ = unit_.placement != nullptr && function_[ir::root_body].params.empty();
  prepare_parts();
  Values results = run_body(ir::root_body, arguments);
  for (Value*& result : results) result = spread(result);
  if (cache != 0) {
    for (std::size_t k = 0; k < results.size(); ++k) write_word(results[k], cache + 1 + k);
    write_word(b_.getTrue(), cache);
  }
  if (output_->getReturnType()->isVoidTy()) {
    b_.CreateRetVoid();
  } else {
    b_.CreateAggregateRet(results.data(), static_cast<unsigned>(results.size()));
  }
}

llvm::Type* Emitter::in_lanes(llvm::Type* type) const {
  return llvm::FixedVectorType::get(type, static_cast<unsigned>(lanes_));
}

void Emitter::set_lanes(int lanes, bool of_bytes) {
  lanes_ = lanes;
  if (lanes > 1 && unit_.target.simd != Simd::Avx512)
    output_->addFnAttr(lane_bits_attribute, of_bytes ? "8" : "32");
}

Value* Emitter::spread(Value* value) {
  return lanes_ == 1 || is_varying(value) ? value
                                          : b_.CreateVectorSplat(static_cast<unsigned>(lanes_), value);
}

Value* Emitter::spread_like(Value* value, const Value* model) {
  return is_varying(model) ? spread(value) : value;
}

Value* Emitter::lane_numbers() {
  std::vector<std::uint32_t> numbers(static_cast<std::size_t>(lanes_));
  std::iota(numbers.begin(), numbers.end(), 0);
  return llvm::ConstantDataVector::get(b_.getContext(), numbers);
}

Value* Emitter::masked(Value* condition) {
  return mask_ != nullptr ? b_.CreateAnd(mask_, spread(condition)) : spread(condition);
}

Value* Emitter::any_lane(Value* mask) { return b_.CreateOrReduce(mask); }

Value* Emitter::value(NodeId id) {
  if (const auto bound = bindings_.find(id); bound != bindings_.end()) return fetch(bound->second.value);
  const ir::Node& node = function_[id];
  llvm::Type* type = type_of(node.type);
  if (schedule::is_owner(function_, id)) return b_.CreateLoad(type, slot(id));
  if (node.op == Op::Const && !node.is_ref()) {
    return b_.CreateBitCast(b_.getIntN(type->getScalarSizeInBits(), node.imm), type);
  }
  if (memory_ != nullptr && node.op == Op::Read) return read_word(node.type, node.imm);
  if (node.op == Op::Tick) return load(type, frame_, offsetof(Frame, tick), Memory::Frame);
  if (node.op == Op::Dt) return load(type, frame_, offsetof(Frame, dt), Memory::Frame);
  return llvm::Constant::getNullValue(type);
}

Values Emitter::values(std::span<const NodeId> nodes) {
  Values all;
  for (const NodeId id : nodes) all.push_back(value(id));
  return all;
}

void Emitter::bind(NodeId id, Binding binding) {
  shadowed_.emplace_back(id, std::exchange(bindings_[id], binding));
}

void Emitter::unbind_to(std::size_t mark) {
  gathered_.clear();
  for (; shadowed_.size() > mark; shadowed_.pop_back()) {
    const auto& [id, before] = shadowed_.back();
    if (before.value != nullptr) {
      bindings_[id] = before;
    } else {
      bindings_.erase(id);
    }
  }
}

void Emitter::define(NodeId id, Value* made) {
  if (schedule::is_owner(function_, id)) {
    b_.CreateStore(made, slot(id));
  } else {
    bind(id, {made});
  }
}

void Emitter::define_results(NodeId tuple, const Values& results) {
  std::vector<bool> read(results.size());
  for (const NodeId id : plan_.schedule.results.at(tuple)) {
    define(id, results[function_[id].imm]);
    read[function_[id].imm] = true;
  }
  for (std::size_t k = 0; k < results.size(); ++k) {
    if (!read[k] && results[k]->getType()->isPointerTy() && function_[tuple].op != Op::Once)
      release(results[k]);
  }
}

llvm::AllocaInst* Emitter::local(llvm::Type* type, std::size_t count) {
  llvm::IRBuilder<> entry(output_->getEntryBlock().getTerminator());
  return entry.CreateAlloca(count == 1 ? type : llvm::ArrayType::get(type, count));
}

Emitter::Variable Emitter::variable(Value* initial) {
  const Variable made{local(initial->getType())};
  set(made, initial);
  return made;
}

Value* Emitter::get(const Variable& variable) {
  return b_.CreateLoad(variable.address->getAllocatedType(), variable.address);
}

void Emitter::set(const Variable& variable, Value* value) {
  b_.CreateStore(variable.address->getAllocatedType()->isVectorTy() ? spread(value) : value,
                 variable.address);
}

llvm::BasicBlock* Emitter::block(const char* name) {
  return llvm::BasicBlock::Create(b_.getContext(), name, output_);
}

void Emitter::when(Value* condition, const std::function<void()>& then, bool rarely) {
  llvm::BasicBlock* taken = block("then");
  llvm::BasicBlock* after = block("after");
  b_.CreateCondBr(condition, taken, after,
                  rarely ? llvm::MDBuilder(b_.getContext()).createUnlikelyBranchWeights() : nullptr);
  b_.SetInsertPoint(taken);
  then();
  b_.CreateBr(after);
  b_.SetInsertPoint(after);
}

void Emitter::count(Value* from, Value* to, std::int64_t stride, const std::function<void(Value*)>& body) {
  llvm::BasicBlock* before = b_.GetInsertBlock();
  llvm::BasicBlock* top = block("loop");
  llvm::BasicBlock* after = block("done");
  b_.CreateCondBr(b_.CreateICmpSLT(from, to), top, after);
  b_.SetInsertPoint(top);
  llvm::PHINode* index = b_.CreatePHI(from->getType(), 2);
  index->addIncoming(from, before);
  body(index);
  Value* next = b_.CreateNSWAdd(index, llvm::ConstantInt::getSigned(from->getType(), stride));
  index->addIncoming(next, b_.GetInsertBlock());
  b_.CreateCondBr(b_.CreateICmpSLT(next, to), top, after);
  b_.SetInsertPoint(after);
}

Values Emitter::run_body(ir::BodyId body, std::span<const Binding> arguments) {
  const std::size_t mark = shadowed_.size();
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const NodeId param = function_[body].params[k];
    if (schedule::is_owner(function_, param)) {
      define(param, arguments[k].value);
    } else {
      bind(param, arguments[k]);
    }
  }
  Values results = run_region(plan_.schedule.bodies.at(body), body);
  unbind_to(mark);
  return results;
}

Values Emitter::run_region(schedule::RegionId region, ir::BodyId body) {
  ir::check_stack();
  probe_region(region, body);
  const std::span<const Step> steps = plan_.schedule.regions[region].steps;
  const auto run = [&](std::span<const Step> some) {
    if (area_ != nullptr && body == ir::root_body && output_ == area_->getFunction())
      return run_in_parts(some);
    for (const Step& step : some) run_step(step, body);
  };
  const auto yield = std::ranges::find(steps, Step::Kind::Yield, &Step::kind);
  run({steps.begin(), yield});
  Values results;
  if (yield == steps.end()) return results;
  for (const NodeId id : function_[body].results) {
    if (function_[id].op != Op::Write) results.push_back(take(id, yield->moves[results.size()]));
  }
  run({yield + 1, steps.end()});
  return results;
}

void Emitter::run_step(const Step& step, ir::BodyId body) {
  switch (step.kind) {
    case Step::Kind::Compute: return probe_step(step, body);
    case Step::Kind::Branch: return branch(step, body);
    case Step::Kind::Drop: return release(take(step.node, true));
    case Step::Kind::Yield: return;
  }
}

void Emitter::compute(const Step& step) {
  const NodeId id = step.node;
  const ir::Node& node = function_[id];
  const Op op = node.op;
  switch (info(op).kind) {
    case ir::OpClass::Arithmetic: {
      if (node.is_ref()) return define(id, select_array(step));
      if (stencil_sums_.contains(id) && !looks_ahead_) return bind(id, {stencil_sums_[id]});
      const auto first_lane = [&](NodeId operand) {
        Value* whole = value(operand);
        return is_varying(whole) ? bindings_.at(operand).first_lane : whole;
      };
      const Values operands = values(node.operands);
      Binding made{arithmetic(node, operands)};
      const bool shifts = (op == Op::Add && is_varying(operands[0]) != is_varying(operands[1])) ||
                          (op == Op::Subtract && is_varying(operands[0]) && !is_varying(operands[1]));
      if (shifts && first_lane(node.operands[0]) != nullptr && first_lane(node.operands[1]) != nullptr) {
        made.first_lane = arithmetic(node, {first_lane(node.operands[0]), first_lane(node.operands[1])});
      }
      return bind(id, made);
    }
    case ir::OpClass::Reader:
      if (op == Op::Item) return define(id, item(id));
      return define(id, op == Op::Length ? view_of(node.operands[0]).length
                                         : view_of(node.operands[0]).sizes[node.imm]);
    case ir::OpClass::Library: return define(id, library(step));
    case ir::OpClass::Tuple:
      if (op == Op::Generate) return generate(step);
      if (op == Op::Collect) return collect(step);
      if (op == Op::Loop || op == Op::Scan) return loop(step);
      if (op == Op::Reduce) return reduce(step);
      if (op == Op::Once || op == Op::Call) return call_function(id);
      break;
    case ir::OpClass::Other: return write_word(take(node.operands[1], step.moves[1]), node.imm);
    case ir::OpClass::Ambient: break;
  }
  throw std::logic_error("compiler bug: the LLVM back end met " + std::string(info(op).name));
}

void Emitter::call_function(NodeId id) {
  const ir::Node& node = function_[id];
  const ir::Function& callee = unit_.source.functions[static_cast<ir::FunctionId>(node.imm)];
  Values arguments = values(node.operands);
  std::vector<llvm::Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  if (std::ranges::any_of(arguments, is_varying)) arguments.push_back(masked(b_.getTrue()));
  arguments.insert(arguments.begin(), frame_);
  Value* returned = b_.CreateCall(unit_.define(static_cast<ir::FunctionId>(node.imm), types), arguments);
  Values results;
  for (const NodeId result : callee.results()) {
    const auto k = static_cast<unsigned>(results.size());
    results.push_back(node.op == Op::Once ? read_word(callee[result].type, callee.cache_offset + 1 + k)
                                          : b_.CreateExtractValue(returned, k));
  }
  define_results(id, results);
}

}  // namespace toco::native
