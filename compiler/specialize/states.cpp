// Ports and states: the places where values enter, leave and outlive a tick.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/specialize/specializer.h"
#include "vm/redraw.h"

namespace toco::specialize {
namespace {

/// FNV-1a. It is part of every stored state's key, and so must never change.
std::uint64_t hash_of_name(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : name) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

std::string start_as_float(const std::string& state, const Value& initial) {
  if (initial.kind == Value::Kind::Integer)
    return fmt::format("start it as a float: `state {} = {}.0`", state, to_string(initial.integer));
  return fmt::format("the initial value of `{}` fixes its type: write `0.0` there for a float", state);
}

/// Whether the input differs between machines even offline, or by its very meaning.
bool is_local(const Module& module, const InputSlot& input) {
  return module.key == "std.window" || is_redraw_port(input) ||
         (module.key == "std.network" && !input.name.ends_with(".seats"));
}

/// Whether it lies in the function that the prelude's `locally` calls.
bool is_within_locally(const ir::Module& module, const Context& context) {
  for (const Context* call = &context; call->caller != nullptr; call = call->caller) {
    if (call->caller->callee == "locally" && module.origins[call->call].place.module == Project::prelude)
      return true;
  }
  return false;
}

ir::Nodes read_slot(ir::Builder& b, const Slot& slot, ir::Op for_refs) {
  ir::Nodes leaves;
  for (const Scalar type : slot.type->leaves) {
    const ir::Op op = type == Scalar::Ref ? for_refs : ir::Op::Read;
    leaves.push_back(b.add({.op = op, .type = type, .imm = slot.offset + 1 + leaves.size()}));
  }
  return leaves;
}

}  // namespace

std::string Specializer::port_name(const Env& env, const Node& node) {
  std::string name = env.module == Project::main ? node.name : project_[env.module].name + "." + node.name;
  if (!ports_.emplace(node.kind == graph::NodeKind::Input, name).second && env.module != Project::main) {
    reporter_.fail(DiagCode::DuplicateName, fmt::format("two modules have a port named `{}`", name),
                   "rename the port, or one of the files");
  }
  return name;
}

Signal Specializer::define_input(Env& env, const Node& node) {
  if (!node.type) throw Failed{};
  const Type* type = type_of(env, *node.type);
  const InputSlot slot{{port_name(env, node), type, b_.module().add_slot(type->leaves.size())}, node.flag};
  if (is_redraw_port(slot)) b_.module().add_slot(0);  // Its `redraw_flag`.
  ir::Nodes initial;
  if (!node.inputs.empty()) {
    const Signal given = evaluate_data(env, node.inputs[0]);
    const At value(*this, env, node.inputs[0]);
    initial = convert(given.value, type, fmt::format("the default of `{}`", node.name));
    if (given.presence.can_be_absent ||
        !std::ranges::all_of(initial, [&](ir::NodeId leaf) { return b_[leaf].timeless; })) {
      reporter_.fail(DiagCode::NotConstant, fmt::format("the default of `{}` must be a constant", node.name),
                     "make it an event, and keep its last value in a `state`");
    }
  }
  if (std::optional<Signal> scripted = scripted_input(env, node, initial)) return *scripted;
  b_.module().info.inputs.push_back(slot);
  findings_.input_defaults.push_back(std::move(initial));
  Presence presence = slot.event
                          ? gate(b_, b_.add({.op = ir::Op::Read, .type = Scalar::Bool, .imm = slot.offset}))
                          : always(b_);
  if (slot.event) presence.gates = note_gate(presence.node);
  const ir::Nodes leaves = read_slot(b_, slot, ir::Op::Read);
  if (is_local(project_[env.module], slot)) {
    findings_.local_inputs.push_back({.slot = {{slot.name}}, .origin = b_.origin, .current = leaves});
    if (slot.event) findings_.local_inputs.back().current.push_back(presence.node);
  }
  return {values_.typed(type, leaves), presence};
}

void Specializer::define_output(Env& env, const Node& node, const Signal& signal) {
  const Type* type = values_.shapes.settle(signal.value->shape);
  const OutputSlot slot{{port_name(env, node), type, b_.module().add_slot(type->leaves.size())},
                        b_.module().add_slot(0)};
  findings_.outputs.push_back({slot, b_.origin, signal.presence.node, values_.leaves(signal.value)});
}

const Value* Specializer::settle_start(const Value* value) {
  const auto holds_anything = [](const auto& self, const Shape* shape) -> bool {
    if (shape->item != nullptr) return self(self, shape->item);
    return shape->form == Shape::Form::Anything ||
           std::ranges::any_of(shape->fields,
                               [&](const ShapeField& field) { return self(self, field.shape); });
  };
  if (value->shape->type == nullptr && holds_anything(holds_anything, value->shape))
    untyped_empties_.push_back(b_.origin);
  return values_.settle(value);
}

std::vector<std::uint64_t> Specializer::state_key() {
  std::vector<std::uint64_t> key;
  ir::OriginId outermost = b_.origin;
  for (ir::OriginId step = b_.origin; step != ir::OriginId{}; step = b_.module().origins[step].caller) {
    const Place where = place(step);
    key.push_back(
        static_cast<std::uint64_t>(project_[where.module].graph[where.node.value_or(graph::Graph::root)].id));
    outermost = step;
  }
  const ModuleId home = place(outermost).module;
  key.push_back(home == Project::main ? 0 : hash_of_name(project_[home].key));
  std::ranges::reverse(key);
  return key;
}

Signal Specializer::define_state(Thunk& thunk) {
  Env& env = *thunk.env;
  const Node& node = at(env, thunk.node);
  const Context& context = *env.context;
  if (context.stateless_in != ir::OriginId{}) {
    reporter_.fail(
        DiagCode::StateInLoop,
        fmt::format("the function of an array operation or loop cannot hold the state `{}`", node.name),
        "use `each`, which keeps a copy of the states for every key, or keep the value in the items",
        {{place(reporter_.user_origin(context.stateless_in)), "the function is given to this operation"}});
  }
  const Signal initial =
      annotate(evaluate_data(env, node.inputs[0]), env, node, "the state `" + node.name + "`");
  if (initial.presence.can_be_absent) {
    reporter_.fail(DiagCode::CanBeAbsent, fmt::format("the initial value of `{}` can be absent", node.name),
                   "end it with a default: `... else 0`");
  }
  const Value* value = settle_start(initial.value);

  StateRecord state{.origin = b_.origin, .context = &context, .initial = values_.leaves(value)};
  state.slot.name = node.name;
  state.slot.type = value->shape->type;
  state.slot.local = node.flag || is_within_locally(b_.module(), context);
  state.slot.key = state_key();
  thunk.state = add_state(state, context);
  const Value* current = values_.typed(value->shape->type, restartable(context, thunk.state, state));
  if (value != initial.value)
    note_integer_starts(initial.value, current, start_as_float(node.name, *initial.value));
  return constant(current);
}

/// What reading a new state gives, now that a `restart` around it has had its say.
ir::Nodes Specializer::restartable(const Context& context, std::size_t index, const StateRecord& state) {
  if (context.restarts == ir::no_node) return state.current;
  set_next(context, index, context.restarts, state.initial);
  return b_.select(context.restarts, state.initial, state.current);
}

Signal Specializer::afresh(const Signals& operands, const Context& context) {
  Context& inner = contexts_.emplace_back(context);
  inner.restarts = truth(operands[0], "the condition of `restart`");
  if (context.restarts != ir::no_node) inner.restarts = b_.op(ir::Op::Or, {context.restarts, inner.restarts});
  return call(operands[1].value, {}, inner);
}

std::size_t Specializer::add_state(StateRecord& state, const Context& context) {
  if (context.each != nullptr) return add_keyed_state(state, *context.each);
  if (context.in_test) {
    // A test's states are only checked, so they read a place of no importance that is not constant.
    state.current = read_slot(b_, state.slot, ir::Op::Read);
    return 0;
  }
  state.slot.offset = b_.module().add_slot(state.slot.type->leaves.size());
  state.next = state.current = read_slot(b_, state.slot, ir::Op::Take);
  state.changes = b_.boolean(false);
  findings_.states.push_back(state);
  return findings_.states.size() - 1;
}

void Specializer::set_next(const Context& context, std::size_t state, ir::NodeId changes,
                           const ir::Nodes& next) {
  if (context.each != nullptr) {
    ir::Nodes& kept = context.each->members[state].next;
    kept = b_.select(changes, next, kept);
  } else if (!context.in_test) {
    StateRecord& record = findings_.states[state];
    const bool is_first = b_.bits(record.changes) == 0;
    record.next = is_first ? next : b_.select(changes, next, record.next);
    record.changes = b_.op(ir::Op::Or, {changes, record.changes});
    record.next_origin = b_.origin;
  }
}

Signal Specializer::define_next(Env& env, const Node& node) {
  const Signal next = evaluate_data(env, node.inputs[0]);
  Thunk& target = member(env, node.inputs[1].from);
  const Type* type = force(target).value->shape->type;
  const Node& state = at(env, target.node);

  std::string fix;
  const Value* current = target.signal.value;
  if (type->is_scalar() && next.value->shape->is_float() && integer_starts_.contains(current->leaves[0])) {
    fix = integer_starts_[current->leaves[0]];
  } else if (!state.type) {
    fix = fmt::format(
        "its initial value fixes its type: change that, or annotate it, as in `state {}: {} = ...`",
        state.name, toco::to_string(*values_.shapes.settle(next.value->shape)));
  }
  const ir::Nodes leaves =
      convert(next.value, type, fmt::format("the state `{}`", state.name), std::move(fix));
  set_next(*env.context, target.state, next.presence.node, leaves);
  return {values_.typed(type, leaves), next.presence};
}

void Specializer::name_states() {
  // Calls of one function from one body are numbered in the order of the text: `timer`, `timer#2`.
  using Sibling = std::tuple<ModuleId, graph::Location, ir::OriginId>;
  std::map<std::tuple<ir::OriginId, ModuleId, std::string_view>, std::set<Sibling>> siblings;
  const auto group = [&](const Context& call) {
    return std::tuple(b_.module().origins[call.call].caller, place(call.call).module, call.callee);
  };
  const auto entry = [&](const Context& call) {
    return Sibling(place(call.call).module, place(call.call).location, call.call);
  };
  for (const StateRecord& state : findings_.states) {
    for (const Context* call = state.context; call->caller != nullptr; call = call->caller) {
      if (!siblings[group(*call)].insert(entry(*call)).second) break;
    }
  }
  std::map<Sibling, std::size_t> numbers;
  for (const auto& [key, calls] : siblings) {
    std::size_t number = 0;
    for (const Sibling& call : calls) numbers[call] = ++number;
  }
  std::map<std::string, std::size_t> taken;
  for (StateRecord& state : findings_.states) {
    std::string& name = state.slot.name;
    ModuleId home = place(state.origin).module;
    for (const Context* call = state.context; call->caller != nullptr; call = call->caller) {
      const std::size_t number = numbers[entry(*call)];
      name = fmt::format("{}{}.{}", call->callee, number > 1 ? fmt::format("#{}", number) : "", name);
      home = place(call->call).module;
    }
    if (home != Project::main) name = fmt::format("{}.{}", project_[home].name, name);
    if (const std::size_t count = ++taken[name]; count > 1) name += fmt::format("#{}", count);
  }
}

}  // namespace toco::specialize
