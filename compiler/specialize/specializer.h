// The specializer evaluates the graph once, at compile time, on values whose leaves are IR nodes.
// Definitions and arguments are evaluated when first read, which is why they have no order and why a cycle
// may pass through a state inside a function. The class's methods are spread over this folder by topic.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <utility>

#include "compiler/specialize/names.h"
#include "compiler/specialize/presence.h"
#include "compiler/specialize/test_plan.h"
#include "compiler/specialize/trace.h"
#include "compiler/specialize/value.h"

namespace toco::specialize {

/// The most graph nodes that a program may have once its calls are expanded.
constexpr std::size_t max_expansion = 2'000'000;
constexpr int max_call_depth = 10'000;

/// What flows along a wire.
struct Signal {
  const Value* value = nullptr;
  Presence presence;
  std::shared_ptr<const Cases> true_in;  ///< For `present(s.circle)`: the cases in which it is true.
};
using Signals = std::vector<Signal>;

struct Context;
struct Each;

/// A definition, or an argument, that is evaluated when it is first read.
struct Thunk {
  enum class Status : std::uint8_t { Fresh, Running, Done, Failed };
  Status status = Status::Fresh;
  Env* env = nullptr;
  graph::NodeIndex node{};
  const graph::Wire* wire = nullptr;  ///< For an argument: what to evaluate, in place of `node`.
  Thunk* argument = nullptr;          ///< For a parameter.
  Signal signal;
  std::size_t state = 0;  ///< For a state: its index among the program's, or among those of its `each`.
};

/// One instance of a scope: a module, a block, or a call's parameters.
struct Env {
  ModuleId module{};
  graph::NodeIndex scope{};
  Env* parent = nullptr;  ///< The scope around it in the text.
  const Context* context = nullptr;
  std::vector<Thunk> members;
};

/// Where an instance of a scope has been placed.
struct Context {
  const Context* caller = nullptr;
  ir::OriginId call{};
  int depth = 0;
  std::string_view callee;
  ir::BodyId body = ir::root_body;
  Each* each = nullptr;  ///< The `each` that keeps its states.
  ir::OriginId
      stateless_in{};  ///< The array operation or loop in whose function it is, which forbids states.
  bool in_test = false;
  ir::NodeId restarts = ir::no_node;  ///< When its states start afresh, if they ever do.
};

struct StateRecord {
  StateSlot slot;
  ir::OriginId origin{};
  const Context* context = nullptr;
  ir::Nodes current;
  ir::Nodes initial;
  ir::Nodes next;
  ir::NodeId changes = ir::no_node;
  ir::OriginId next_origin{};
};

/// An `each` whose function is being expanded. A state in it becomes an array with an item for every key.
struct Each {
  struct Member {
    std::size_t outer = 0;  ///< The array, among the states of the context around the `each`.
    const Type* type = nullptr;
    ir::Nodes next;
  };
  const Context* outer = nullptr;
  ir::BodyId body{};
  ir::NodeId same_keys{};  ///< Whether the keys are those of the last tick, in the same order.
  ir::NodeId matches{};    ///< For each key, its index on the last tick, or -1.
  std::vector<Member> members;
  std::deque<Thunk*> pending;
  bool shares_state = false;
};

struct OutputRecord {
  OutputSlot slot;
  ir::OriginId origin{};
  ir::NodeId present{};
  ir::Nodes leaves;
};

/// A `fold`, `collect` or `loop` whose function can be absent, for the warning about events.
struct Capture {
  ir::NodeId kernel{};
  ir::NodeId presence{};
  ir::OriginId origin{};
};

/// What specializing finds, from which `assemble` makes the functions.
struct Findings {
  std::deque<StateRecord> states;
  std::deque<StateRecord> local_inputs;  ///< With only a name, an origin and `current`.
  std::vector<OutputRecord> outputs;
  std::vector<ir::Nodes> input_defaults;  ///< By input; empty for zero.
  std::vector<Capture> captures;
};

class Specializer {
 public:
  Specializer(const Project& project, std::vector<ModuleNames> names, ir::Builder& builder,
              Reporter& reporter);

  /// Evaluates every definition of every module or, given `test`, only what that test needs.
  Findings run(TestPlan* test, Trace* trace);

 private:
  using Node = graph::Node;
  using Arguments = std::vector<std::pair<std::string_view, Thunk*>>;

  /// Makes a graph node the builder's origin while it lives.
  class At {
   public:
    At(Specializer& owner, const Env& env, graph::NodeIndex node, graph::Location location);
    At(Specializer& owner, const Env& env, graph::NodeIndex node)
        : At(owner, env, node, owner.at(env, node).location) {}
    At(Specializer& owner, const Env& env, const graph::Wire& wire)
        : At(owner, env, wire.from, wire.location) {}
    At(const At&) = delete;
    At& operator=(const At&) = delete;
    ~At() { builder_.origin = outer_; }

   private:
    ir::Builder& builder_;
    ir::OriginId outer_;
  };

  /// An array or grid that an operation goes through.
  struct Items {
    const Value* value = nullptr;
    ir::Nodes sizes;
    ir::NodeId length{};
  };

  /// A comparison inside an `expect`.
  struct Observed {
    ir::OriginId origin{};
    graph::Op op{};
    Signals sides;
    ir::NodeId holds{};
  };

  struct Noted {
    Env* env = nullptr;
    graph::NodeIndex node{};
    Signal signal;
  };

  [[nodiscard]] NodeRef ref(const Env& env, graph::NodeIndex index) const {
    return {env.module, at(env, index).id};
  }
  [[nodiscard]] const Node& at(const Env& env, graph::NodeIndex index) const {
    return project_[env.module].graph[index];
  }
  [[nodiscard]] const ModuleNames& names(const Env& env) const { return names_[ir::index_of(env.module)]; }
  [[nodiscard]] Place place(ir::OriginId origin) const { return b_.module().origins[origin].place; }
  Signal constant(const Value* value) { return {value, always(b_)}; }
  ir::LayoutId layout(const Type* item) { return b_.module().layout(item->leaves); }

  // definitions.cpp
  void define_all();
  Env& instantiate(ModuleId module, graph::NodeIndex scope, Env* parent, const Context* context);
  Thunk& member(Env& env, graph::NodeIndex definition);
  Thunk& postpone(Thunk thunk);
  void drain(std::deque<Thunk*>& pending);
  Signal force(Thunk& thunk);
  [[noreturn]] void fail_cycle(const Thunk& thunk);
  Signal define(Thunk& thunk);
  Signal annotate(const Signal& signal, Env& env, const Node& node, std::string_view what);
  Signal block(Env& env, graph::NodeIndex index);
  Signal outs_as_record(const Signal& outs);

  // states.cpp
  Signal define_input(Env& env, const Node& node);
  void define_output(Env& env, const Node& node, const Signal& signal);
  std::vector<std::uint64_t> state_key();
  Signal define_state(Thunk& thunk);
  ir::Nodes restartable(const Context& context, std::size_t index, const StateRecord& state);
  Signal afresh(const Signals& operands, const Context& context);
  Signal define_next(Env& env, const Node& node);
  std::size_t add_state(StateRecord& state, const Context& context);
  void set_next(const Context& context, std::size_t state, ir::NodeId changes, const ir::Nodes& next);
  std::string port_name(const Env& env, const Node& node);
  const Value* settle_start(const Value* value);
  void name_states();

  // types.cpp
  const Type* type_of(Env& env, const graph::Wire& wire);
  const Type* named_type(ModuleId module, graph::NodeIndex alias);
  const Shape* common(const Shape* a, const Shape* b, std::string_view what, std::string fix = {});
  void note_integer_starts(const Value* start, const Value* current, const std::string& fix);
  std::string float_start_fix(const Value* value, const Shape& other);
  ir::Nodes convert(const Value* value, const Type* type, std::string_view what, std::string fix = {});

  // expressions.cpp
  Signal evaluate(Env& env, const graph::Wire& wire);
  Signal data(const Signal& signal);
  Signal evaluate_data(Env& env, const graph::Wire& wire);
  Signals evaluate_all(Env& env, std::span<const graph::Wire> wires);
  Presence all_present(std::span<const Signal> signals);
  Signal expression(Env& env, graph::NodeIndex index);
  Signal indexed(Env& env, const Node& node);
  Signal global(const Env& env, const Node& node);
  Signal field(Env& env, const Node& node);
  Signal data_field(const Signal& whole, const std::string& name);
  Signal enum_case(const Type* type, const std::string& name);
  const Value* build_case(const Type* type, std::size_t index, const Value* payload);
  const Value* zero_like(const Value* like);
  const Type* enum_of(const Value* value, std::string_view what);
  Signal from_ordinal(const Signals& operands);
  Signal record(Env& env, const Node& node);
  Signal with(Env& env, const Node& node);
  const Value* replace(const Value* whole, std::string_view path, const Signal& change);
  Signal text_template(Env& env, const Node& node);
  ir::NodeId to_text(const Value* value, int decimals);

  // calls.cpp
  Signal call_node(Env& env, const Node& node);
  Signal call(const Value* callee, const Arguments& arguments, const Context& context);
  Signal call_function(const Value& callee, const Arguments& arguments, const Context& context);
  std::vector<Thunk*> bind(const Value& callee, const Node& function, const Arguments& arguments);
  Signal call_builtin(const Value& callee, const Arguments& arguments, const Context& context);
  Signal apply(const Signal& function, const std::vector<const Value*>& values, const Context& context);
  Signal per_float(const Signals& operands, const Context& context);

  // operations.cpp
  Signal operate(graph::Op op, const Signals& operands, const Context& context);
  ir::NodeId truth(const Signal& signal, std::string_view what);
  Signal when(const Signal& value, const Signal& condition);
  Signal merge(const Signal& first, const Signal& second);
  const Value* compare(graph::Op op, const Value* a, const Value* b);

  // numbers.cpp
  const Value* by_field(const std::vector<const Value*>& operands,
                        const std::function<const Value*(const std::vector<const Value*>&)>& leaf);
  const Value* numeric(graph::Op op, const std::vector<const Value*>& operands);
  const Value* shift(graph::Op op, const Value* value, const Value* count);
  const Value* conversion(Scalar to, const Value* value);
  const Value* reinterpret(graph::Op op, const Value* value);
  ir::NodeId lowered(graph::Op op, const std::vector<const Value*>& operands, const Type* type);
  const Value* fold_integers(graph::Op op, const std::vector<const Value*>& operands);
  ir::NodeId floored_remainder(ir::NodeId a, ir::NodeId b);

  // arrays.cpp
  Signal array_literal(Env& env, const Node& node);
  const Shape& array_shape(const Value* value, std::string_view what, bool one_dimension = false);
  Items items(const Value* value, std::string_view what, bool one_dimension = false);
  ir::NodeId index_of(const Value* value);
  ir::NodeId count_of(const Value* value, std::string_view what);
  ir::Nodes coordinates(const Shape& array, std::span<const Value* const> position);
  const Value* item_at(const Value* array, const ir::Nodes& coordinates, ir::OriginId read = {});
  Signal get(const Signals& operands);
  const Value* set(const std::vector<const Value*>& operands);
  const Value* join(const Value* a, const Value* b);
  const Value* array_function(graph::Op op, const std::vector<const Value*>& operands);

  // kernels.cpp
  const Context& inside(const Context& context, ir::BodyId body);
  std::vector<const Value*> visit(const Items& source, ir::BodyId body);
  Signal generate(const Signal& result, ir::BodyId body, std::string_view what);
  Signal grid(const Signals& operands, const Context& context);
  Signal map(const Signals& operands, const Context& context);
  Signal sort(const Signals& operands, const Context& context);
  Signal collect(const Signals& operands, const Context& context);
  Signal accumulate(graph::Op op, const Signals& operands, const Context& context);
  Signal reduce(const Signals& operands, const Context& context);
  Signal scatter(const Signals& operands, const Context& context);

  // each.cpp
  Signal each(const Signals& operands, const Context& context);
  std::size_t add_keyed_state(StateRecord& state, Each& each);

  // shaders.cpp
  const Type* shader_type();
  ir::Nodes pixel_color(const Signal& result);
  Signal shader(const Signal& function, const Context& context);
  Signal stage_shader(const Signals& operands, const Context& context);

  // assets.cpp
  const Type* asset_type();
  const Value* asset(const Value* path);

  // fonts.cpp
  const Value* font_table(const Value* font);

  // natives.cpp
  const Type* value_type();
  const Value* native(const std::vector<const Value*>& operands);
  /// `like` has the type of the result, for the functions that need one; see vm/values/native.h.
  const Value* call_native(std::string_view name, const Value* operand, const Value* like = nullptr);

  // quotation.cpp
  class Quoter;
  Signal quotation(const Value& function);

  // tests.cpp
  void start_test();
  void define_test(Env& env, const Node& node);
  void keep_advancing(Env& env, graph::NodeIndex state);
  /// The inputs that a test's `out` of that name can mean; for an empty name, all of them.
  std::vector<Thunk*> inputs_named(const std::string& name, ModuleId tester);
  Signal define_script(Env& env, const Node& node);
  std::optional<Signal> scripted_input(Env& env, const Node& node, const ir::Nodes& initial);
  Signal observe(Env& env, const graph::Wire& wire, std::vector<Observed>& comparisons);
  std::size_t add_probe(ir::NodeId present, const Type* type, ir::Nodes leaves);
  void define_expect(Env& env, const Node& node);

  // tracing.cpp
  void define_tweaks();
  const Value* literal(const Node& node);
  const Signal& note(Env& env, graph::NodeIndex node, const Signal& signal);
  /// A gate at the builder's origin, behind those `before` it. Null unless values are traced.
  const Gates* note_gate(ir::NodeId open, const Presence& before = {});
  void note_read(ir::OriginId read, ir::NodeId array, const ir::Nodes& position, const ir::Nodes& item);
  /// The item that a body is at; a grid's count row by row.
  ir::NodeId item_of(ir::BodyId body);
  const Value* tagged(const Value* result, const Env& function);
  void call_uncalled();
  Arguments sample_arguments(Env& env, const Node& function);
  WireFact fact_of(const Signal& signal);
  void fill_survey();
  void fill_wires();
  bool materialize(const Value& value, Trace::Wire& wire);
  void finish_trace();

  const Project& project_;
  std::vector<ModuleNames> names_;
  ir::Builder& b_;
  Reporter& reporter_;
  TypeTable& types_;
  Values values_;
  Findings findings_;
  const Type* shader_type_ = nullptr;
  const Type* asset_type_ = nullptr;
  const Type* value_type_ = nullptr;
  TestPlan* test_ = nullptr;
  std::set<Env*> test_blocks_;
  Trace* trace_ = nullptr;
  bool noting_ = false;
  std::deque<Noted> noted_;
  std::map<const Node*, ir::NodeId> tweaks_;

  std::deque<Env> envs_;  // The modules come first, in their order.
  std::deque<Context> contexts_;
  std::deque<Each> eaches_;
  std::deque<Thunk> arguments_;
  std::deque<Thunk*> pending_;
  std::vector<const Thunk*> running_;
  std::size_t expansion_ = 0;
  std::size_t expansion_limit_ = max_expansion;
  bool failed_ = false;
  std::map<std::pair<ModuleId, graph::NodeIndex>, std::optional<const Type*>> named_types_;  // Null: faulty.
  std::map<std::shared_ptr<const Cases>, ir::OriginId> open_chains_;  // `else` chains that lack some cases.
  std::vector<ir::OriginId> untyped_empties_;
  std::map<ir::NodeId, std::string>
      integer_starts_;  // Leaves that are i32 by default, and how to change that.
  std::set<std::pair<bool, std::string>> ports_;
};

}  // namespace toco::specialize
