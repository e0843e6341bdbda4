// `each` becomes plain kernels over hidden states: the last tick's keys, and an array for each state of its
// function. While the keys stay the same those arrays are updated in place, as by a `map`; when they change,
// the arrays are first gathered into the new order.
#include <algorithm>

#include "compiler/ir/rewriter.h"
#include "compiler/specialize/specializer.h"

namespace toco::specialize {
namespace {

ir::NodeId match_of(ir::Builder& b, const Each& each, ir::NodeId index) {
  return b.item(each.matches, b.module().layout({Scalar::I32}), ir::Nodes{index})[0];
}

/// Whether the keys that a body makes are those of an array. Comparing them as they are made saves storing
/// them.
ir::NodeId keys_are(ir::Builder& b, ir::NodeId known, ir::BodyId key_body) {
  using ir::Op;
  const ir::Body keys = b.function()[key_body];
  const ir::BodyId body = b.open(keys.parent, keys.bounds);
  const ir::Nodes index = b.function()[body].params;
  ir::Rewriter copier(b.function(), b);
  const ir::Nodes made = copier.rewrite(keys.results, copier.enter(key_body, copier.root(), body, index));
  const ir::Nodes old = b.item(known, keys.layouts[0], index);
  ir::NodeId differs = b.i32(0);
  for (std::size_t k = 0; k < made.size(); ++k) {
    const bool is_word = is_integer(b[made[k]].type) && size_of(b[made[k]].type) <= 4;
    const ir::NodeId difference =
        is_word ? b.op(Op::BitXor, {made[k], old[k]}) : b.op(Op::Not, {b.op(Op::Equal, {made[k], old[k]})});
    differs = b.op(Op::BitOr, {differs, b.convert(difference, Scalar::I32)});
  }
  b.close(body, {differs});
  const ir::BodyId combine = b.open(keys.parent, {}, std::vector{Scalar::I32, Scalar::I32});
  b.close(combine, {b.op(Op::BitOr, b.function()[combine].params)});
  const ir::NodeId in_items = b.result(b.kernel(Op::Reduce, body, {b.i32(0)}, combine), 0, Scalar::I32);
  const ir::NodeId in_length = b.op(Op::BitXor, {b.op(Op::Length, {known}), keys.bounds[0]});
  return b.op(Op::Equal, {b.op(Op::BitOr, {in_items, in_length}), b.i32(0)});
}

}  // namespace

std::size_t Specializer::add_keyed_state(StateRecord& state, Each& each) {
  const Type* type = state.slot.type;
  StateRecord all = state;
  all.slot.type = types_.array(type);
  all.initial = {b_.zero(Scalar::Ref)};
  if (all.slot.each_depth++ == 0) {
    for (const ir::NodeId leaf : state.initial) all.slot.copy_initial.push_back(b_.bits(leaf).value_or(0));
  }
  const std::size_t outer = add_state(all, *each.outer);
  each.shares_state = each.shares_state || !state.slot.local;

  const ir::BodyId gather = b_.open(each.outer->body, b_.function()[each.body].bounds);
  const ir::NodeId from = match_of(b_, each, b_.function()[gather].params[0]);
  const ir::NodeId moved = b_.generate(gather, b_.item(all.current[0], layout(type), ir::Nodes{from}));
  const ir::NodeId aligned = b_.select(each.same_keys, all.current[0], moved);

  const ir::NodeId index = b_.function()[each.body].params[0];
  // A state that an edit has added or reset has no copies yet, though the keys are known.
  const ir::NodeId has_none = b_.op(ir::Op::Equal, {b_.op(ir::Op::Length, {all.current[0]}), b_.i32(0)});
  const ir::NodeId reordered = b_.op(ir::Op::Not, {each.same_keys});
  // One number for both reasons gives the kernel a single test that is the same for all its items.
  const ir::NodeId unsettled = b_.convert(b_.op(ir::Op::Or, {has_none, reordered}), Scalar::I32);
  const ir::NodeId unmatched =
      b_.both(reordered, b_.op(ir::Op::Less, {match_of(b_, each, index), b_.i32(0)}));
  const ir::NodeId is_new =
      b_.both(b_.op(ir::Op::Equal, {unsettled, b_.i32(1)}), b_.op(ir::Op::Or, {has_none, unmatched}));
  state.current = b_.select(is_new, state.initial, b_.item(aligned, layout(type), ir::Nodes{index}));
  each.members.push_back({outer, type, state.current});
  return each.members.size() - 1;
}

Signal Specializer::each(const Signals& operands, const Context& context) {
  if (context.stateless_in != ir::OriginId{}) {
    reporter_.fail(
        DiagCode::StateInLoop,
        "`each` keeps state, so it cannot be in the function of an array operation or loop",
        "make the outer operation an `each` too, or this one a `collect`",
        {{place(reporter_.user_origin(context.stateless_in)), "the function is given to this operation"}});
  }
  const Items source = items(operands[0].value, "`each`", true);
  const ir::NodeId present = operands[0].presence.node;
  const ir::BodyId key_body = b_.open(context.body, source.sizes);
  const Signal key = apply(operands[1], visit(source, key_body), inside(context, key_body));
  if (key.presence.can_be_absent) {
    reporter_.fail(DiagCode::CanBeAbsent, "the key of `each` must be always present",
                   "end it with a default: `... else 0`");
  }
  const Value* keys = generate(key, key_body, "each").value;
  // Items that are their own keys need no second array, and an unchanged one is then known at a glance.
  const bool own_keys = keys->shape == source.value->shape &&
                        values_.leaves(key.value) == values_.leaves(visit(source, key_body)[0]);
  if (own_keys) keys = source.value;

  Context& placed = contexts_.emplace_back(context);
  StateRecord old_keys{.origin = b_.origin, .context = &context, .initial = {b_.zero(Scalar::Ref)}};
  old_keys.slot.name = "each.keys";
  old_keys.slot.type = keys->shape->type;
  old_keys.slot.key = state_key();
  old_keys.slot.local = true;
  const std::size_t first_state = findings_.states.size();
  const std::size_t keys_state = add_state(old_keys, context);
  // Under a `restart`, forgetting the keys makes every copy a new one.
  const ir::NodeId known = restartable(context, keys_state, old_keys)[0];

  Each& each = eaches_.emplace_back(Each{.outer = &context, .body = b_.open(context.body, source.sizes)});
  const bool has_refs = std::ranges::count(keys->shape->type->item->leaves, Scalar::Ref) != 0;
  each.same_keys = has_refs || own_keys ? b_.op(ir::Op::ArraysEqual, {known, keys->leaves[0]})
                                        : keys_are(b_, known, key_body);
  set_next(context, keys_state, own_keys ? present : b_.both(present, b_.op(ir::Op::Not, {each.same_keys})),
           keys->leaves);
  each.matches = b_.op(ir::Op::MatchKeys, {known, keys->leaves[0]});
  placed.body = each.body;
  placed.each = &each;
  placed.restarts = ir::no_node;
  const Signal item = apply(operands[2], visit(source, each.body), placed);
  drain(each.pending);
  if (each.shares_state && !context.in_test) findings_.states[first_state].slot.local = false;

  // One kernel makes the results and every state's next array.
  const Type* type = values_.shapes.settle(item.value->shape);
  ir::Nodes results = values_.leaves(item.value);
  if (item.presence.can_be_absent) results.insert(results.begin(), item.presence.node);
  std::vector layouts{b_.module().layout(b_.types(results))};
  for (const Each::Member& member : each.members) {
    std::ranges::copy(member.next, std::back_inserter(results));
    layouts.push_back(layout(member.type));
  }
  b_.close(each.body, std::move(results), layouts);
  const ir::Nodes arrays =
      b_.results(b_.kernel(ir::Op::Generate, each.body), std::vector(layouts.size(), Scalar::Ref));
  for (std::size_t k = 0; k < each.members.size(); ++k)
    set_next(context, each.members[k].outer, present, {arrays[k + 1]});

  ir::NodeId collected = arrays[0];
  if (item.presence.can_be_absent) {
    const ir::BodyId filter = b_.open(context.body, source.sizes);
    b_.close(filter, b_.item(collected, layouts[0], b_.function()[filter].params), {layout(type)});
    collected = b_.result(b_.kernel(ir::Op::Collect, filter), 0, Scalar::Ref);
  }
  return {values_.typed(types_.array(type), ir::Nodes{collected}), operands[0].presence};
}

}  // namespace toco::specialize
