// `test` blocks. Ordinarily they are only checked. Given a `TestPlan`, one of them becomes the program: its
// `expect`s are the outputs, its `out`s take the place of the inputs, and of the rest only what it reads
// runs.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/deep_stack.h"
#include "compiler/specialize/specializer.h"

namespace toco::specialize {
namespace {

using graph::NodeKind;
using graph::Op;

bool is_comparison(Op op) { return info(op).precedence == graph::Precedence::Compare; }

bool is_huge(const Value& value) {
  return value.kind == Value::Kind::Integer && value.integer != static_cast<std::int64_t>(value.integer);
}

/// Where several modules have an input of one name, a test's `out` means the one of the lowest rank.
int rank_of(const Project& project, ModuleId module, ModuleId tester) {
  return module == tester ? 0 : project[module].standard ? 2 : 1;
}

}  // namespace

void Specializer::start_test() {
  pending_.push_back(&member(envs_[ir::index_of(test_->module)], test_->test));
  for (Thunk& thunk : envs_[ir::index_of(Project::main)].members) {
    const Node& node = at(*thunk.env, thunk.node);
    if (test_->draws && node.kind == NodeKind::Output && node.name == "screen") pending_.push_back(&thunk);
  }
}

void Specializer::define_test(Env& env, const Node& node) {
  const Context& context = contexts_.emplace_back(Context{.in_test = test_ == nullptr});
  if (at(env, node.inputs[0].from).kind == NodeKind::Block)
    test_blocks_.insert(&instantiate(env.module, node.inputs[0].from, &env, &context));
}

void Specializer::keep_advancing(Env& env, graph::NodeIndex state) {
  if (test_ == nullptr || env.parent != nullptr) return;
  if (const auto next = names(env).next_of.find(state); next != names(env).next_of.end())
    pending_.push_back(&member(env, next->second));
}

std::vector<Thunk*> Specializer::inputs_named(const std::string& name, ModuleId tester) {
  std::map<int, std::vector<Thunk*>> by_rank;
  for (std::size_t k = 0; k < project_.modules.size(); ++k) {
    for (Thunk& thunk : envs_[k].members) {
      const Node& node = at(envs_[k], thunk.node);
      if (node.kind == NodeKind::Input && (name.empty() || node.name == name))
        by_rank[name.empty() ? 0 : rank_of(project_, envs_[k].module, tester)].push_back(&thunk);
    }
  }
  return by_rank.empty() ? std::vector<Thunk*>() : by_rank.begin()->second;
}

Signal Specializer::define_script(Env& env, const Node& node) {
  const std::vector<Thunk*> inputs = inputs_named(node.name, env.module);
  if (inputs.empty()) {
    std::vector<std::string> known;
    for (const Thunk* input : inputs_named("", env.module))
      known.push_back(at(*input->env, input->node).name);
    reporter_.fail(DiagCode::UnknownName,
                   fmt::format("a test's `out` feeds an input, but the program has no input `{}`", node.name),
                   suggest(node.name, known,
                           known.empty() ? "write `let` for a value of the test's own"
                                         : "its inputs are " + quoted_list(known)));
  }
  if (inputs.size() > 1) {
    reporter_.fail(DiagCode::DuplicateName,
                   fmt::format("both `{}` and `{}` have an input `{}`", project_[inputs[0]->env->module].key,
                               project_[inputs[1]->env->module].key, node.name),
                   "rename one of them");
  }
  const Node& input = at(*inputs[0]->env, inputs[0]->node);
  if (!input.type) throw Failed{};
  const Type* type = type_of(*inputs[0]->env, *input.type);
  const Signal given = evaluate_data(env, node.inputs[0]);
  return {values_.typed(type, convert(given.value, type, fmt::format("the input `{}`", node.name))),
          given.presence};
}

std::optional<Signal> Specializer::scripted_input(Env& env, const Node& node, const ir::Nodes& initial) {
  if (test_ == nullptr) return std::nullopt;
  Env& block = **test_blocks_.begin();
  const auto script = std::ranges::find_if(block.members, [&](const Thunk& thunk) {
    return at(block, thunk.node).kind == NodeKind::Output && at(block, thunk.node).name == node.name;
  });
  if (script == block.members.end() || inputs_named(node.name, block.module).front()->env != &env)
    return std::nullopt;
  const Signal given = force(*script);
  if (node.flag) return Signal{given.value, gate(b_, given.presence.node)};

  // A plain input holds its last value.
  const Type* type = given.value->shape->type;
  StateRecord held{.origin = b_.origin, .context = env.context, .initial = initial};
  if (initial.empty()) {
    for (const Scalar leaf : type->leaves) held.initial.push_back(b_.zero(leaf));
  }
  held.slot.name = node.name;
  held.slot.type = type;
  held.slot.key = state_key();
  const ir::Nodes leaves = values_.leaves(given.value);
  set_next(*env.context, add_state(held, *env.context), given.presence.node, leaves);
  return constant(values_.typed(type, b_.select(given.presence.node, leaves, held.current)));
}

Signal Specializer::observe(Env& env, const graph::Wire& wire, std::vector<Observed>& comparisons) {
  ir::check_stack();
  const Node& node = at(env, wire.from);
  const bool is_open = node.kind == NodeKind::Operator && !names(env).faulty.contains(wire.from);
  if (!is_open || (node.op != Op::And && node.op != Op::When && !is_comparison(node.op)))
    return evaluate_data(env, wire);

  const At here(*this, env, wire.from);
  if (!is_comparison(node.op)) {
    const Signal first = observe(env, node.inputs[0], comparisons);
    const Signal second =
        node.op == Op::And ? observe(env, node.inputs[1], comparisons) : evaluate_data(env, node.inputs[1]);
    return operate(node.op, {first, second}, *env.context);
  }
  const Signals sides = evaluate_all(env, node.inputs);
  Signal result = operate(node.op, sides, *env.context);
  if (!is_huge(*sides[0].value) && !is_huge(*sides[1].value))
    comparisons.push_back({b_.origin, node.op, sides, truth(result, "a comparison")});
  return result;
}

std::size_t Specializer::add_probe(ir::NodeId present, const Type* type, ir::Nodes leaves) {
  const std::size_t index = findings_.outputs.size();
  const OutputSlot slot{{fmt::format("#{}", index), type, b_.module().add_slot(type->leaves.size())},
                        b_.module().add_slot(0)};
  findings_.outputs.push_back({slot, b_.origin, present, std::move(leaves)});
  return index;
}

void Specializer::define_expect(Env& env, const Node& node) {
  if (env.context->body != ir::root_body) {
    reporter_.fail(DiagCode::Misplaced, "`expect` cannot stand in the function of an array operation or loop",
                   "put it around the operation, as in `expect all(xs, x => x > 0)`");
  }
  if (test_ == nullptr) {
    truth(evaluate_data(env, node.inputs[0]), "`expect`");
    return;
  }
  std::vector<Observed> comparisons;
  const Signal condition = observe(env, node.inputs[0], comparisons);
  const ir::NodeId holds = truth(condition, "`expect`");
  const ir::NodeId fails = b_.both(condition.presence.node, b_.op(ir::Op::Not, {holds}));
  const Type* flag = types_.scalar(Scalar::Bool);
  Expectation expectation{place(b_.origin), add_probe(condition.presence.node, flag, {holds})};

  for (const Observed& seen : comparisons) {
    const ir::NodeId failed = b_.both(fails, b_.op(ir::Op::Not, {seen.holds}));
    const Shape* shape = common(seen.sides[0].value->shape, seen.sides[1].value->shape, "the two sides");
    const Type* type = values_.shapes.settle(shape);
    // Two literals are compared at full width.
    if (seen.sides[0].value->is_constant_literal() && seen.sides[1].value->is_constant_literal())
      type = types_.scalar(shape->is_float() ? Scalar::F64 : Scalar::I64);
    const auto side = [&](const Signal& signal) {
      return add_probe(b_.both(failed, signal.presence.node), type, values_.leaves(signal.value, type));
    };
    expectation.comparisons.push_back({place(seen.origin), seen.op, add_probe(failed, flag, {failed}),
                                       side(seen.sides[0]), side(seen.sides[1])});
  }
  test_->expectations.push_back(std::move(expectation));
}

}  // namespace toco::specialize
