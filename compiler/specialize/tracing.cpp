// Filling a `Trace`, and the literals that one makes adjustable.
#include <algorithm>
#include <utility>

#include "compiler/graph/walk.h"
#include "compiler/ir/deep_stack.h"
#include "compiler/specialize/specializer.h"
#include "vm/asset.h"

namespace toco::specialize {
namespace {

using graph::NodeKind;
using Kind = Value::Kind;

bool is_function(NodeKind kind) { return kind == NodeKind::Function || kind == NodeKind::Lambda; }

}  // namespace

void Specializer::define_tweaks() {
  std::map<NodeRef, const Node*> literals;
  for (const NodeRef literal : trace_->tweaked) literals[literal] = nullptr;
  for (std::uint32_t module = 0; module < project_.modules.size(); ++module) {
    for (const Node& node : project_.modules[module].graph.nodes) {
      if (const auto found = literals.find({ModuleId{module}, node.id}); found != literals.end())
        found->second = &node;
    }
  }
  for (const Scalar scalar : {Scalar::F64, Scalar::I64}) {
    const Type* item = types_.scalar(scalar);
    const InputSlot slot{{std::string(scalar == Scalar::F64 ? tweaked_floats : tweaked_integers),
                          types_.array(item), b_.module().add_slot(1)}};
    const ir::NodeId array = b_.add({.op = ir::Op::Read, .type = Scalar::Ref, .imm = slot.offset + 1});
    ir::Node initial{.op = ir::Op::Literal, .type = Scalar::Ref, .layout = layout(item)};
    std::int32_t position = 0;
    for (const NodeRef literal : trace_->tweaked) {
      const Node* node = literals[literal];
      const bool here = node != nullptr && (node->kind == NodeKind::Float) == (scalar == Scalar::F64);
      const Word bits = !here ? 0 : node->kind == NodeKind::Bool ? Word{node->flag} : node->number;
      initial.operands.insert(initial.operands.end(), {b_.boolean(true), b_.constant(scalar, bits)});
      if (here) tweaks_[node] = b_.item(array, layout(item), ir::Nodes{b_.i32(position)})[0];
      ++position;
    }
    b_.module().info.inputs.push_back(slot);
    findings_.input_defaults.push_back({b_.add(std::move(initial))});
  }
}

const Value* Specializer::literal(const Node& node) {
  const auto tweak = tweaks_.find(&node);
  const ir::NodeId live = tweak == tweaks_.end() ? ir::no_node : tweak->second;
  if (node.kind == NodeKind::Integer) return values_.adjustable(values_.integer(node.number), live);
  if (node.kind == NodeKind::Float)
    return values_.adjustable(values_.real(from_word<double>(node.number)), live);
  if (live == ir::no_node) return values_.scalar(b_.boolean(node.flag));
  return values_.scalar(b_.op(ir::Op::Not, {b_.op(ir::Op::Equal, {live, b_.zero(Scalar::I64)})}));
}

const Signal& Specializer::note(Env& env, graph::NodeIndex node, const Signal& signal) {
  if (noting_ && signal.value != nullptr) noted_.push_back({&env, node, signal});
  return signal;
}

const Gates* Specializer::note_gate(ir::NodeId open, const Presence& before) {
  if (trace_ == nullptr || !trace_->values) return nullptr;
  // A gate that gets nothing to judge is not to blame.
  if (before.can_be_absent) open = b_.op(ir::Op::Or, {b_.op(ir::Op::Not, {before.node}), open});
  const Gates& gate =
      trace_->gates.emplace_back(Gates{.open = open, .origin = b_.origin, .pool = &trace_->gates});
  return join_gates(Gates::Kind::Both, before.gates, &gate);
}

void Specializer::note_read(ir::OriginId read, ir::NodeId array, const ir::Nodes& position,
                            const ir::Nodes& item) {
  if (!noting_ || !trace_->values || read == ir::OriginId{} || project_[place(read).module].standard) return;
  const ir::NodeId inside = b_.within(position, b_.sizes(array, position.size()));
  if (b_.bits(inside) == 1) return;
  for (const ir::NodeId leaf : item) trace_->reads.push_back({read, leaf, inside});
}

ir::NodeId Specializer::item_of(ir::BodyId body) {
  const ir::Body& kernel = b_.function()[body];
  ir::NodeId item = b_.i32(0);
  for (std::size_t axis = kernel.bounds.size(); axis-- > 0;)
    item = b_.op(ir::Op::Add, {b_.op(ir::Op::Multiply, {item, kernel.bounds[axis]}), kernel.params[axis]});
  return item;
}

const Value* Specializer::tagged(const Value* result, const Env& function) {
  if (trace_ == nullptr || !trace_->tagged || trace_->tagged->module != function.module) return result;
  const Type* type = result->shape->type;
  const auto is_tagged = [&](const auto& named) {
    const auto& [module, alias] = named.first;
    return named.second == type && NodeRef{module, project_[module].graph[alias].id} == trace_->tagged;
  };
  if (std::ranges::none_of(named_types_, is_tagged)) return result;
  ir::Nodes leaves = values_.leaves(result);
  const auto put = [&](std::string_view name, ir::NodeId leaf) {
    if (const Field* field = type->find(name); field != nullptr && field->type->is_number())
      leaves[field->first_leaf] = b_.convert(leaf, field->type->scalar());
  };
  put(Tag::origin, b_.constant(Scalar::U32, ir::index_of(function.context->call)));
  put(Tag::item, item_of(function.context->body));
  put(Tag::mark, b_.constant(Scalar::F32, to_word(Tag::marked)));
  return values_.typed(type, leaves);
}

/// Calls the user's functions that nothing calls, where their parameters say with what.
void Specializer::call_uncalled() {
  std::set<std::pair<ModuleId, graph::NodeIndex>> called;
  for (const Env& env : envs_) called.emplace(env.module, env.scope);
  const Context& context = contexts_.emplace_back(Context{.in_test = true});
  for (std::size_t module = 0; module < project_.modules.size(); ++module) {
    Env& env = envs_[module];
    for (Thunk& thunk : env.members) {
      const Node& function = at(env, thunk.node);
      if (project_[env.module].standard || function.kind != NodeKind::Function ||
          called.contains({env.module, thunk.node}))
        continue;
      try {
        const At here(*this, env, thunk.node);
        call(force(thunk).value, sample_arguments(env, function), context);
      } catch (const Failed&) {  // What could be worked out has been noted.
        failed_ = true;
      }
      drain(pending_);
    }
  }
}

Specializer::Arguments Specializer::sample_arguments(Env& env, const Node& function) {
  Arguments arguments;
  for (const graph::NodeIndex index : function.members) {
    const Node& parameter = at(env, index);
    if (!parameter.type && !parameter.inputs.empty()) continue;
    Thunk argument{.status = Thunk::Status::Failed};
    if (parameter.type) {
      const Type* type = type_of(env, *parameter.type);
      ir::Nodes leaves;
      for (const Scalar leaf : type->leaves) leaves.push_back(b_.add({.op = ir::Op::Read, .type = leaf}));
      argument = {.status = Thunk::Status::Done, .signal = constant(values_.typed(type, leaves))};
    }
    arguments.emplace_back(parameter.name, &postpone(std::move(argument)));
  }
  return arguments;
}

WireFact Specializer::fact_of(const Signal& signal) {
  const Value& value = *signal.value;
  WireFact fact{.can_be_absent = signal.presence.can_be_absent, .function = value.is_callable()};
  if (value.shape != nullptr) {
    fact.type = values_.shapes.settle(value.shape);
    fact.untyped = value.shape->type == nullptr;
  } else if (value.kind == Kind::Outs) {
    std::map<std::string, const Type*> fields;
    for (const Thunk& thunk : value.env->members) {
      const Node& out = at(*value.env, thunk.node);
      if (out.kind != NodeKind::Output || thunk.status != Thunk::Status::Done) continue;
      const WireFact& part = fact.outs.emplace_back(WireFact::Out{out.name, fact_of(thunk.signal)}).fact;
      if (part.type != nullptr) fields[out.name] = part.type;
      fact.can_be_absent = fact.can_be_absent || part.can_be_absent;
    }
    std::vector<Field> record;
    for (const auto& [name, type] : fields) record.push_back({name, type});
    fact.type = types_.record(std::move(record));
  }
  return fact;
}

void Specializer::fill_survey() {
  Survey& survey = trace_->survey;
  survey.types = b_.module().info.types;
  for (const auto& asset : b_.module().info.assets) survey.assets.push_back(asset->path());
  for (const Noted& noted : noted_) {
    const WireFact fact = fact_of(noted.signal);
    const auto [known, fresh] = survey.wires.try_emplace(ref(*noted.env, noted.node), fact);
    if (fresh) continue;
    WireFact& first = known->second;
    if (first.untyped && !fact.untyped && fact.type != nullptr) {
      first.type = fact.type;
      first.untyped = false;
    }
    first.varies = first.varies || (first.type != fact.type && !fact.untyped);
    first.can_be_absent = first.can_be_absent || fact.can_be_absent;
  }
  for (const auto& [alias, type] : named_types_) {
    if (type.value_or(nullptr) != nullptr)
      survey.named_types[{alias.first, project_[alias.first].graph[alias.second].id}] =
          type.value_or(nullptr);
  }
}

void Specializer::fill_wires() {
  // Scopes come after those around them.
  std::map<const Env*, std::size_t> call_of{{nullptr, 0}};
  trace_->calls.emplace_back();
  for (const Env& env : envs_) {
    if (env.context->in_test) continue;
    call_of[&env] = call_of[env.parent];
    if (!is_function(at(env, env.scope).kind)) continue;
    trace_->calls.push_back({ref(env, env.scope), call_of[&env], env.context->call, env.context->body});
    call_of[&env] = trace_->calls.size() - 1;
  }
  for (const Noted& noted : noted_) {
    if (noted.env->context->in_test) continue;
    const Value& value = *noted.signal.value;
    Trace::Wire wire{.present = noted.signal.presence.node, .gates = noted.signal.presence.gates};
    if (value.kind == Kind::Outs) {
      for (const Thunk& thunk : value.env->members) {
        const Node& out = at(*value.env, thunk.node);
        if (out.kind == NodeKind::Output)
          wire.outs.emplace_back(out.name, std::pair(ref(*value.env, thunk.node), call_of[value.env]));
      }
    } else if (value.shape == nullptr || !materialize(value, wire)) {
      continue;
    }
    trace_->wires.try_emplace({ref(*noted.env, noted.node), call_of[noted.env]}, std::move(wire));
  }
  for (const StateRecord& state : findings_.states)
    trace_->next_states.push_back({state.next_origin, state.changes, state.next});
}

/// A literal that has met no type is shown at full width if i32 does not hold it.
bool Specializer::materialize(const Value& value, Trace::Wire& wire) {
  for (const bool wide : {false, true}) {
    try {
      wire.leaves = wide ? ir::Nodes{values_.wide(&value)} : values_.leaves(&value);
      wire.type = wide ? types_.scalar(b_[wire.leaves[0]].type) : values_.shapes.settle(value.shape);
      return true;
    } catch (const Failed&) {
      if (!value.shape->is_literal()) break;
    }
  }
  return false;
}

void Specializer::finish_trace() {
  const Reporter::Silence silence(reporter_);
  if (trace_->types) {
    try {
      if (!trace_->survey.cut_short) call_uncalled();
    } catch (const ir::TooLarge&) {
      trace_->survey.cut_short = true;
    }
    fill_survey();
  }
  noting_ = false;
  if (trace_->values) fill_wires();
}

}  // namespace toco::specialize
