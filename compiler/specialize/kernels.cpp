// The array operations and loops that take a function. All become kernels over indices.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/rewriter.h"
#include "compiler/specialize/specializer.h"

namespace toco::specialize {
namespace {

ir::Nodes prepend(ir::NodeId first, ir::Nodes rest) {
  rest.insert(rest.begin(), first);
  return rest;
}

/// Whether `condition`, a node of `body`, is true at every index.
ir::NodeId holds_for_all(ir::Builder& b, ir::NodeId condition, ir::BodyId body) {
  const ir::Body shape = b.function()[body];
  if (b[condition].scope != body) {
    for (const ir::NodeId size : shape.bounds)
      condition = b.op(ir::Op::Or, {b.op(ir::Op::Equal, {size, b.i32(0)}), condition});
    return condition;
  }
  ir::NodeId count = b.i32(1);
  for (const ir::NodeId size : shape.bounds) count = b.op(ir::Op::Multiply, {count, size});
  const ir::BodyId check = b.open(shape.parent, {count}, std::vector{Scalar::Bool});
  const ir::Nodes params = b.function()[check].params;
  ir::Rewriter copier(b.function(), b);
  const ir::NodeId here = copier.rewrite(
      condition, copier.enter(body, copier.root(), check, b.unflatten(params[0], shape.bounds)));
  b.close(check, {params[1], here});
  return b.result(b.kernel(ir::Op::Loop, check, {b.boolean(true)}), 0, Scalar::Bool);
}

}  // namespace

const Context& Specializer::inside(const Context& context, ir::BodyId body) {
  Context& inner = contexts_.emplace_back(context);
  inner.body = body;
  inner.stateless_in = b_.origin;
  return inner;
}

std::vector<const Value*> Specializer::visit(const Items& source, ir::BodyId body) {
  const ir::Body& kernel = b_.function()[body];
  const ir::Nodes at(kernel.params.begin(), kernel.params.begin() + std::ssize(kernel.bounds));
  std::vector<const Value*> arguments{item_at(source.value, at)};
  for (const ir::NodeId coordinate :
       at.size() == source.sizes.size() ? at : b_.unflatten(at[0], source.sizes)) {
    arguments.push_back(values_.scalar(coordinate));
  }
  return arguments;
}

Signal Specializer::generate(const Signal& result, ir::BodyId body, std::string_view what) {
  const int depth = b_.function()[body].depth;
  Presence presence{
      result.presence.node, result.presence.can_be_absent, result.presence.varies, {}, result.presence.gates};
  if ((presence.varies >> depth & 1) != 0) {
    reporter_.fail(
        DiagCode::PresenceVaries,
        fmt::format("the function of `{}` can be present for one item and absent for another", what),
        "give the others a value with `else`, or leave them out with `collect`");
  }
  if (presence.can_be_absent) presence.node = holds_for_all(b_, presence.node, body);
  const Type* type = types_.array(values_.shapes.settle(result.value->shape),
                                  static_cast<int>(b_.function()[body].bounds.size()));
  return {values_.typed(type, ir::Nodes{b_.generate(body, values_.leaves(result.value))}), presence};
}

Signal Specializer::grid(const Signals& operands, const Context& context) {
  ir::Nodes sizes;
  for (std::size_t k = 0; k + 1 < operands.size(); ++k)
    sizes.push_back(count_of(operands[k].value, "a grid's size"));
  const ir::BodyId body = b_.open(context.body, sizes);
  std::vector<const Value*> position;
  for (const ir::NodeId param : b_.function()[body].params) position.push_back(values_.scalar(param));
  const Signal made = generate(apply(operands.back(), position, inside(context, body)), body, "grid");
  return {made.value, both(b_, all_present(operands), made.presence)};
}

Signal Specializer::map(const Signals& operands, const Context& context) {
  const Items source = items(operands[0].value, "`map`");
  const ir::BodyId body = b_.open(context.body, source.sizes);
  const Signal made = generate(apply(operands[1], visit(source, body), inside(context, body)), body, "map");
  return {made.value, both(b_, operands[0].presence, made.presence)};
}

Signal Specializer::sort(const Signals& operands, const Context& context) {
  const Items source = items(operands[0].value, "`sort`", true);
  const ir::BodyId body = b_.open(context.body, source.sizes);
  const Signal key = apply(operands[1], visit(source, body), inside(context, body));
  if (!key.value->shape->is_number() && !key.value->shape->is(TypeKind::Text)) {
    reporter_.fail(DiagCode::TypeMismatch,
                   "a key of `sort` is a number or a text, but this is " + describe(*key.value->shape),
                   "`sort` is stable: to order by two keys, sort by the lesser one first");
  }
  const Signal keys = generate(key, body, "sort");
  const Value* sorted = values_.deferred(source.value->shape, [=, this](const Type* type) {
    return ir::Nodes{b_.add({.op = ir::Op::Sort,
                             .type = Scalar::Ref,
                             .layout = layout(type->item),
                             .imm = ir::index_of(keys.value->shape->type->item->leaves[0]),
                             .operands = {values_.leaves(source.value, type)[0], keys.value->leaves[0]}})};
  });
  return {sorted, both(b_, operands[0].presence, keys.presence)};
}

Signal Specializer::collect(const Signals& operands, const Context& context) {
  const Items source = items(operands[0].value, "`collect`");
  const ir::BodyId body = b_.open(context.body, {source.length});
  const Signal item = apply(operands[1], visit(source, body), inside(context, body));
  const Type* type = values_.shapes.settle(item.value->shape);
  b_.close(body, prepend(item.presence.node, values_.leaves(item.value)), {layout(type)});
  const ir::NodeId kernel = b_.kernel(ir::Op::Collect, body);
  if (item.presence.can_be_absent) findings_.captures.push_back({kernel, item.presence.node, b_.origin});
  return {values_.typed(types_.array(type), ir::Nodes{b_.result(kernel, 0, Scalar::Ref)}),
          operands[0].presence};
}

Signal Specializer::accumulate(graph::Op op, const Signals& operands, const Context& context) {
  const bool is_loop = op == graph::Op::Loop;
  const bool is_scan = op == graph::Op::Scan;
  const std::string what = fmt::format("`{}`", info(op).spelling);
  const Items source = is_loop ? Items{.length = count_of(operands[0].value, "the limit of `loop`")}
                               : items(operands[0].value, what, is_scan);
  const Value* start = settle_start(operands[1].value);
  const Type* type = start->shape->type;

  const ir::BodyId body = b_.open(context.body, {source.length}, type->leaves);
  const ir::Nodes params = b_.function()[body].params;
  const ir::Nodes current(params.begin() + 1, params.end());
  std::vector<const Value*> arguments =
      is_loop ? std::vector{values_.scalar(params[0])} : visit(source, body);
  arguments.insert(arguments.begin(), values_.typed(type, current));
  if (start != operands[1].value)
    note_integer_starts(operands[1].value, arguments[0],
                        "the start of " + what + " fixes its type: write `0.0` there for a float");
  const Signal step = apply(operands[2], arguments, inside(context, body));
  const std::string fix =
      operands[1].value == start ? "" : "the start fixes its type: write `0.0` for a float, or `u32(0)`";
  ir::Nodes next = convert(step.value, type, "the accumulator of " + what, fix);
  for (std::size_t k = 0; k < next.size(); ++k) {
    if (!is_loop || type->leaves[k] == Scalar::Ref)
      next[k] = b_.select(step.presence.node, next[k], current[k]);
  }
  b_.close(body, prepend(is_loop ? step.presence.node : b_.boolean(true), next),
           is_scan ? std::vector{layout(type)} : std::vector<ir::LayoutId>{});

  const ir::NodeId kernel = b_.kernel(is_scan ? ir::Op::Scan : ir::Op::Loop, body, values_.leaves(start));
  if (step.presence.can_be_absent && !is_scan)
    findings_.captures.push_back({kernel, step.presence.node, b_.origin});
  const Type* result = is_scan ? types_.array(type) : type;
  return {values_.typed(result, b_.results(kernel, result->leaves)), all_present(operands)};
}

Signal Specializer::reduce(const Signals& operands, const Context& context) {
  const bool is_sum = operands.size() == 1;
  const auto add = [&](const Value* a, const Value* b) {
    return operate(graph::Op::Add, {constant(a), constant(b)}, context);
  };
  if (is_sum && operands[0].value->kind == Value::Kind::Record) {
    const Value* total = nullptr;
    for (const Value* field : operands[0].value->fields)
      total = total == nullptr ? field : add(total, field).value;
    return {total != nullptr ? total : values_.integer(0), operands[0].presence};
  }
  const Items source = items(operands[0].value, is_sum ? "`sum`" : "`reduce`");
  const Shape* shape = source.value->shape->item;
  if (!is_sum) shape = common(shape, operands[1].value->shape, "the items and the zero of `reduce`");
  const Type* type = values_.shapes.settle(shape);
  ir::Nodes zero;
  for (const Scalar leaf : type->leaves) zero.push_back(b_.zero(leaf));
  if (!is_sum) zero = values_.leaves(operands[1].value, type);

  const ir::BodyId body = b_.open(context.body, {source.length});
  b_.close(body, values_.leaves(visit(source, body)[0], type));
  const ir::BodyId combine = b_.open(context.body, {});
  std::vector<const Value*> pair;
  while (pair.size() < 2) {
    ir::Nodes params;
    for (const Scalar leaf : type->leaves) params.push_back(b_.add_param(combine, leaf));
    pair.push_back(values_.typed(type, params));
  }
  const Signal joined = is_sum ? add(pair[0], pair[1]) : apply(operands[2], pair, inside(context, combine));
  if (joined.presence.can_be_absent) {
    reporter_.fail(DiagCode::CanBeAbsent, "the function of `reduce` must be always present",
                   "end it with a default, as in `... else a`");
  }
  b_.close(combine, convert(joined.value, type, "an item of `reduce`"));
  return {values_.typed(type, b_.results(b_.kernel(ir::Op::Reduce, body, zero, combine), type->leaves)),
          all_present(operands)};
}

Signal Specializer::scatter(const Signals& operands, const Context& context) {
  const Shape& target = array_shape(operands[0].value, "`scatter`");
  const Items updates = items(operands[1].value, "the second argument of `scatter`", true);
  const Shape& form = *updates.value->shape->item;
  if (form.form == Shape::Form::Anything) return {operands[0].value, all_present(operands)};
  const auto value_field = std::ranges::find(form.fields, "value", &ShapeField::name);
  if (value_field == form.fields.end() || std::ranges::count(form.fields, "at", &ShapeField::name) == 0) {
    reporter_.fail(DiagCode::TypeMismatch,
                   "an update of `scatter` is a record `{at, value}`, but these are " + describe(form),
                   "write `map(xs, x => {at: ..., value: ...})`");
  }
  const bool combines = operands.size() == 3;
  const Shape* shape = values_.shapes.unify(target.item, value_field->shape);
  if (shape == nullptr)
    shape = combines ? target.item
                     : common(target.item, value_field->shape, "the array's items and the new ones");
  const Type* item = values_.shapes.settle(shape);
  const Type* type = types_.array(item, target.rank);

  const ir::BodyId body = b_.open(context.body, {updates.length}, item->leaves);
  const ir::Nodes old(b_.function()[body].params.begin() + 1, b_.function()[body].params.end());
  const Value* update = visit(updates, body)[0];
  ir::Nodes results = coordinates(target, std::vector{update->field("at")});
  const Signal next =
      combines ? apply(operands[2], {values_.typed(item, old), update->field("value")}, inside(context, body))
               : constant(update->field("value"));
  std::ranges::copy(b_.select(next.presence.node, convert(next.value, item, "an item of the array"), old),
                    std::back_inserter(results));
  b_.close(body, std::move(results), {layout(item)});
  const ir::NodeId kernel = b_.kernel(ir::Op::Scatter, body, values_.leaves(operands[0].value, type));
  return {values_.typed(type, ir::Nodes{b_.result(kernel, 0, Scalar::Ref)}), all_present(operands)};
}

}  // namespace toco::specialize
