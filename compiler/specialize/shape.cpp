#include "compiler/specialize/shape.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/deep_stack.h"

namespace toco::specialize {

using Form = Shape::Form;

const Shape* Shapes::intern(Shape shape) {
  const Shape*& known = interned_[{shape.form, shape.form == Form::Atom ? shape.type : nullptr, shape.fields,
                                   shape.item, shape.rank}];
  if (known != nullptr) return known;
  const auto include = [&](const Shape* part) {
    shape.nesting = std::max(shape.nesting, part->nesting + 1);
    shape.parts += part->parts;
  };
  std::vector<Field> typed;
  for (const ShapeField& field : shape.fields) {
    include(field.shape);
    if (field.shape->type != nullptr) typed.push_back({field.name, field.shape->type});
  }
  if (shape.item != nullptr) include(shape.item);
  if (shape.form == Form::Atom) {
    for (const Field& option : shape.type->fields) {
      if (option.type != nullptr) include(of(option.type));
    }
  }
  if (shape.nesting > max_type_nesting)
    throw ir::TooLarge(fmt::format("a type nests over {} deep", max_type_nesting));
  if (shape.parts > max_type_parts)
    throw ir::TooLarge(fmt::format("a type has over {} parts", max_type_parts));
  if (shape.form == Form::Record && typed.size() == shape.fields.size()) shape.type = types_.record(typed);
  if (shape.item != nullptr && shape.item->type != nullptr)
    shape.type = types_.array(shape.item->type, shape.rank);
  return known = &shapes_.emplace_back(std::move(shape));
}

const Shape* Shapes::loose(Form form) { return intern({.form = form}); }

const Shape* Shapes::of(const Type* type) {
  const Shape*& known = of_types_[type];
  if (known != nullptr) return known;
  if (type->kind == TypeKind::Array) return known = array(of(type->item), type->rank);
  if (type->kind != TypeKind::Record) return known = intern({.form = Form::Atom, .type = type});
  std::vector<ShapeField> fields;
  for (const Field& field : type->fields) fields.push_back({field.name, of(field.type)});
  return known = record(std::move(fields));
}

const Shape* Shapes::record(std::vector<ShapeField> fields) {
  std::ranges::sort(fields, {}, &ShapeField::name);
  return intern({.form = Form::Record, .fields = std::move(fields)});
}

const Shape* Shapes::array(const Shape* item, int rank) {
  return intern({.form = Form::Array, .item = item, .rank = rank});
}

const Shape* Shapes::unify(const Shape* a, const Shape* b) {
  if (a == b) return a;
  if (a->form > b->form) std::swap(a, b);
  if (a->form == Form::Anything) return b;
  if (a->is_integer_literal()) return b->is_number() ? b : nullptr;
  if (a->form == Form::Float) return b->is_float() ? b : nullptr;
  if (a->form != b->form || a->form == Form::Atom) return nullptr;
  if (a->form == Form::Array) {
    const Shape* item = a->rank == b->rank ? unify(a->item, b->item) : nullptr;
    return item != nullptr ? array(item, a->rank) : nullptr;
  }
  if (!std::ranges::equal(a->fields, b->fields, {}, &ShapeField::name, &ShapeField::name)) return nullptr;
  std::vector<ShapeField> fields = a->fields;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    fields[k].shape = unify(a->fields[k].shape, b->fields[k].shape);
    if (fields[k].shape == nullptr) return nullptr;
  }
  return record(std::move(fields));
}

const Type* Shapes::settle(const Shape* shape) {
  if (shape->type != nullptr) return shape->type;
  if (shape->form == Form::Array) return types_.array(settle(shape->item), shape->rank);
  if (shape->form != Form::Record)
    return types_.scalar(shape->form == Form::Float ? Scalar::F32 : Scalar::I32);
  std::vector<Field> fields;
  for (const ShapeField& field : shape->fields) fields.push_back({field.name, settle(field.shape)});
  return types_.record(std::move(fields));
}

std::string describe(const Shape& shape) {
  if (shape.type != nullptr) return to_string(*shape.type);
  if (shape.form == Form::Anything) return "the item of an empty array";
  if (shape.item != nullptr && shape.item->form == Form::Anything) return "[]";
  if (shape.is_literal()) return shape.form == Form::Float ? "a float literal" : "an integer literal";
  if (shape.form == Form::Array) {
    return fmt::format("[{}{}]", describe(*shape.item),
                       shape.rank > 1 ? fmt::format(", {}", shape.rank) : "");
  }
  std::string fields;
  for (const ShapeField& field : shape.fields) {
    fields += fmt::format("{}{}: {}", fields.empty() ? "" : ", ", field.name, describe(*field.shape));
  }
  return "{" + fields + "}";
}

}  // namespace toco::specialize
