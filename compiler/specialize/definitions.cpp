// Scopes, and the evaluation of their definitions on demand.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/deep_stack.h"
#include "compiler/specialize/specializer.h"

namespace toco::specialize {

using graph::NodeIndex;
using graph::NodeKind;
using Status = Thunk::Status;

Specializer::At::At(Specializer& owner, const Env& env, NodeIndex node, graph::Location location)
    : builder_(owner.b_), outer_(builder_.origin) {
  builder_.origin = builder_.module().origins.add({{env.module, location, node}, env.context->call});
}

Specializer::Specializer(const Project& project, std::vector<ModuleNames> names, ir::Builder& builder,
                         Reporter& reporter)
    : project_(project),
      names_(std::move(names)),
      b_(builder),
      reporter_(reporter),
      types_(*builder.module().info.types),
      values_(builder, reporter) {}

Findings Specializer::run(TestPlan* test, Trace* trace) {
  test_ = test;
  trace_ = trace;
  if (trace_ == nullptr) {
    define_all();
    return std::move(findings_);
  }
  noting_ = trace_->types || trace_->values;
  expansion_limit_ = std::min(max_expansion, trace_->budget.value_or(max_expansion));
  if (!trace_->tweaked.empty()) define_tweaks();
  try {
    define_all();
  } catch (const ir::TooLarge&) {
    trace_->survey.cut_short = true;
    if (trace_->types) finish_trace();
    throw;
  }
  finish_trace();
  return std::move(findings_);
}

void Specializer::define_all() {
  const Context& top = contexts_.emplace_back();
  for (std::uint32_t k = 0; k < project_.modules.size(); ++k)
    instantiate(ModuleId{k}, graph::Graph::root, nullptr, &top);
  if (test_ != nullptr) start_test();
  drain(pending_);

  for (const auto& [cases, origin] : open_chains_) {
    std::vector<std::string> missing;
    for (std::size_t k = 0; k < cases->covered.size(); ++k) {
      if (!cases->covered[k]) missing.push_back(cases->type->fields[k].name);
    }
    reporter_.report(
        origin, DiagCode::MissingCases,
        fmt::format("this chain is absent when the `{}` is {}", cases->type->name, quoted_list(missing)),
        "add an arm for each missing case, or end the chain with a default: `else ...`");
  }
  if (failed_) {
    for (const ir::OriginId origin : untyped_empties_) {
      reporter_.report(origin, DiagCode::UntypedEmpty,
                       "nothing says what this empty array holds, so it is `[i32]`",
                       "give it a type, as in `state shots: [vec2] = []` or `let none: [vec2] = []`");
    }
  }
  name_states();
  if (test_ != nullptr) return;  // The plan refers to outputs by their index.
  std::ranges::stable_sort(findings_.outputs, {}, [&](const OutputRecord& output) {
    return std::pair(place(output.origin).module, place(output.origin).location);
  });
}

Env& Specializer::instantiate(ModuleId module, NodeIndex scope, Env* parent, const Context* context) {
  Env& env = envs_.emplace_back(Env{module, scope, parent, context});
  const std::vector<NodeIndex>& members = at(env, scope).members;
  env.members.resize(members.size());
  expansion_ += members.size();
  // A user's start need not wait for the library's own checks, nor a test for what it does not read.
  const bool lazy = (module == Project::prelude || test_ != nullptr) && parent == nullptr;
  for (std::size_t k = 0; k < members.size(); ++k) {
    env.members[k].env = &env;
    env.members[k].node = members[k];
    const NodeKind kind = at(env, members[k]).kind;
    if (lazy || kind == NodeKind::Function || (kind == NodeKind::Test && project_[module].standard)) continue;
    (context->each != nullptr ? context->each->pending : pending_).push_back(&env.members[k]);
  }
  return env;
}

Thunk& Specializer::member(Env& env, NodeIndex definition) {
  Env* owner = &env;
  while (owner->scope != at(env, definition).owner) owner = owner->parent;
  return owner->members[names(env).positions[ir::index_of(definition)]];
}

Thunk& Specializer::postpone(Thunk thunk) { return arguments_.emplace_back(std::move(thunk)); }

void Specializer::drain(std::deque<Thunk*>& pending) {
  for (; !pending.empty(); pending.pop_front()) {
    try {
      if (pending.front()->status == Status::Fresh) force(*pending.front());
    } catch (const Failed&) {
      failed_ = true;
    }
  }
}

Signal Specializer::force(Thunk& thunk) {
  if (thunk.status == Status::Done) return thunk.signal;
  if (thunk.status == Status::Failed) throw Failed{};
  if (thunk.status == Status::Running) fail_cycle(thunk);
  thunk.status = Status::Running;
  running_.push_back(&thunk);
  try {
    thunk.signal = thunk.wire != nullptr ? evaluate(*thunk.env, *thunk.wire)
                                         : note(*thunk.env, thunk.node, define(thunk));
    thunk.status = Status::Done;
  } catch (const Failed&) {
    thunk.status = Status::Failed;
    failed_ = true;
  }
  running_.pop_back();
  return force(thunk);
}

void Specializer::fail_cycle(const Thunk& thunk) {
  constexpr std::size_t most_shown = 10;
  std::vector<std::string> circle;
  bool through_state = false;
  for (auto step = std::ranges::find(running_, &thunk); step != running_.end(); ++step) {
    if ((*step)->wire != nullptr) continue;
    const Node& node = at(*(*step)->env, (*step)->node);
    through_state = through_state || node.kind == NodeKind::State;
    if (!node.name.empty() && node.kind != NodeKind::Parameter) circle.push_back(node.name);
  }
  const std::string first = circle.empty() ? "this value" : "`" + circle.front() + "`";
  std::string path;
  for (std::size_t k = 1; k < std::min(circle.size(), most_shown); ++k) {
    path += fmt::format("{}`{}`", k == 1 ? ", through " : ", then ", circle[k]);
  }
  reporter_.fail(DiagCode::Cycle, fmt::format("{} depends on itself within one tick{}", first, path),
                 through_state
                     ? "a state's initial value cannot need that state: start it from something else"
                     : "a cycle must pass through a `next`: keep one of these values in a `state`");
}

Signal Specializer::define(Thunk& thunk) {
  Env& env = *thunk.env;
  const Node& node = at(env, thunk.node);
  const At here(*this, env, thunk.node);
  if (names(env).faulty.contains(thunk.node)) {
    if (!node.inputs.empty()) evaluate(env, node.inputs[0]);
    throw Failed{};
  }
  if (node.kind == NodeKind::Let)
    return annotate(evaluate(env, node.inputs[0]), env, node, "`" + node.name + "`");
  if (node.kind == NodeKind::Return) return evaluate(env, node.inputs[0]);
  if (node.kind == NodeKind::State) {
    keep_advancing(env, thunk.node);
    return define_state(thunk);
  }
  if (node.kind == NodeKind::Input) return define_input(env, node);
  if (node.kind == NodeKind::Function) {
    return constant(values_.add({.kind = Value::Kind::Function, .node = thunk.node, .env = &env}));
  }
  if (node.kind == NodeKind::Parameter) {
    Signal signal = force(*thunk.argument);
    if (signal.value->is_callable() && !signal.value->passed) {
      Value passed = *signal.value;
      passed.passed = true;
      signal.value = values_.add(std::move(passed));
    }
    if (!node.type) return signal;
    // A wrong argument is the caller's mistake.
    b_.origin = env.context->call;
    std::optional<At> argument;
    if (thunk.argument->wire != nullptr) argument.emplace(*this, *thunk.argument->env, *thunk.argument->wire);
    return annotate(signal, env, node, "the parameter `" + node.name + "`");
  }
  if (node.kind == NodeKind::Output) {
    if (test_blocks_.contains(&env)) return define_script(env, node);
    if (node.owner != graph::Graph::root) return evaluate(env, node.inputs[0]);
    Signal sent = evaluate_data(env, node.inputs[0]);
    define_output(env, node, sent);
    return sent;
  }
  if (node.kind == NodeKind::Next) return define_next(env, node);
  if (node.kind == NodeKind::Expect) {
    define_expect(env, node);
  } else if (node.kind == NodeKind::Test) {
    define_test(env, node);
  } else if (node.kind == NodeKind::TypeAlias) {
    return constant(values_.add({.kind = Value::Kind::Enum, .type = named_type(env.module, thunk.node)}));
  } else if (node.kind == NodeKind::Use) {
    const auto found = project_[env.module].uses.find(thunk.node);
    if (found == project_[env.module].uses.end()) throw Failed{};
    return constant(values_.add({.kind = Value::Kind::Module, .env = &envs_[ir::index_of(found->second)]}));
  }
  return {};
}

Signal Specializer::annotate(const Signal& signal, Env& env, const Node& node, std::string_view what) {
  if (!node.type) return signal;
  const Type* type = type_of(env, *node.type);
  Signal typed = data(signal);
  if (typed.value->shape->type != type) typed.value = values_.typed(type, convert(typed.value, type, what));
  return typed;
}

Signal Specializer::block(Env& env, NodeIndex index) {
  Env& inner = instantiate(env.module, index, &env, env.context);
  if (names(env).faulty.contains(index)) throw Failed{};
  for (Thunk& thunk : inner.members) {
    if (at(env, thunk.node).kind == NodeKind::Return) return force(thunk);
  }
  return constant(values_.add({.kind = Value::Kind::Outs, .env = &inner}));
}

Signal Specializer::outs_as_record(const Signal& outs) {
  Env& env = *outs.value->env;
  NamedValues fields;
  Signals parts;
  for (Thunk& thunk : env.members) {
    const Node& node = at(env, thunk.node);
    if (node.kind != NodeKind::Output) continue;
    if (std::ranges::count(fields, node.name, &NamedValues::value_type::first) != 0) throw Failed{};
    parts.push_back(data(force(thunk)));
    fields.emplace_back(node.name, parts.back().value);
    if (parts.back().presence.node != parts.front().presence.node) {
      reporter_.warn(
          DiagCode::MixedPresence,
          fmt::format("the outs `{}` and `{}` are present on different ticks, and as one record they "
                      "are absent whenever one is",
                      fields.front().first, node.name),
          fmt::format("read them one by one, as in `.{}`, or give each a default with `else`", node.name));
    }
  }
  return {values_.record(std::move(fields)), all_present(parts)};
}

}  // namespace toco::specialize
