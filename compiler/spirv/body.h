// Writes a scheduled body as GLSL statements, for any stage of shader. It knows nothing of what runs the
// body.
#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "compiler/schedule/schedule.h"
#include "compiler/spirv/text.h"

namespace toco::spirv {

/// Gives a function's schedule, which stays where it is.
using Schedules = std::function<const schedule::Schedule&(ir::FunctionId)>;

/// What the writers of one shader share.
struct Context {
  const ir::Module& module;
  const Schedules& schedules;
  ShaderText& shader;
  /// If it is not empty, each trip of a loop takes this much from the global `int fuel`, which the caller
  /// defines, and all loops end once that is negative.
  std::string burn;
};

/// The body must be plain (`ir::is_plain`), but for what `special` takes care of. A node `%n` becomes `vn`.
class BodyWriter {
 public:
  BodyWriter(const Context& context, ir::FunctionId function, Code& code);

  /// Everything that a body reads from outside (`Schedule::captures`) must be bound before it is run.
  void bind(ir::NodeId id, std::string name);
  void bind_array(ir::NodeId id, Slot slot) { arrays_[id] = std::move(slot); }

  [[nodiscard]] const Slot& slot_of(ir::NodeId array) const { return arrays_.at(array); }

  /// Writes one run of a body into the current block, and gives its results.
  Names run(ir::BodyId body, const Names& arguments);

  /// Writes a loop that joins `count` items in the language's pairing, with the `combine` of a `Reduce`.
  /// `item` writes the leaves of one. The result means nothing if there are no items, and there are at most
  /// `most`.
  Names join(ir::NodeId reduce, const std::string& count, std::uint32_t most,
             const std::function<Names(const std::string& index)>& item);

  /// A node's value: zero if it has not been computed.
  std::string name(ir::NodeId id);
  Names names(std::span<const ir::NodeId> nodes);
  /// Computes a node.
  void define(ir::NodeId id, const std::string& expression);
  /// Declares a variable, and gives its name.
  std::string variable(Scalar type, const std::string& name, const std::string& initial);

  /// Sees each step's node first, and tells whether it has written that step itself. May be empty.
  std::function<bool(ir::NodeId)> special;

 private:
  using Step = schedule::Step;

  void run_region(schedule::RegionId region);
  std::string decide(const std::vector<schedule::Decision>& formula);
  void branch(const Step& step);
  void compute(ir::NodeId id);
  std::string item(const ir::Node& node);
  void define_results(ir::NodeId tuple, const Names& values);
  void open_loop(const std::string& index, const std::string& count);
  void assign(const Names& variables, Names values, std::span<const ir::NodeId> typed_as);
  void loop(ir::NodeId id);
  void reduce(ir::NodeId id);
  std::string define_function(const ir::Node& call);
  void call(ir::NodeId id);
  void forget_since(std::size_t mark);

  const Context& context_;
  ShaderText& shader_;
  const ir::Function& function_;
  const schedule::Schedule& schedule_;
  Code& code_;
  std::unordered_map<ir::NodeId, std::string> names_;
  ir::Nodes named_;                          // In order, so that a block's can be forgotten.
  std::unordered_set<ir::NodeId> exported_;  // Declared before a branch that is being written.
  std::map<ir::NodeId, Slot> arrays_;
  std::size_t temporaries_ = 0;
};

}  // namespace toco::spirv
