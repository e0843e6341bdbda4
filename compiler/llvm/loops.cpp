// Kernels whose steps run in order. Inside a vector kernel all lanes step together, so the index is uniform.
#include <algorithm>

#include "compiler/llvm/emitter.h"

namespace toco::native {

using ir::Op;

/// Loads what a kernel's bodies read from outside, and tells whether any of its inputs varies.
bool Emitter::capture(const ir::Node& kernel) {
  bool varying = std::ranges::any_of(values(kernel.operands), is_varying);
  for (const ir::BodyId body : kernel.bodies()) {
    for (const NodeId id : plan_.schedule.captures.at(body)) {
      const auto bound = bindings_.find(id);
      Binding binding{value(id), bound != bindings_.end() ? bound->second.first_lane : nullptr};
      if (function_[id].is_ref()) binding.view = view_of(id);
      varying = varying || is_varying(binding.value);
      bind(id, binding);
    }
  }
  return varying;
}

bool Emitter::is_worth_unrolling(const ir::Node& loop) const {
  constexpr Word max_unrolled_nodes = 128;
  const ir::Node& limit = function_[loop.operands[0]];
  const ir::Node& goes_on = function_[function_[loop.body].results[0]];
  const ir::Nodes& members = plan_.usage.members[loop.body];
  return loop.op == Op::Loop && area_ == nullptr && limit.op == Op::Const && goes_on.op == Op::Const &&
         goes_on.imm != 0 && limit.imm * members.size() <= max_unrolled_nodes &&
         std::ranges::all_of(
             members,
             [&](NodeId id) { return function_[id].op == Op::Param || ir::is_speculable(function_[id]); }) &&
         std::ranges::none_of(loop.operands, [&](NodeId id) { return function_[id].is_ref(); });
}

void Emitter::unroll(const Step& step) {
  const ir::Node& node = function_[step.node];
  const std::size_t mark = shadowed_.size();
  capture(node);
  Values current = values(node.operands);
  for (std::uint32_t index = 0; index < function_[node.operands[0]].imm; ++index) {
    std::vector<Binding> arguments{{b_.getInt32(index)}};
    for (Value* accumulator : std::span(current).subspan(1)) arguments.push_back({accumulator});
    current = run_body(node.body, arguments);
  }
  unbind_to(mark);
  define_results(step.node, {current.begin() + 1, current.end()});
}

void Emitter::loop(const Step& step) {
  const ir::Node& node = function_[step.node];
  if (is_worth_unrolling(node)) return unroll(step);
  const ir::Body& body = function_[node.body];
  Value* limit = value(node.operands[0]);
  Values starts;
  for (std::size_t k = 1; k < node.operands.size(); ++k)
    starts.push_back(take(node.operands[k], step.moves[k]));
  const std::size_t mark = shadowed_.size();
  const bool varying = capture(node);
  const bool diverges = varying && (is_varying(limit) || function_[body.results[0]].op != Op::Const ||
                                    function_[body.results[0]].imm == 0);
  std::vector<Variable> accumulators;
  for (Value* start : starts) accumulators.push_back(variable(varying ? spread(start) : start));
  // A lane that has stopped may go on computing rubbish in the accumulators that nothing reads afterwards.
  std::vector<bool> is_read(starts.size());
  for (const NodeId result : plan_.schedule.results.at(step.node)) {
    if (node.op == Op::Loop) is_read[function_[result].imm] = true;
  }

  Value* array = nullptr;
  View output;
  if (node.op == Op::Scan) {
    name_site(node);
    Value* unused = b_.getInt32(static_cast<std::uint32_t>(unused_size));
    array = call("toco_allocate", b_.getPtrTy(),
                 {frame_, layout(body.layouts[0]), limit, unused, unused,
                  llvm::ConstantPointerNull::get(b_.getPtrTy())});
    output = view_of(array);
  }

  const Variable index = variable(b_.getInt32(0));
  Value* outer_mask = mask_;
  Value* begins = b_.CreateICmpSLT(spread_like(get(index), limit), limit);
  const Variable active = variable(diverges ? masked(begins) : begins);
  const auto outer_loop = std::exchange(loop_, {node.body, lanes_ > 1 ? masked(begins) : nullptr});
  llvm::BasicBlock* top = block("step");
  llvm::BasicBlock* done = block("stopped");
  const std::uint32_t strip_steps = steps_between_polls(node);
  llvm::BasicBlock* strip = strip_steps != 0 ? block("strip") : top;
  b_.CreateCondBr(diverges ? any_lane(get(active)) : begins, strip, done);
  Value* strip_end = nullptr;
  if (strip_steps != 0) {
    b_.SetInsertPoint(strip);
    poll(done);
    strip_end = end_of_strip(get(index), diverges ? b_.getInt32(max_array_items) : limit, strip_steps);
    b_.CreateBr(top);
  }

  b_.SetInsertPoint(top);
  if (diverges) mask_ = get(active);
  std::vector<Binding> arguments{{get(index)}};
  for (const Variable& accumulator : accumulators) arguments.push_back({get(accumulator)});
  const Values results = run_body(node.body, arguments);
  Value* goes_on = diverges ? masked(results[0]) : results[0];
  mask_ = outer_mask;
  loop_ = outer_loop;
  for (std::size_t k = 0; k < accumulators.size(); ++k) {
    Value* next = results[k + 1];
    const bool is_ref = next->getType()->isPointerTy();
    if (array != nullptr) {
      if (is_ref) call("toco_retain", b_.getVoidTy(), {next});
      store_items(next, address(output, body.layouts[0], k, b_.CreateZExt(get(index), b_.getInt64Ty())));
    }
    if (diverges && is_read[k]) {
      // A step that may keep the accumulator anyway needs one blend, not two.
      const ir::Node& choice = function_[body.results[k + 1]];
      auto* blend = choice.op == Op::Select && choice.operands[2] == body.params[k + 1]
                        ? llvm::dyn_cast<llvm::SelectInst>(next)
                        : nullptr;
      Value* changes = blend != nullptr ? b_.CreateAnd(goes_on, spread(blend->getCondition())) : goes_on;
      next = b_.CreateSelect(changes, spread(blend != nullptr ? blend->getTrueValue() : next),
                             get(accumulators[k]));
    }
    if (diverges || is_ref) set(accumulators[k], next);
  }
  if (!diverges) {
    llvm::BasicBlock* onward = block("onward");
    b_.CreateCondBr(goes_on, onward, done);
    b_.SetInsertPoint(onward);
    for (std::size_t k = 0; k < accumulators.size(); ++k) set(accumulators[k], results[k + 1]);
  }
  set(index, b_.CreateNSWAdd(get(index), b_.getInt32(1)));
  Value* again = b_.CreateICmpSLT(spread_like(get(index), limit), limit);
  if (diverges) {
    if (is_varying(again)) goes_on = b_.CreateAnd(goes_on, again);
    set(active, goes_on);
    again = is_varying(again) ? any_lane(goes_on) : b_.CreateAnd(again, any_lane(goes_on));
  }
  // The mark keeps LLVM from making two branches of a test, and so two blocks of the step.
  llvm::MDNode* whole = llvm::MDBuilder(b_.getContext()).createUnpredictable();
  if (strip_steps > 1) {
    Value* in_strip = b_.CreateICmpSLT(get(index), strip_end);
    llvm::BasicBlock* strip_done = block("strip_done");
    b_.CreateCondBr(diverges ? b_.CreateAnd(again, in_strip) : in_strip, top, strip_done, nullptr, whole);
    b_.SetInsertPoint(strip_done);
  }
  b_.CreateCondBr(again, strip, done, nullptr, whole);

  b_.SetInsertPoint(done);
  unbind_to(mark);
  Values finals;
  for (const Variable& accumulator : accumulators) {
    finals.push_back(get(accumulator));
    if (array != nullptr && finals.back()->getType()->isPointerTy()) release(finals.back());
  }
  define_results(step.node, array != nullptr ? Values{array} : finals);
}

Values Emitter::combine(const ir::Node& reduce, const Values& left, const Values& right) {
  std::vector<Binding> arguments;
  for (Value* leaf : left) arguments.push_back({leaf});
  for (Value* leaf : right) arguments.push_back({leaf});
  return run_body(reduce.combine, arguments);
}

/// For operations whose order does not matter. `item` gives a vector of items, or one for each lane.
Values Emitter::reduce_in_order(const ir::Node& reduce, Value* count, bool varying,
                                const std::function<Values(Value*)>& item) {
  std::vector<Variable> totals;
  for (const NodeId id : function_[reduce.combine].results) {
    Value* identity = llvm::ConstantInt::get(type_of(function_[id].type),
                                             identity_of(function_[id].op, function_[id].type).value_or(0));
    totals.push_back(variable(varying ? spread(identity) : identity));
  }
  const auto current = [&] {
    Values leaves;
    for (const Variable& total : totals) leaves.push_back(get(total));
    return leaves;
  };
  Value* steps = is_varying(count) ? b_.CreateIntMaxReduce(count, true) : count;
  count_and_poll(reduce, steps, [&](Value* index) {
    const Values items = item(index);
    const Values before = current();
    const Values after = combine(reduce, before, items);
    for (std::size_t k = 0; k < totals.size(); ++k) {
      set(totals[k], is_varying(count)
                         ? b_.CreateSelect(b_.CreateICmpSLT(spread(index), count), after[k], before[k])
                         : after[k]);
    }
  });
  return current();
}

// Neighbours are joined level by level with a stack of finished subtrees, like a binary counter: item i
// closes as many as i has trailing ones, and the last item closes them all. With no items the result is
// rubbish.
Values Emitter::reduce_pairwise(const ir::Node& reduce, Value* count, bool varying,
                                const std::function<Values(Value*)>& item) {
  constexpr std::size_t max_levels = 32;
  std::vector<llvm::Type*> types;
  for (const NodeId id : function_[reduce.body].results) {
    types.push_back(varying ? in_lanes(type_of(function_[id].type)) : type_of(function_[id].type));
  }
  types.push_back(b_.getInt32Ty());  // The index at which the subtree starts.
  Values stacks;
  std::vector<Variable> tree;
  for (llvm::Type* type : types) {
    stacks.push_back(local(type, max_levels));
    tree.push_back(variable(llvm::Constant::getNullValue(type)));
  }
  const auto leaves_of_tree = [&] {
    Values leaves;
    for (std::size_t k = 0; k + 1 < tree.size(); ++k) leaves.push_back(get(tree[k]));
    return leaves;
  };
  const Variable height = variable(b_.getInt32(0));
  const auto top = [&](std::size_t k) { return b_.CreateGEP(types[k], stacks[k], get(height)); };

  Value* steps = is_varying(count) ? b_.CreateIntMaxReduce(count, true) : count;
  count_and_poll(reduce, steps, [&](Value* index) {
    const Values leaves = item(index);
    for (std::size_t k = 0; k < tree.size(); ++k) set(tree[k], k < leaves.size() ? leaves[k] : index);
    Value* trailing_ones = b_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, b_.CreateNot(index), b_.getTrue());
    Value* is_last = b_.CreateICmpEQ(b_.CreateAdd(index, b_.getInt32(1)), steps);
    this->count(b_.getInt32(0), b_.CreateSelect(is_last, get(height), trailing_ones), 1, [&](Value*) {
      set(height, b_.CreateSub(get(height), b_.getInt32(1)));
      Values left;
      for (std::size_t k = 0; k < tree.size(); ++k) left.push_back(b_.CreateLoad(types[k], top(k)));
      Value* has_right =
          is_varying(count) ? masked(b_.CreateICmpSLT(spread(get(tree.back())), count)) : nullptr;
      set(tree.back(), left.back());
      left.pop_back();
      Value* outer = std::exchange(mask_, has_right != nullptr ? has_right : mask_);
      const Values joined = combine(reduce, left, leaves_of_tree());
      mask_ = outer;
      for (std::size_t k = 0; k < joined.size(); ++k)
        set(tree[k],
            has_right != nullptr ? b_.CreateSelect(has_right, spread(joined[k]), left[k]) : joined[k]);
    });
    for (std::size_t k = 0; k < tree.size(); ++k) b_.CreateStore(get(tree[k]), top(k));
    set(height, b_.CreateAdd(get(height), b_.getInt32(1)));
  });
  return leaves_of_tree();
}

/// Keeps to the language's pairing, unless the order cannot matter.
Values Emitter::reduce_items(const ir::Node& reduce, Value* count, bool varying,
                             const std::function<Values(Value*)>& item) {
  return ir::is_orderless(function_, reduce) ? reduce_in_order(reduce, count, varying, item)
                                             : reduce_pairwise(reduce, count, varying, item);
}

Values Emitter::zero_if_empty(const ir::Node& reduce, Value* count, Values results) {
  Value* empty = b_.CreateIsNull(count);
  for (std::size_t k = 0; k < results.size(); ++k) {
    const NodeId zero = reduce.operands[k + 1];
    if (function_[zero].is_ref()) when(empty, [&] { take(zero, false); });
    results[k] = arithmetic({.op = Op::Select}, {empty, value(zero), results[k]});
  }
  return results;
}

void Emitter::reduce(const Step& step) {
  const ir::Node& node = function_[step.node];
  if (const int lanes = lanes_ == 1 ? choose_lanes(plan_, unit_, node) : 1; lanes > 1)
    return reduce_in_lanes(step, lanes);
  const std::size_t mark = shadowed_.size();
  const bool varying = capture(node);
  Value* count = value(node.operands[0]);
  if (varying && mask_ != nullptr && is_varying(count))
    count = b_.CreateSelect(mask_, count, llvm::Constant::getNullValue(count->getType()));
  const auto item = [&](Value* index) {
    Value* outer = std::exchange(mask_, is_varying(count) ? b_.CreateICmpSLT(spread(index), count) : mask_);
    Values leaves = run_body(node.body, std::array{Binding{index}});
    mask_ = outer;
    return leaves;
  };
  const Values results = reduce_items(node, count, varying, item);
  unbind_to(mark);
  define_results(step.node, zero_if_empty(node, count, results));
}

}  // namespace toco::native
