// Type annotations, and the errors for values that do not fit.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/deep_stack.h"
#include "compiler/specialize/specializer.h"
#include "vm/asset.h"
#include "vm/shader.h"
#include "vm/values/typed.h"

namespace toco::specialize {
namespace {

using graph::NodeKind;

/// Looks for the innermost difference between two shapes, and says how to mend it.
std::string mismatch_fix(Shapes& shapes, const Shape& wanted, const Shape& found,
                         const std::string& path = "") {
  const std::string where = path.empty() ? "" : fmt::format("in the field `{}`, ", path.substr(1));
  if (wanted.form == Shape::Form::Array && found.form == Shape::Form::Array && wanted.rank == found.rank) {
    return mismatch_fix(shapes, *wanted.item, *found.item, path);
  }
  if (wanted.form == Shape::Form::Record && found.form == Shape::Form::Record) {
    for (const ShapeField& field : found.fields) {
      const auto other = std::ranges::find(wanted.fields, field.name, &ShapeField::name);
      if (other == wanted.fields.end())
        return fmt::format("{}only one of them has a field `{}`", where, field.name);
      if (shapes.unify(other->shape, field.shape) == nullptr) {
        return mismatch_fix(shapes, *other->shape, *field.shape, path + "." + field.name);
      }
    }
    for (const ShapeField& field : wanted.fields) {
      if (std::ranges::count(found.fields, field.name, &ShapeField::name) == 0) {
        return fmt::format("{}the field `{}` is missing", where, field.name);
      }
    }
  }
  if (wanted.is(TypeKind::Text)) return where + "turn it into a text with `text(x)` or \"{x}\"";
  if (wanted.is(TypeKind::Bool) && found.is_number()) return where + "compare it, as in `x != 0`";
  if (wanted.is_number() && (found.is_number() || found.is(TypeKind::Bool))) {
    const Shape& target = found.is_float() && !wanted.is_float() ? found : wanted;
    const std::string name = toco::to_string(*shapes.settle(&target));
    if (&target == &found) {
      return fmt::format(
          "{}numbers never convert silently: write `{}(x)` on the integer or `{}(x)` on the float", where,
          name, toco::to_string(*shapes.settle(&wanted)));
    }
    return fmt::format("{}numbers never convert silently: write `{}(x)`", where, name);
  }
  if (wanted.form == Shape::Form::Array && shapes.unify(wanted.item, &found) != nullptr)
    return where + "put it in an array: `[x]`";
  return fmt::format("{}use {} in place of {}", where, describe(wanted), describe(found));
}

}  // namespace

const Type* Specializer::named_type(ModuleId module, graph::NodeIndex alias) {
  Env& env = envs_[ir::index_of(module)];
  const Node& node = at(env, alias);
  const auto [entry, added] = named_types_.try_emplace({module, alias});
  std::optional<const Type*>& known = entry->second;
  if (!added && !known) {
    const At here(*this, env, alias);
    reporter_.fail(DiagCode::Recursion, fmt::format("the type `{}` contains itself", node.name),
                   "keep the parts in an array, and refer to them by index");
  }
  if (added) {
    try {
      if (!node.type) throw Failed{};
      const Node& definition = at(env, node.type->from);
      if (definition.kind != NodeKind::EnumType) return *(known = type_of(env, *node.type));
      std::vector<Field> cases;
      for (const graph::NodeIndex index : definition.members) {
        const Node& option = at(env, index);
        cases.push_back({option.name, option.type ? type_of(env, *option.type) : nullptr});
      }
      const At here(*this, env, alias);
      if (cases.empty())
        reporter_.fail(DiagCode::TypeMismatch, "an enum needs at least one case", "name one: `enum {none}`");
      known = values_.shapes.of(types_.enumeration(node.name, std::move(cases)))->type;
    } catch (const Failed&) {
      known = nullptr;
    }
  }
  if (known.value_or(nullptr) == nullptr) throw Failed{};
  return known.value_or(nullptr);
}

const Type* Specializer::type_of(Env& env, const graph::Wire& wire) {
  ir::check_stack();
  const Node& node = at(env, wire.from);
  if (names(env).faulty.contains(wire.from)) throw Failed{};
  if (node.kind == NodeKind::TypeAlias) return named_type(env.module, wire.from);
  if (node.kind == NodeKind::ArrayType) {
    return values_.shapes
        .array(values_.shapes.of(type_of(env, node.inputs[0])), static_cast<int>(node.number))
        ->type;
  }
  if (node.kind == NodeKind::RecordType) {
    std::vector<ShapeField> fields;
    for (const graph::Wire& field : node.inputs) {
      if (std::ranges::count(fields, field.label, &ShapeField::name) != 0) throw Failed{};
      fields.push_back({field.label, values_.shapes.of(type_of(env, field))});
    }
    return values_.shapes.record(std::move(fields))->type;
  }
  if (node.kind != NodeKind::TypeName) throw Failed{};
  const ModuleId home =
      node.inputs.empty() ? Project::prelude : project_[env.module].uses.at(node.inputs[0].from);
  const auto& defined = names_[ir::index_of(home)].types;
  if (const auto found = defined.find(node.name); found != defined.end())
    return named_type(home, found->second);
  if (node.name == Shader::type_name) return shader_type();
  if (node.name == Asset::type_name) return asset_type();
  if (node.name == values::type_name) return value_type();
  const int kind = builtin_type(node.name).value_or(0);
  return kind == static_cast<int>(TypeKind::Text) ? types_.text() : types_.scalar(static_cast<Scalar>(kind));
}

void Specializer::note_integer_starts(const Value* start, const Value* current, const std::string& fix) {
  if (start->shape->is_integer_literal()) integer_starts_[current->leaves[0]] = fix;
  for (std::size_t k = 0; k < start->fields.size(); ++k)
    note_integer_starts(start->fields[k], current->fields[k], fix);
}

/// The usual reason why an i32 meets a float: a state or accumulator that starts at `0` and not `0.0`.
std::string Specializer::float_start_fix(const Value* value, const Shape& other) {
  constexpr std::size_t max_search = 20;
  if (!value->shape->is(TypeKind::I32) || !other.is_float()) return {};
  ir::Nodes sources = value->leaves;
  for (std::size_t k = 0; k < std::min(sources.size(), max_search); ++k) {
    if (const auto found = integer_starts_.find(sources[k]); found != integer_starts_.end()) {
      return found->second + "; or, if it is meant to be whole, write `f32(x)` here";
    }
    const ir::Node& node = b_[sources[k]];
    if (node.type == Scalar::I32 && node.op != ir::Op::Item)
      sources.insert(sources.end(), node.operands.begin(), node.operands.end());
  }
  return {};
}

const Shape* Specializer::common(const Shape* a, const Shape* b, std::string_view what, std::string fix) {
  if (const Shape* shape = values_.shapes.unify(a, b)) return shape;
  reporter_.fail(DiagCode::TypeMismatch,
                 fmt::format("{} must have one type, but are {} and {}", what, describe(*a), describe(*b)),
                 fix.empty() ? mismatch_fix(values_.shapes, *a, *b) : std::move(fix));
}

ir::Nodes Specializer::convert(const Value* value, const Type* type, std::string_view what, std::string fix) {
  const Shape* wanted = values_.shapes.of(type);
  if (values_.shapes.unify(wanted, value->shape) == nullptr) {
    if (fix.empty()) fix = float_start_fix(value, *wanted);
    reporter_.fail(DiagCode::TypeMismatch,
                   fmt::format("{} is {}, but receives {}", what, describe(*wanted), describe(*value->shape)),
                   fix.empty() ? mismatch_fix(values_.shapes, *wanted, *value->shape) : std::move(fix));
  }
  return values_.leaves(value, type);
}

}  // namespace toco::specialize
