// Expressions other than calls and operators.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compiler/graph/walk.h"
#include "compiler/ir/deep_stack.h"
#include "compiler/specialize/specializer.h"

namespace toco::specialize {
namespace {

using graph::NodeKind;
using Kind = Value::Kind;

constexpr std::string_view axes = "xyzw";

std::vector<std::string> case_names(const Type& type) {
  std::vector<std::string> names;
  for (const Field& option : type.fields) names.push_back(option.name);
  return names;
}

}  // namespace

Signal Specializer::evaluate(Env& env, const graph::Wire& wire) {
  ir::check_stack();
  if (++expansion_ > expansion_limit_) {
    throw ir::TooLarge(
        fmt::format("the program has over {} nodes once its calls are expanded", max_expansion));
  }
  const NodeKind kind = at(env, wire.from).kind;
  if (kind > NodeKind::Expect) {
    const At here(*this, env, wire.from);
    return note(env, wire.from, expression(env, wire.from));
  }
  Thunk& thunk = member(env, wire.from);
  if (thunk.status != Thunk::Status::Running) return force(thunk);
  const At use(*this, env, wire);
  fail_cycle(thunk);
}

Signal Specializer::data(const Signal& signal) {
  const Value& value = *signal.value;
  if (value.shape != nullptr) return signal;
  if (value.kind == Kind::Outs) return outs_as_record(signal);
  if (value.kind == Kind::Module) {
    reporter_.fail(DiagCode::NotAValue, "a module is not a value",
                   "name something in it, as in `module.name`");
  }
  if (value.kind == Kind::Enum)
    reporter_.fail(DiagCode::NotAValue, "a type is not a value", "name one of its cases");
  if (value.kind == Kind::Case) {
    const Field& option = value.type->fields[static_cast<std::size_t>(value.integer)];
    reporter_.fail(DiagCode::NotAValue,
                   fmt::format("the case `{}` holds {}", option.name, toco::to_string(*option.type)),
                   fmt::format("give it one: `{}.{}(...)`", value.type->name, option.name));
  }
  reporter_.fail(DiagCode::NotAValue, "a function can be called or passed to a function, but is not a value",
                 "call it, as in `f(x)`");
}

Signal Specializer::evaluate_data(Env& env, const graph::Wire& wire) {
  Signal signal = evaluate(env, wire);
  if (signal.value->shape != nullptr) return signal;
  const At use(*this, env, wire);
  return data(signal);
}

Signals Specializer::evaluate_all(Env& env, std::span<const graph::Wire> wires) {
  Signals signals;
  for (const graph::Wire& wire : wires) {
    try {
      signals.push_back(evaluate_data(env, wire));
    } catch (const Failed&) {
      failed_ = true;  // The other operands may have errors of their own.
    }
  }
  if (signals.size() != wires.size()) throw Failed{};
  return signals;
}

Presence Specializer::all_present(std::span<const Signal> signals) {
  Presence presence = always(b_);
  for (const Signal& signal : signals) presence = both(b_, presence, signal.presence);
  return presence;
}

Signal Specializer::expression(Env& env, graph::NodeIndex index) {
  const Node& node = at(env, index);
  const NodeKind kind = node.kind;
  if (names(env).bypassed.contains(index)) {
    if (const auto input = graph::passed_through(project_[env.module].graph, index))
      return evaluate(env, node.inputs[*input]);
  }
  if (kind == NodeKind::Block) return block(env, index);
  if (kind == NodeKind::Hole || names(env).faulty.contains(index)) throw Failed{};
  if (kind == NodeKind::Operator) return operate(node.op, evaluate_all(env, node.inputs), *env.context);
  if (kind == NodeKind::Integer || kind == NodeKind::Float || kind == NodeKind::Bool)
    return constant(literal(node));
  if (kind == NodeKind::Text) return constant(values_.typed(types_.text(), ir::Nodes{b_.text(node.text)}));
  if (kind == NodeKind::Template) return text_template(env, node);
  if (kind == NodeKind::Name) return global(env, node);
  if (kind == NodeKind::Call) return call_node(env, node);
  if (kind == NodeKind::Field) return field(env, node);
  if (kind == NodeKind::Array) return array_literal(env, node);
  if (kind == NodeKind::Record) return record(env, node);
  if (kind == NodeKind::With) return with(env, node);
  if (kind == NodeKind::Lambda)
    return constant(values_.add({.kind = Kind::Function, .node = index, .env = &env}));
  if (kind != NodeKind::Index) throw std::logic_error("specialize: a type stands where a value should");
  return indexed(env, node);
}

Signal Specializer::indexed(Env& env, const Node& node) {
  const Signals operands = evaluate_all(env, node.inputs);
  std::vector<const Value*> position;
  for (const Signal& signal : std::span(operands).subspan(1)) position.push_back(signal.value);
  const Value* array = operands[0].value;
  return {item_at(array, coordinates(array_shape(array, "`[]`"), position), b_.origin),
          all_present(operands)};
}

Signal Specializer::global(const Env& env, const Node& node) {
  Env& prelude = envs_[ir::index_of(Project::prelude)];
  if (const auto found = names(prelude).values.find(node.name); found != names(prelude).values.end()) {
    return force(member(prelude, found->second));
  }
  const std::optional<graph::Op> op = graph::find_builtin(node.name, env.module == Project::prelude);
  if (!op) return force(member(prelude, names(prelude).types.at(node.name)));
  if (info(*op).notation == graph::Notation::Source) return operate(*op, {}, *env.context);
  return constant(values_.add({.kind = Kind::Builtin, .op = *op}));
}

Signal Specializer::field(Env& env, const Node& node) {
  const graph::Wire& wire = node.inputs[0];
  const Node& owner = at(env, wire.from);
  const Signal whole = evaluate(env, wire);
  const Value& value = *whole.value;
  if (value.kind == Kind::Module) {
    const ModuleNames& theirs = names(*value.env);
    for (const auto* defined : {&theirs.values, &theirs.types}) {
      if (const auto found = defined->find(node.name); found != defined->end())
        return force(member(*value.env, found->second));
    }
    reporter_.fail(DiagCode::UnknownName,
                   fmt::format("the module has no function, let or type `{}`", node.name),
                   "check its spelling in " + project_[value.env->module].path);
  }
  if (value.kind == Kind::Enum) {
    if (value.type->kind == TypeKind::Enum) return enum_case(value.type, node.name);
    reporter_.fail(DiagCode::NotAValue, fmt::format("`{}` is a type, and not an enum", owner.name),
                   "fields are read from a value of the type");
  }
  if (value.kind != Kind::Outs) return data_field(data(whole), node.name);
  std::vector<std::string> outs;
  for (Thunk& thunk : value.env->members) {
    const Node& out = at(*value.env, thunk.node);
    if (out.kind != NodeKind::Output) continue;
    if (out.name == node.name) return force(thunk);
    outs.push_back(out.name);
  }
  if (node.name.find_first_not_of(axes) == std::string::npos) return data_field(data(whole), node.name);
  reporter_.fail(DiagCode::UnknownField, fmt::format("the block has no out `{}`", node.name),
                 suggest(node.name, outs, "its outs are " + quoted_list(outs)));
}

Signal Specializer::data_field(const Signal& whole, const std::string& name) {
  const Value& value = *whole.value;
  if (value.shape->is(TypeKind::Enum)) {
    const Type* type = value.shape->type;
    const Field* option = type->find(name);
    if (option == nullptr) return enum_case(type, name);
    const Value* payload =
        option->type == nullptr
            ? values_.scalar(b_.boolean(true))
            : values_.typed(option->type,
                            std::span(value.leaves).subspan(option->first_leaf, option->type->leaves.size()));
    const auto index = static_cast<std::size_t>(option - type->fields.data());
    Presence presence = in_case(b_, whole.presence, type, value.leaves[0], index);
    const ir::NodeId matches =
        b_.op(ir::Op::Equal, {value.leaves[0], b_.i32(static_cast<std::int32_t>(index))});
    presence.gates = note_gate(matches, whole.presence);
    return {payload, presence};
  }
  if (value.kind != Kind::Record) {
    const bool wants_length = name == "length" || name == "len" || name == "size" || name == "count";
    reporter_.fail(DiagCode::UnknownField, fmt::format("{} has no field `{}`", describe(*value.shape), name),
                   wants_length
                       ? "write `len(x)`"
                       : fmt::format("only records have fields; to call a function, write `{}(x)`", name));
  }
  if (const Value* found = value.field(name)) return {found, whole.presence};
  NamedValues picked;
  for (std::size_t k = 0; k < name.size() && k < axes.size() && axes.find(name[k]) != std::string::npos;
       ++k) {
    if (const Value* found = value.field(name.substr(k, 1))) picked.emplace_back(axes.substr(k, 1), found);
  }
  if (picked.size() == name.size()) return {values_.record(std::move(picked)), whole.presence};
  reporter_.fail(DiagCode::UnknownField, fmt::format("the record has no field `{}`", name),
                 suggest(name, value.field_names(), "its fields are " + quoted_list(value.field_names())));
}

Signal Specializer::enum_case(const Type* type, const std::string& name) {
  const Field* option = type->find(name);
  if (option == nullptr) {
    reporter_.fail(DiagCode::UnknownField, fmt::format("the enum `{}` has no case `{}`", type->name, name),
                   suggest(name, case_names(*type), "its cases are " + quoted_list(case_names(*type))));
  }
  const auto index = static_cast<std::size_t>(option - type->fields.data());
  if (option->type == nullptr) return constant(build_case(type, index, nullptr));
  return constant(values_.add({.kind = Kind::Case, .integer = index, .type = type}));
}

const Value* Specializer::build_case(const Type* type, std::size_t index, const Value* payload) {
  ir::Nodes leaves;
  for (const Scalar leaf : type->leaves) leaves.push_back(b_.zero(leaf));
  leaves[0] = b_.i32(static_cast<std::int32_t>(index));
  if (payload != nullptr) {
    const Field& option = type->fields[index];
    std::ranges::copy(convert(payload, option.type, fmt::format("the case `{}`", option.name)),
                      leaves.begin() + static_cast<std::ptrdiff_t>(option.first_leaf));
  }
  return values_.typed(type, leaves);
}

const Value* Specializer::zero_like(const Value* like) {
  const auto make = [this](const Type* type) {
    ir::Nodes leaves;
    for (const Scalar leaf : type->leaves) leaves.push_back(b_.zero(leaf));
    return leaves;
  };
  if (like->kind == Kind::Record) {
    NamedValues fields;
    for (const std::string& name : like->field_names())
      fields.emplace_back(name, zero_like(like->field(name)));
    return values_.record(std::move(fields));
  }
  if (like->shape->is_literal()) return like->shape->is_float() ? values_.real(0) : values_.integer(0);
  return values_.deferred(like->shape, make);
}

const Type* Specializer::enum_of(const Value* value, std::string_view what) {
  const Type* type = value->shape->type;
  if (!value->shape->is(TypeKind::Enum) || type == shader_type_ || type == asset_type_ ||
      type == value_type_) {
    reporter_.fail(DiagCode::TypeMismatch,
                   fmt::format("{} must be an enum, but is {}", what, describe(*value->shape)),
                   "give any of the enum's cases, as in `Color.red`");
  }
  return type;
}

Signal Specializer::from_ordinal(const Signals& operands) {
  const Type* type = enum_of(operands[0].value, "the first operand of `from_ordinal`");
  const ir::NodeId number = index_of(operands[1].value);
  const ir::NodeId known =
      b_.within(ir::Nodes{number}, ir::Nodes{b_.i32(static_cast<std::int32_t>(type->fields.size()))});
  ir::Nodes leaves = build_case(type, 0, nullptr)->leaves;
  leaves[0] = b_.select(known, number, b_.i32(0));
  return when({values_.typed(type, leaves), operands[1].presence}, constant(values_.scalar(known)));
}

Signal Specializer::record(Env& env, const Node& node) {
  const Signals parts = evaluate_all(env, node.inputs);
  NamedValues fields;
  std::set<std::string_view> seen;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    if (!seen.insert(node.inputs[k].label).second) throw Failed{};
    fields.emplace_back(node.inputs[k].label, parts[k].value);
  }
  return {values_.record(std::move(fields)), all_present(parts)};
}

Signal Specializer::with(Env& env, const Node& node) {
  const Signals parts = evaluate_all(env, node.inputs);
  const Value* value = parts[0].value;
  for (std::size_t k = 1; k < parts.size(); ++k) {
    const At change(*this, env, node.inputs[k]);
    value = replace(value, node.inputs[k].label, parts[k]);
  }
  return {value, parts[0].presence};
}

const Value* Specializer::replace(const Value* whole, std::string_view path, const Signal& change) {
  const std::string_view name = path.substr(0, path.find('.'));
  if (whole->kind != Kind::Record) {
    reporter_.fail(
        DiagCode::TypeMismatch,
        fmt::format("`with` sets the field `{}` of a record, but this is {}", name, describe(*whole->shape)),
        whole->shape->form == Shape::Form::Array ? "write `set(xs, i, v)` to replace an item"
                                                 : "use the new value alone");
  }
  const Value* old = whole->field(name);
  if (old == nullptr) {
    reporter_.fail(
        DiagCode::UnknownField, fmt::format("the record has no field `{}`, and `with` adds none", name),
        suggest(name, whole->field_names(), "its fields are " + quoted_list(whole->field_names())));
  }
  const Value* changed = change.value;
  if (name.size() < path.size()) {
    changed = replace(old, path.substr(name.size() + 1), change);
  } else if (change.presence.can_be_absent || old->shape != changed->shape) {
    if (old->shape->type != nullptr) convert(changed, old->shape->type, fmt::format("the field `{}`", name));
    const Shape* shape =
        common(old->shape, changed->shape, fmt::format("the old and new values of `{}`", name));
    changed = values_.choose(change.presence.node, changed, old, shape);
  }
  NamedValues fields;
  for (std::size_t k = 0; k < whole->fields.size(); ++k) {
    const std::string& label = whole->shape->fields[k].name;
    fields.emplace_back(label, label == name ? changed : whole->fields[k]);
  }
  return values_.record(std::move(fields));
}

Signal Specializer::text_template(Env& env, const Node& node) {
  const Signals pieces = evaluate_all(env, node.inputs);
  ir::Nodes parts;
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    const std::string& label = node.inputs[k].label;
    int decimals = -1;
    std::from_chars(label.data(), label.data() + label.size(), decimals);
    parts.push_back(to_text(pieces[k].value, decimals));
  }
  const ir::NodeId joined = b_.add({.op = ir::Op::Concat, .type = Scalar::Ref, .operands = std::move(parts)});
  return {values_.typed(types_.text(), ir::Nodes{joined}), all_present(pieces)};
}

ir::NodeId Specializer::to_text(const Value* value, int decimals) {
  if (value->shape->is(TypeKind::Text)) return value->leaves[0];
  std::vector<const Type*>& known = b_.module().info.text_types;
  const Type* type = values_.shapes.settle(value->shape);
  const auto index = static_cast<std::size_t>(std::ranges::find(known, type) - known.begin());
  if (index == known.size()) known.push_back(type);
  return b_.add({.op = ir::Op::Format,
                 .type = Scalar::Ref,
                 .imm = ir::format_code(index, decimals),
                 .operands = values_.leaves(value)});
}

}  // namespace toco::specialize
