// The array operations that take no function.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/specialize/specializer.h"

namespace toco::specialize {
namespace {

using Form = Shape::Form;

constexpr std::string_view axes[] = {"x", "y", "z"};

ir::NodeId make_array(ir::Builder& b, ir::Op op, ir::Nodes operands) {
  return b.add({.op = op, .type = Scalar::Ref, .operands = std::move(operands)});
}

}  // namespace

Signal Specializer::array_literal(Env& env, const Node& node) {
  Signals items = evaluate_all(env, node.inputs);
  const Shape* shape = values_.shapes.loose(Form::Anything);
  for (std::size_t k = 0; k < items.size(); ++k) {
    if (items[k].value->shape == shape) continue;
    const At item(*this, env, node.inputs[k]);
    shape = common(shape, items[k].value->shape, "the items of an array");
  }
  return constant(
      values_.deferred(values_.shapes.array(shape), [this, items = std::move(items)](const Type* type) {
        ir::Node literal{.op = ir::Op::Literal, .type = Scalar::Ref, .layout = layout(type->item)};
        for (const Signal& item : items) {
          literal.operands.push_back(item.presence.node);
          std::ranges::copy(values_.leaves(item.value, type->item), std::back_inserter(literal.operands));
        }
        return ir::Nodes{b_.add(std::move(literal))};
      }));
}

const Shape& Specializer::array_shape(const Value* value, std::string_view what, bool one_dimension) {
  const Shape& shape = *value->shape;
  if (shape.form != Form::Array) {
    std::string fix = "put it in an array: `[x]`";
    if (shape.is(TypeKind::Text)) fix = "write `bytes(t)` for a text's bytes";
    if (shape.is_integer()) fix = "write `range(n)` for the numbers below n";
    reporter_.fail(DiagCode::TypeMismatch,
                   fmt::format("{} needs an array, but gets {}", what, describe(shape)), fix);
  }
  if (one_dimension && shape.rank != 1) {
    reporter_.fail(DiagCode::TypeMismatch,
                   fmt::format("{} is for one dimension, but gets the grid {}", what, describe(shape)),
                   "write `collect(g, x => x)` for a grid's items, row by row");
  }
  return shape;
}

Specializer::Items Specializer::items(const Value* value, std::string_view what, bool one_dimension) {
  const auto rank = static_cast<std::size_t>(array_shape(value, what, one_dimension).rank);
  // Literals may yet take any type, so the array is measured without its fields, or as i64 and f64.
  const auto widest = [&](const auto& self, const Shape* shape) -> const Type* {
    if (shape->type != nullptr) return shape->type;
    if (shape->form == Form::Array) return types_.array(self(self, shape->item), shape->rank);
    if (shape->form == Form::Record) return types_.record({});
    return types_.scalar(shape->form == Form::Float  ? Scalar::F64
                         : shape->form == Form::Huge ? Scalar::U64
                                                     : Scalar::I64);
  };
  const ir::NodeId array = values_.leaves(value, widest(widest, value->shape))[0];
  return {value, b_.sizes(array, rank), b_.op(ir::Op::Length, {array})};
}

ir::NodeId Specializer::index_of(const Value* value) {
  if (!value->shape->is_integer()) {
    reporter_.fail(DiagCode::TypeMismatch,
                   fmt::format("an index must be an integer, but this is {}", describe(*value->shape)),
                   value->shape->is_float() ? "write `i32(floor(x))`" : "write `i32(x)`");
  }
  const ir::NodeId index = values_.wide(value);
  const ir::NodeId narrow = b_.convert(index, Scalar::I32);
  if (size_of(b_[index].type) < 8) return narrow;
  const ir::NodeId fits =
      b_.op(ir::Op::Less, {b_.convert(index, Scalar::U64), b_.constant(Scalar::U64, max_array_items)});
  return b_.select(fits, narrow, b_.i32(-1));
}

ir::NodeId Specializer::count_of(const Value* value, std::string_view what) {
  if (!value->shape->is_integer()) {
    reporter_.fail(DiagCode::TypeMismatch,
                   fmt::format("{} must be an integer, but is {}", what, describe(*value->shape)),
                   "write `i32(x)`");
  }
  ir::NodeId count = values_.wide(value);
  const Scalar type = b_[count].type;
  if (type != Scalar::I32 && type != Scalar::U8)
    count = b_.op(ir::Op::Min, {count, b_.constant(type, max_array_items)});
  if (is_signed(type)) count = b_.op(ir::Op::Max, {count, b_.zero(type)});
  return b_.convert(count, Scalar::I32);
}

ir::Nodes Specializer::coordinates(const Shape& array, std::span<const Value* const> position) {
  const auto rank = static_cast<std::size_t>(array.rank);
  std::vector<const Value*> parts(position.begin(), position.end());
  if (rank > 1 && parts.size() == 1 && parts[0]->kind == Value::Kind::Record &&
      std::ranges::equal(parts[0]->field_names(), std::span(axes).first(rank))) {
    parts = position[0]->fields;
  }
  if (parts.size() != rank) {
    constexpr std::string_view forms[] = {"one index, as in `xs[i]`", "`x, y`, or one `{x, y}`",
                                          "`x, y, z`, or one `{x, y, z}`"};
    reporter_.fail(DiagCode::Arguments, fmt::format("this is not a position in {}", describe(array)),
                   fmt::format("give {}", forms[rank - 1]));
  }
  ir::Nodes nodes;
  for (const Value* part : parts) nodes.push_back(index_of(part));
  return nodes;
}

const Value* Specializer::item_at(const Value* array, const ir::Nodes& coordinates, ir::OriginId read) {
  return values_.deferred(array->shape->item, [=, this](const Type* type) {
    const ir::NodeId whole = values_.leaves(array, types_.array(type, array->shape->rank))[0];
    ir::Nodes leaves = b_.item(whole, layout(type), coordinates);
    note_read(read, whole, coordinates, leaves);
    return leaves;
  });
}

Signal Specializer::get(const Signals& operands) {
  const Items source = items(operands[0].value, "`get`");
  std::vector<const Value*> position;
  for (const Signal& signal : std::span(operands).subspan(1)) position.push_back(signal.value);
  const ir::Nodes at = coordinates(*source.value->shape, position);
  Presence inside = gate(b_, b_.within(at, source.sizes));
  for (const ir::NodeId coordinate : at) inside.varies |= b_[coordinate].depths;
  const Presence given = all_present(operands);
  Presence presence = both(b_, given, inside);
  presence.gates = note_gate(inside.node, given);
  return {item_at(source.value, at), presence};
}

const Value* Specializer::set(const std::vector<const Value*>& operands) {
  const Value* array = operands.front();
  const Value* item = operands.back();
  const Shape& shape = array_shape(array, "`set`");
  const ir::Nodes at = coordinates(shape, std::span(operands).subspan(1, operands.size() - 2));
  const Shape* unified =
      values_.shapes.array(common(shape.item, item->shape, "the array's items and the new one"), shape.rank);
  const Type* type = values_.shapes.settle(unified);
  ir::Node node{.op = ir::Op::Set,
                .type = Scalar::Ref,
                .layout = layout(type->item),
                .imm = at.size(),
                .operands = values_.leaves(array, type)};
  std::ranges::copy(at, std::back_inserter(node.operands));
  std::ranges::copy(values_.leaves(item, type->item), std::back_inserter(node.operands));
  return values_.typed(type, ir::Nodes{b_.add(std::move(node))});
}

const Value* Specializer::join(const Value* a, const Value* b) {
  const Shape* shape = common(a->shape, b->shape, "the two sides of `++`");
  if (!shape->is(TypeKind::Text)) array_shape(a->shape->form == Form::Anything ? b : a, "`++`", true);
  return values_.deferred(shape, [=, this](const Type* type) {
    return ir::Nodes{
        make_array(b_, ir::Op::Concat, {values_.leaves(a, type)[0], values_.leaves(b, type)[0]})};
  });
}

const Value* Specializer::array_function(graph::Op op, const std::vector<const Value*>& operands) {
  using graph::Op;
  const Value* first = operands[0];
  const std::string what = fmt::format("`{}`", info(op).spelling);
  const bool is_text = first->shape->is(TypeKind::Text);
  const Type* bytes = types_.array(types_.scalar(Scalar::U8));
  if (op == Op::Bytes) return values_.typed(bytes, convert(first, types_.text(), "the argument of `bytes`"));
  if (op == Op::FromBytes)
    return values_.typed(types_.text(), convert(first, bytes, "the argument of `from_bytes`"));
  if (op == Op::Len)
    return values_.scalar(is_text ? b_.op(ir::Op::Length, first->leaves) : items(first, what).length);
  if (op == Op::Size) {
    const ir::Nodes sizes = items(first, what).sizes;
    if (sizes.size() == 1)
      reporter_.fail(DiagCode::TypeMismatch, "`size` is for grids, but gets " + describe(*first->shape),
                     "write `len(xs)`");
    NamedValues fields;
    for (const ir::NodeId size : sizes) fields.emplace_back(axes[fields.size()], values_.scalar(size));
    return values_.record(std::move(fields));
  }
  if (op == Op::Slice) {
    if (!is_text) array_shape(first, what, true);
    const ir::NodeId from = count_of(operands[1], "a bound of `slice`");
    const ir::NodeId to = count_of(operands[2], "a bound of `slice`");
    return values_.deferred(first->shape, [=, this](const Type* type) {
      return ir::Nodes{make_array(b_, ir::Op::Slice, {values_.leaves(first, type)[0], from, to})};
    });
  }
  const Shape* inner = array_shape(first, what, true).item;
  if (inner->form == Form::Anything) return first;
  if (inner->rank != 1 && !inner->is(TypeKind::Text)) {
    reporter_.fail(DiagCode::TypeMismatch,
                   "`flatten` joins an array of arrays, but gets " + describe(*first->shape),
                   "use the array as it is");
  }
  return values_.deferred(inner, [=, this](const Type* type) {
    return ir::Nodes{make_array(b_, ir::Op::Flatten, values_.leaves(first, types_.array(type)))};
  });
}

}  // namespace toco::specialize
