#include "compiler/specialize/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "compiler/ir/deep_stack.h"

namespace toco::specialize {
namespace {

using Kind = Value::Kind;
using Form = Shape::Form;

std::pair<Exact, Exact> range_of(Scalar type) {
  const Exact count = Exact{1} << (8 * size_of(type));
  return is_signed(type) ? std::pair{-count / 2, count / 2 - 1} : std::pair{Exact{0}, count - 1};
}

/// Whether an integer has no more significant bits than a float's significand.
bool is_exact(Exact value, Scalar type) {
  while (value != 0 && value % 2 == 0) value /= 2;
  const Exact limit = Exact{1} << (type == Scalar::F32 ? 24 : 53);
  return value < limit && value > -limit;
}

}  // namespace

std::string to_string(Exact value) { return fmt::format("{}", value); }

const Value* Value::field(std::string_view name) const {
  const auto found = std::ranges::lower_bound(shape->fields, name, {}, &ShapeField::name);
  if (found == shape->fields.end() || found->name != name) return nullptr;
  return fields[static_cast<std::size_t>(found - shape->fields.begin())];
}

std::vector<std::string> Value::field_names() const {
  std::vector<std::string> names;
  for (const ShapeField& entry : shape->fields) names.push_back(entry.name);
  return names;
}

const Value* Values::integer(Exact value, bool inexact) {
  const Form form = value > std::numeric_limits<std::int64_t>::max() ? Form::Huge : Form::Integer;
  return add({.kind = Kind::Integer, .shape = shapes.loose(form), .integer = value, .inexact = inexact});
}

const Value* Values::real(double value) {
  return add({.kind = Kind::Float, .shape = shapes.loose(Form::Float), .real = value});
}

const Value* Values::adjustable(const Value* literal, ir::NodeId live) {
  if (live == ir::no_node) return literal;
  Value made = *literal;
  made.live = live;
  return add(std::move(made));
}

const Value* Values::scalar(ir::NodeId node) {
  return add({.shape = shapes.of(builder_[node].type), .leaves = {node}});
}

const Value* Values::typed(const Type* type, std::span<const ir::NodeId> leaves) {
  if (type->kind != TypeKind::Record)
    return add({.shape = shapes.of(type), .leaves = {leaves.begin(), leaves.end()}});
  Value made{.kind = Kind::Record, .shape = shapes.of(type)};
  for (const Field& field : type->fields) {
    made.fields.push_back(typed(field.type, leaves.subspan(field.first_leaf, field.type->leaves.size())));
  }
  return add(std::move(made));
}

const Value* Values::record(NamedValues fields) {
  std::ranges::sort(fields, {}, &NamedValues::value_type::first);
  Value made{.kind = Kind::Record};
  std::vector<ShapeField> layout;
  for (auto& [name, value] : fields) {
    layout.push_back({std::move(name), value->shape});
    made.fields.push_back(value);
  }
  made.shape = shapes.record(std::move(layout));
  return add(std::move(made));
}

const Value* Values::deferred(const Shape* shape, std::function<ir::Nodes(const Type*)> make) {
  if (shape->type != nullptr) return typed(shape->type, make(shape->type));
  const Value* whole = add({.kind = Kind::Deferred, .shape = shape, .make = std::move(make)});
  if (shape->form != Form::Record) return whole;
  // Each field meets its type on its own.
  NamedValues fields;
  for (const ShapeField& field : shape->fields) {
    fields.emplace_back(field.name, deferred(field.shape, [this, whole, name = field.name](const Type* type) {
                          return leaves(whole, builder_.module().info.types->record({{name, type}}));
                        }));
  }
  return record(std::move(fields));
}

const Value* Values::choose(ir::NodeId condition, const Value* a, const Value* b, const Shape* shape) {
  if (a == b) return a;
  if (a->kind == Kind::Record && b->kind == Kind::Record) {
    Value made{.kind = Kind::Record, .shape = shape};
    for (std::size_t k = 0; k < a->fields.size(); ++k) {
      made.fields.push_back(choose(condition, a->fields[k], b->fields[k], shape->fields[k].shape));
    }
    return add(std::move(made));
  }
  return deferred(shape, [=, this](const Type* type) {
    const ir::Nodes first = leaves(a, type);
    return builder_.select(condition, first, leaves(b, type));
  });
}

ir::NodeId Values::literal(const Value& value, Scalar type) {
  double real = value.real;
  if (value.kind == Kind::Integer && is_integer(type)) {
    const auto [least, most] = range_of(type);
    if (value.integer < least || value.integer > most) {
      reporter_.fail(
          DiagCode::LiteralRange,
          fmt::format("{} does not fit {}, which holds {} to {}", value.integer, name_of(type), least, most),
          fmt::format("use a wider type, or write `{}({})` to wrap it", name_of(type), value.integer));
    }
    return builder_.constant(type, static_cast<Word>(value.integer & (most - least)));
  }
  if (value.kind == Kind::Integer) {
    if (value.inexact) {
      reporter_.fail(
          DiagCode::InexactQuotient,
          fmt::format("integer literals divide as integers, so this float would be {}", value.integer),
          "make one of them a float, as in `16.0 / 9`");
    }
    if (!is_exact(value.integer, type)) {
      reporter_.fail(DiagCode::LiteralRange,
                     fmt::format("{} cannot hold {} exactly", name_of(type), value.integer),
                     fmt::format("write `{}.0` to round it", value.integer));
    }
    real = static_cast<double>(value.integer);
  }
  return builder_.constant(type, type == Scalar::F32 ? to_word(static_cast<float>(real)) : to_word(real));
}

ir::Nodes Values::leaves(const Value* value, const Type* type) {
  ir::check_stack();
  ir::Nodes all;
  if (value->shape->form == Form::Anything) {
    for (const Scalar leaf : type->leaves) all.push_back(builder_.zero(leaf));
  } else if (value->kind == Kind::Record) {
    for (const Field& field : type->fields) {
      std::ranges::copy(leaves(value->field(field.name), field.type), std::back_inserter(all));
    }
  } else if (value->is_constant_literal()) {
    const ir::NodeId written = literal(*value, type->scalar());
    all.push_back(value->is_adjustable() ? builder_.convert(value->live, type->scalar()) : written);
  } else if (value->kind == Kind::Deferred) {
    if (const auto known = made_.find({value, type}); known != made_.end()) return known->second;
    all = made_[{value, type}] = value->make(type);
  } else if (value->shape->type == type) {
    all = value->leaves;
  } else {
    // A typed array of which only some fields are wanted cannot be in a shape that is still deferred.
    throw std::logic_error("specialize: " + describe(*value->shape) + " is not " + toco::to_string(*type));
  }
  return all;
}

ir::NodeId Values::wide(const Value* number) {
  const Shape& shape = *number->shape;
  if (!shape.is_literal()) return leaves(number).front();
  const Scalar integer_type = shape.form == Form::Huge ? Scalar::U64 : Scalar::I64;
  return leaves(number, shapes.of(shape.is_float() ? Scalar::F64 : integer_type)->type).front();
}

const Value* Values::settle(const Value* value) {
  return value->shape->type != nullptr ? value : typed(shapes.settle(value->shape), leaves(value));
}

}  // namespace toco::specialize
