// Calls: a call means exactly its function's body, placed at the call.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/deep_stack.h"
#include "compiler/specialize/specializer.h"

namespace toco::specialize {
namespace {

using Kind = Value::Kind;

std::string plural(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// Whether an operand of a built-in function is itself a function.
bool takes_function(graph::Op op, std::size_t position, std::size_t count) {
  using graph::Op;
  if (op == Op::PerFloat) return position < 2;
  if (op == Op::Each) return position > 0;
  if (op == Op::Scatter) return position == 2;
  const bool last = op == Op::Grid || op == Op::Map || op == Op::Collect || op == Op::Fold ||
                    op == Op::Scan || op == Op::Reduce || op == Op::Loop || op == Op::Sort ||
                    op == Op::Afresh || op == Op::Shader || op == Op::StageShader || op == Op::Quote;
  return last && position + 1 == count;
}

}  // namespace

Signal Specializer::call_node(Env& env, const Node& node) {
  Arguments arguments;
  for (const graph::Wire& wire : std::span(node.inputs).subspan(1)) {
    arguments.emplace_back(wire.label, &postpone({.env = &env, .wire = &wire}));
    // An argument that the function ignores is checked all the same, and its states advance.
    (env.context->each != nullptr ? env.context->each->pending : pending_).push_back(arguments.back().second);
  }
  return call(evaluate(env, node.inputs[0]).value, arguments, *env.context);
}

Signal Specializer::call(const Value* callee, const Arguments& arguments, const Context& context) {
  if (callee->kind == Kind::Function) return call_function(*callee, arguments, context);
  if (callee->is_callable()) return call_builtin(*callee, arguments, context);
  if (callee->kind == Kind::Enum)
    reporter_.fail(DiagCode::NotAFunction, "a type cannot be called", "write a record, as in `{x: 1}`");
  const bool is_array = callee->shape != nullptr && callee->shape->form == Shape::Form::Array;
  reporter_.fail(
      DiagCode::NotAFunction,
      fmt::format("this is {}, not a function",
                  callee->shape != nullptr ? describe(*callee->shape) : "a value"),
      is_array ? "index it with `[i]`" : "remove the parentheses; if its name hides a function, rename it");
}

Signal Specializer::apply(const Signal& function, const std::vector<const Value*>& values,
                          const Context& context) {
  Arguments arguments;
  for (const Value* value : values) {
    arguments.emplace_back("", &postpone({.status = Thunk::Status::Done, .signal = constant(value)}));
  }
  Value passed = *function.value;
  passed.passed = true;
  return data(call(&passed, arguments, context));
}

std::vector<Thunk*> Specializer::bind(const Value& callee, const Node& function, const Arguments& arguments) {
  const std::string name = function.name.empty() ? "the function" : "`" + function.name + "`";
  std::vector<std::string> parameters;
  for (const graph::NodeIndex index : function.members) parameters.push_back(at(*callee.env, index).name);
  const auto has_default = [&](std::size_t k) {
    return !at(*callee.env, function.members[k]).inputs.empty();
  };
  const auto listing = [&] { return "its parameters are " + quoted_list(parameters); };

  std::vector<Thunk*> bound(parameters.size());
  std::size_t position = 0;
  for (const auto& [label, thunk] : arguments) {
    const std::size_t k =
        label.empty() ? position++
                      : static_cast<std::size_t>(std::ranges::find(parameters, label) - parameters.begin());
    if (label.empty() && callee.passed && (k >= bound.size() || (k > 0 && has_default(k)))) continue;
    if (k >= bound.size() && label.empty()) {
      reporter_.fail(
          DiagCode::Arguments,
          fmt::format("{} takes {}, but gets {}", name, plural(bound.size(), "argument"), arguments.size()),
          listing());
    }
    if (k >= bound.size()) {
      reporter_.fail(DiagCode::Arguments, fmt::format("{} has no parameter `{}`", name, label),
                     suggest(label, parameters, listing()));
    }
    if (bound[k] != nullptr)
      reporter_.fail(DiagCode::Arguments, fmt::format("{} gets `{}` twice", name, label),
                     "remove one of them");
    bound[k] = thunk;
  }
  for (std::size_t k = 0; k < bound.size(); ++k) {
    if (bound[k] != nullptr || has_default(k)) continue;
    reporter_.fail(
        DiagCode::Arguments, fmt::format("{} gets no argument for `{}`", name, parameters[k]),
        callee.passed
            ? fmt::format("it is called with {} here: remove the parameter", plural(position, "argument"))
            : fmt::format("pass one, or give it a default, as in `{} = 0`", parameters[k]));
  }
  return bound;
}

Signal Specializer::call_function(const Value& callee, const Arguments& arguments, const Context& context) {
  Env& outer = *callee.env;
  const Node& function = at(outer, callee.node);
  const std::string_view fix = "use `loop`, `fold` or a `state` in its place";
  if (const auto found = names(outer).recursive.find(callee.node); found != names(outer).recursive.end()) {
    const At use(*this, outer, callee.node, found->second);
    reporter_.fail(DiagCode::Recursion, fmt::format("`{}` calls itself", function.name), std::string(fix));
  }
  if (context.depth >= max_call_depth) {
    throw ir::TooLarge(fmt::format("calls nest over {} deep, as they do when a function is passed to itself",
                                   max_call_depth));
  }
  const std::vector<Thunk*> bound = bind(callee, function, arguments);

  Context& placed = contexts_.emplace_back(context);
  placed.caller = &context;
  placed.call = b_.origin;
  placed.depth = context.depth + 1;
  placed.callee = function.name.empty() ? std::string_view("fn") : function.name;
  Env& env = instantiate(outer.module, callee.node, &outer, &placed);
  for (std::size_t k = 0; k < bound.size(); ++k) {
    // A default's wires lead to the scopes around the function, and it is placed at this call.
    env.members[k].argument =
        bound[k] != nullptr ? bound[k]
                            : &postpone({.env = &env, .wire = at(outer, function.members[k]).inputs.data()});
  }
  Signal result = evaluate(env, function.inputs[0]);
  if (!function.type) return result;
  const At here(*this, env, callee.node);
  result = annotate(result, env, function, fmt::format("the result of `{}`", function.name));
  result.value = tagged(result.value, env);
  return result;
}

Signal Specializer::call_builtin(const Value& callee, const Arguments& arguments, const Context& context) {
  const bool is_case = callee.kind == Kind::Case;
  const graph::OpInfo& row = info(callee.op);
  const std::string name = is_case ? callee.type->fields[static_cast<std::size_t>(callee.integer)].name
                                   : std::string(row.spelling);
  const std::string usage = is_case ? fmt::format("write `{}.{}(value)`", callee.type->name, name)
                                    : fmt::format("write `{}`", row.usage);
  const auto least = static_cast<std::size_t>(is_case ? 1 : row.min_operands);
  const auto most = static_cast<std::size_t>(is_case ? 1 : row.max_operands);
  const std::size_t count = callee.passed ? std::min(arguments.size(), most) : arguments.size();
  if (count < least || count > most) {
    const std::string wanted =
        least == most ? plural(most, "argument") : fmt::format("{} to {} arguments", least, most);
    reporter_.fail(DiagCode::Arguments, fmt::format("`{}` takes {}, but gets {}", name, wanted, count),
                   usage);
  }
  Signals operands;
  for (std::size_t k = 0; k < count; ++k) {
    const auto& [label, thunk] = arguments[k];
    if (!label.empty())
      reporter_.fail(DiagCode::Arguments, fmt::format("`{}` takes no named arguments", name), usage);
    const Signal signal = force(*thunk);
    const bool wants_function = !is_case && takes_function(callee.op, k, count);
    if (wants_function && !signal.value->is_callable()) {
      reporter_.fail(DiagCode::NotAFunction,
                     fmt::format("argument {} of `{}` must be a function", k + 1, name), usage);
    }
    operands.push_back(wants_function ? signal : data(signal));
  }
  if (!is_case) return operate(callee.op, operands, context);
  return {build_case(callee.type, static_cast<std::size_t>(callee.integer), operands[0].value),
          operands[0].presence};
}

Signal Specializer::per_float(const Signals& operands, const Context& context) {
  std::vector<const Value*> numbers;
  for (const Signal& signal : std::span(operands).subspan(2)) numbers.push_back(signal.value);
  const ir::OriginId origin = b_.origin;
  const Value* result = by_field(numbers, [&](const std::vector<const Value*>& leaves) {
    const Shape* shape = values_.shapes.loose(Shape::Form::Float);
    for (const Value* leaf : leaves) {
      if (!leaf->shape->is_float() && !leaf->shape->is_literal()) {
        reporter_.fail(DiagCode::TypeMismatch,
                       fmt::format("this function is for floats, but gets {}", describe(*leaf->shape)),
                       "write `f32(x)`");
      }
      shape = common(shape, leaf->shape, "the arguments");
    }
    return values_.deferred(shape, [=, this, &context](const Type* type) {
      std::vector<const Value*> typed;
      for (const Value* leaf : leaves) typed.push_back(values_.typed(type, values_.leaves(leaf, type)));
      const ir::OriginId outer = std::exchange(b_.origin, origin);
      const Value* value = apply(operands[type->kind == TypeKind::F32 ? 0 : 1], typed, context).value;
      b_.origin = outer;
      return convert(value, type, "the result");
    });
  });
  return {result, all_present(operands)};
}

}  // namespace toco::specialize
