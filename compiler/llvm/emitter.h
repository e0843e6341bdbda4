// Turns scheduled IR into LLVM IR. One emitter makes one LLVM function.
//
// In a vector kernel an array item is a lane, and a value is *varying* (an LLVM vector) if it depends on the
// lane, or else *uniform* (a scalar). Lanes that are masked off compute rubbish that nothing keeps: no
// operation traps and every load is checked, so only loops and stores need look at the mask.
#pragma once

#include <functional>
#include <set>
#include <unordered_map>

#include "compiler/ir/analysis.h"
#include "compiler/llvm/headers.h"
#include "compiler/llvm/probes.h"
#include "compiler/llvm/stencils.h"
#include "compiler/llvm/target.h"
#include "compiler/schedule/schedule.h"

namespace toco::spirv {
class Placement;
struct Launchable;
}  // namespace toco::spirv

namespace toco::native {

using Value = llvm::Value;
using Values = std::vector<Value*>;

/// Kinds of memory that never overlap.
enum class Memory : std::uint8_t { Frame, Slots, Header, Items };

/// A function with its schedule.
struct Plan {
  Plan(const ir::Module& module, ir::FunctionId source)
      : id(source),
        function(module.functions[source]),
        usage(function),
        schedule(schedule::plan(module, function)) {}

  ir::FunctionId id;
  const ir::Function& function;
  ir::Usage usage;
  schedule::Schedule schedule;
};

/// What the emitters of one LLVM module share.
struct Unit {
  Unit(const ir::Module& program, const Target& machine, llvm::Module& into, Probes* counters);

  const Plan& plan(ir::FunctionId id) { return plans.try_emplace(id, source, id).first->second; }
  llvm::Function* declare(const std::string& name, llvm::FunctionType* type);
  /// The code of a function for these arguments, made on first use. It takes the frame, and the arguments; if
  /// one of them is a vector, it then takes a mask, and all its results are vectors.
  llvm::Function* define(ir::FunctionId id, const std::vector<llvm::Type*>& arguments);

  const ir::Module& source;
  const Target& target;
  llvm::Module& module;
  Probes* probes;
  const spirv::Placement* placement = nullptr;  ///< Null if no array can be on a device.
  bool offloads = false;                        ///< Its kernels try the device.
  bool one_lane = false;                        ///< Its kernels are scalar loops, which compile sooner.
  std::map<ir::FunctionId, Plan> plans;
  std::map<std::pair<ir::FunctionId, llvm::FunctionType*>, llvm::Function*> functions;
  std::array<llvm::MDNode*, 4> alias_tags{};  ///< By `Memory`.
  llvm::Constant* empty_array = nullptr;      ///< Stands in for null, so that reading needs no branch.
  std::map<std::size_t, llvm::Constant*> data;
};

class Emitter {
 public:
  Emitter(Unit& unit, const Plan& plan, llvm::Function* function);

  /// Emits the plan's root body as the function.
  void emit_function();

 private:
  using NodeId = ir::NodeId;
  using Step = schedule::Step;

  /// An array's header, as loaded.
  struct View {
    Value* items = nullptr;
    Value* capacity = nullptr;
    Value* length = nullptr;
    std::array<Value*, 3> sizes{};
  };

  struct Binding {
    Value* value = nullptr;
    Value* first_lane = nullptr;  ///< Set if the lanes hold consecutive integers.
    View view;                    ///< Set if the array cannot change while the binding lasts.
  };

  /// A mutable local, which LLVM turns into registers.
  struct Variable {
    llvm::AllocaInst* address = nullptr;
  };

  /// Where an owner keeps its array: in a local until another part needs it, and then in the area.
  struct Slot {
    llvm::AllocaInst* local = nullptr;
    llvm::Instruction* cleared = nullptr;  ///< What empties the local at first; null once it has moved.
    std::size_t word = 0;
  };

  /// The indices that one row of a kernel goes through, and what to do with a vector of them.
  struct Row {
    Value* from = nullptr;  ///< i64.
    Value* to = nullptr;
    std::function<void(Value* x, Value* count)> run;  ///< `count` lanes are active; null for all.
  };

  using Fill = std::function<void(Emitter& inner, const Values& extras, Value* from, Value* to)>;
  struct Outlined {
    llvm::Function* task = nullptr;
    Value* environment = nullptr;
  };

  // emitter.cpp: values, control flow and regions.
  void begin_function();
  void take_states();
  llvm::Type* type_of(Scalar scalar);
  llvm::Type* in_lanes(llvm::Type* type) const;
  void set_lanes(int lanes, bool of_bytes);
  Value* spread(Value* value);
  Value* spread_like(Value* value, const Value* model);
  Value* lane_numbers();
  Value* masked(Value* condition);
  Value* any_lane(Value* mask);
  Value* value(NodeId id);
  Values values(std::span<const NodeId> nodes);
  void bind(NodeId id, Binding binding);
  void unbind_to(std::size_t mark);
  void define(NodeId id, Value* made);
  void define_results(NodeId tuple, const Values& results);
  llvm::AllocaInst* local(llvm::Type* type, std::size_t count = 1);
  Variable variable(Value* initial);
  Value* get(const Variable& variable);
  void set(const Variable& variable, Value* value);
  llvm::BasicBlock* block(const char* name);
  void when(Value* condition, const std::function<void()>& then, bool rarely = false);
  void count(Value* from, Value* to, std::int64_t stride, const std::function<void(Value*)>& body);
  Values run_body(ir::BodyId body, std::span<const Binding> arguments);
  Values run_region(schedule::RegionId region, ir::BodyId body);
  void run_step(const Step& step, ir::BodyId body);
  void compute(const Step& step);
  void call_function(NodeId id);

  // parts.cpp
  std::size_t size_of_step(const Step& step);
  void prepare_parts();
  void run_in_parts(std::span<const Step> steps);
  Value* area_word(llvm::Function* function, std::size_t word);
  Value* fetch(Value* value);
  Value* slot(NodeId id);

  // branches.cpp
  Value* evaluate(const std::vector<schedule::Decision>& formula);
  void branch(const Step& step, ir::BodyId body);
  void varying_branch(const Step& step, ir::BodyId body, Value* tested);
  bool branch_on_pair(const Step& step, ir::BodyId body);
  void run_arms(const ir::Nodes& exports,
                std::span<const std::pair<llvm::BasicBlock*, schedule::RegionId>> arms, ir::BodyId body,
                llvm::BasicBlock* merge);

  // arithmetic.cpp
  Value* arithmetic(const ir::Node& node, Values operands);
  Value* divide(const ir::Node& node, Value* a, Value* b);
  Value* convert(Value* value, Scalar from, Scalar to);
  Value* saturate(Value* value, Scalar to, llvm::Type* type);

  // memory.cpp: references, slots and the calls to the VM.
  Value* load(llvm::Type* type, Value* base, std::size_t offset, Memory memory);
  void store(Value* value, Value* base, std::size_t offset, Memory memory);
  Value* read_word(Scalar type, std::size_t offset);
  void write_word(Value* value, std::size_t offset);
  Value* layout(ir::LayoutId id);
  Value* call(const char* name, llvm::Type* result, const Values& arguments);
  void name_site(const ir::Node& node);

  Value* take(NodeId id, bool move);
  void release(Value* array);
  Value* words(std::span<const NodeId> nodes);
  Value* library(const Step& step);
  Value* select_array(const Step& step);

  // items.cpp: the items of arrays.
  View view_of(Value* array);
  View view_of(NodeId array);
  Value* address(const View& view, ir::LayoutId layout, std::size_t column, Value* index);
  Value* load_items(Scalar type, Value* address, bool varying);
  void store_items(Value* value, Value* address, Value* count = nullptr);
  std::pair<Value*, Value*> locate(const View& view, const Values& coordinates);
  Value* item(NodeId id);
  Value* load_run(const ir::Node& node, const View& view, const Values& first_position);
  Value* set_item(const Step& step);
  void append_lanes(Value* value, Value* keep, Value* address);

  // stencils.cpp
  Value* sum_column(const ir::Nodes& terms, int offset, Value* x);
  /// Prepares a sweep from `first_x`, and gives what computes the stencils at each x in turn.
  std::function<void(Value*)> begin_stencils(std::vector<Stencil> stencils, Value* first_x);

  // gathers.cpp
  Value* gather_anywhere(const ir::Node& node, const View& view, Value* index, Value* inside);
  Value* pick_from_window(Value* address, Value* offsets);
  [[nodiscard]] ir::Nodes columns_with(NodeId id) const;
  Value* gather(NodeId id, const View& view, Value* index, Value* inside);
  [[nodiscard]] std::optional<std::set<NodeId>> position_nodes(const ir::Node& item) const;
  void prefetch(const ir::Node& item, const View& view);

  // loops.cpp: kernels that run in order.
  bool capture(const ir::Node& kernel);
  [[nodiscard]] bool is_worth_unrolling(const ir::Node& loop) const;
  void unroll(const Step& step);
  void loop(const Step& step);
  Values combine(const ir::Node& reduce, const Values& left, const Values& right);
  Values reduce_in_order(const ir::Node& reduce, Value* count, bool varying,
                         const std::function<Values(Value*)>& item);
  Values reduce_pairwise(const ir::Node& reduce, Value* count, bool varying,
                         const std::function<Values(Value*)>& item);
  Values reduce_items(const ir::Node& reduce, Value* count, bool varying,
                      const std::function<Values(Value*)>& item);
  Values zero_if_empty(const ir::Node& reduce, Value* count, Values results);
  void reduce(const Step& step);

  // cancel.cpp: how long loops notice `Machine::cancel`.
  [[nodiscard]] std::uint32_t steps_between_polls(const ir::Node& kernel) const;
  void poll(llvm::BasicBlock* stopped);
  Value* end_of_strip(Value* from, Value* limit, std::uint32_t steps);
  void count_and_poll(const ir::Node& kernel, Value* steps, const std::function<void(Value*)>& body);

  // kernels.cpp: kernels whose items are independent.
  Outlined outline(const ir::Node& kernel, const Values& extras, int lanes, const Fill& fill);
  void run_task(const ir::Node& kernel, const Outlined& outlined, Value* pieces, Value* piece_items,
                int lanes);
  Values run_lanes(ir::BodyId body, Value* x, Value* count, const Values& other_indices = {});
  void sweep(ir::BodyId body, const Row& row, const Values& other_indices = {});
  std::optional<std::pair<Value*, bool>> at_row_start(NodeId id, ir::BodyId body, const Values& other_indices,
                                                      int depth = 0);
  void generate(const Step& step);
  void fill_arrays(const Step& step, const Values& arrays, Value* from, Value* to);
  void collect(const Step& step);
  Values reduce_lanes(const ir::Node& reduce, Values lanes, Value* count);
  Values reduce_piece(const ir::Node& reduce, Value* from, Value* to);
  void reduce_in_lanes(const Step& step, int lanes);

  // device.cpp: arrays that may be on a device.
  Value* header_flag(Value* array, llvm::Type* type, std::size_t offset);
  void to_host(NodeId id);
  void read_item_anywhere(NodeId id);
  void set_item_anywhere(const Step& step);
  void compute_on_host(const Step& step);
  Value* description_of(const spirv::Launchable& launch);
  void accept_arrays(const Step& step, Value* results, std::size_t count);
  void offload(const Step& step, const spirv::Launchable& launch);
  void compute_anywhere(const Step& step);

  // probes.cpp
  [[nodiscard]] bool is_probed(ir::BodyId body) const;
  void add_to_counter(std::size_t counter, Value* amount);
  void probe_region(schedule::RegionId region, ir::BodyId body);
  void probe_step(const Step& step, ir::BodyId body);

  Unit& unit_;
  const Plan& plan_;
  const ir::Function& function_;
  llvm::Function* output_;
  llvm::IRBuilder<> b_;
  Value* frame_ = nullptr;
  Value* memory_ = nullptr;
  bool minds_device_ = false;         ///< The arrays at hand may be on a device.
  std::size_t dispatch_counter_ = 0;  ///< That of the probed kernel at hand.
  int lanes_ = 1;
  Value* mask_ = nullptr;  ///< The active lanes; null for all.
  std::unordered_map<NodeId, Binding> bindings_;
  std::vector<std::pair<NodeId, Binding>> shadowed_;  ///< What `unbind_to` puts back.
  std::unordered_map<NodeId, Slot> slots_;
  ir::BodyId kernel_body_ = ir::root_body;  ///< The body whose items the lanes are.
  Value* x_ = nullptr;                      ///< Its first lane's index, as an i64.
  std::map<NodeId, Value*> interior_;  ///< Items that are in range in every lane: their index where x is 0.
  std::map<NodeId, Value*> stencil_sums_;  ///< Computed ahead of the body.
  std::map<NodeId, Value*> gathered_;      ///< Loaded along with another column, until the next scope ends.
  bool looks_ahead_ = false;               ///< x may be past the kernel's bounds.
  /// The innermost loop whose lanes may stop one by one, and those that entered it.
  struct {
    ir::BodyId body = ir::root_body;
    Value* lanes = nullptr;
  } loop_;
  llvm::AllocaInst* scratch_ = nullptr;  ///< The words that a call to the VM is given.
  std::size_t scratch_words_ = 1;
  llvm::AllocaInst* area_ = nullptr;  ///< What the parts share; null if the function is emitted whole.
  std::size_t area_words_ = 0;
  std::unordered_map<Value*, std::size_t> crossings_;  ///< Their words in the area.
  std::unordered_map<const Step*, std::size_t> step_sizes_;
};

inline bool is_varying(const Value* value) { return value->getType()->isVectorTy(); }

/// Whether a kernel computes only with bytes, and so has four times as many lanes.
bool works_on_bytes(const Plan& plan, const ir::Node& kernel);

/// How many items a `Generate`, `Collect` or `Reduce` handles at once.
int choose_lanes(const Plan& plan, const Unit& unit, const ir::Node& kernel);

}  // namespace toco::native
