#include "compiler/spirv/launchable.h"

#include <algorithm>
#include <cstring>

#include "compiler/spirv/shaders.h"
#include "compiler/spirv/tools.h"
#include "vm/kernels/job.h"

namespace toco::spirv {
namespace {

using ir::NodeId;
using ir::Op;
using kernels::Form;
using kernels::none;

/// Adds the node if it is not there.
std::uint32_t position_in(ir::Nodes& nodes, NodeId id) {
  const auto position = static_cast<std::uint32_t>(std::ranges::find(nodes, id) - nodes.begin());
  if (position == nodes.size()) nodes.push_back(id);
  return position;
}

class Preparer {
 public:
  Preparer(const ir::Module& module, const Schedules& schedules, const Placement& placement,
           const Kernel& kernel, const schedule::Step& step)
      : module_(module),
        function_(module.functions[kernel.function]),
        schedule_(schedules(kernel.function)),
        placement_(placement),
        kernel_(kernel),
        node_(function_[kernel.node]),
        step_(step) {}

  Launchable run() {
    list_operands();
    list_outputs();
    list_loops();
    made_.facts = {.form = kernel_.form,
                   .forced = placement_.is_forced() ? 1U : 0U,
                   .has_fuel = needs_fuel() ? 1U : 0U,
                   .rank = static_cast<std::uint32_t>(made_.sizes.size()),
                   .values = static_cast<std::uint32_t>(made_.values.size()),
                   .run = goes_by_fours() ? 4 : 1,
                   .cost = kernel_.survey.cost + 1,
                   .work_bytes = static_cast<std::uint32_t>(work_bytes())};
    return std::move(made_);
  }

 private:
  void list_operands() {
    if (node_.op != Op::Sort) made_.sizes = function_[node_.body].bounds;
    made_.arrays = kernel_.survey.arrays;
    for (const NodeId array : made_.arrays)
      made_.inputs.push_back({placement_.is_renewed(kernel_.function, array) ? 1U : 0U});
    ir::Nodes read = node_.op == Op::Scan ? node_.operands : ir::Nodes{};
    for (const ir::BodyId body : node_.bodies())
      std::ranges::copy(schedule_.captures.at(body), std::back_inserter(read));
    for (const NodeId id : read) {
      if (function_[id].op != Op::Const && !function_[id].is_ref()) position_in(made_.values, id);
    }
  }

  /// Whether the kernel reads an array only at its own index, and has that array's sizes.
  [[nodiscard]] bool can_start_as(NodeId array) const {
    const ir::Nodes& bounds = function_[node_.body].bounds;
    for (std::size_t axis = 0; axis < bounds.size(); ++axis) {
      const ir::Node& bound = function_[bounds[axis]];
      const bool is_size =
          bounds.size() == 1 ? bound.op == Op::Length : bound.op == Op::Size && bound.imm == axis;
      if (!is_size || bound.operands[0] != array) return false;
    }
    return std::ranges::count(made_.arrays, array) != 0;
  }

  void add_output(ir::LayoutId layout, std::uint32_t original = none, bool in_place = false) {
    bool read_back = node_.op == Op::Sort && placement_.is_read_back(kernel_.function, kernel_.node);
    if (node_.op != Op::Sort) {
      for (const NodeId result : schedule_.results.at(kernel_.node)) {
        if (function_[result].imm == made_.outputs.size())
          read_back = placement_.is_read_back(kernel_.function, result);
      }
    }
    made_.outputs.push_back(
        {static_cast<std::uint32_t>(layout), original, in_place ? 1U : 0U, read_back ? 1U : 0U});
  }

  void list_outputs() {
    if (node_.op == Op::Sort) return add_output(node_.layout);
    if (is_scatter(kernel_.form)) return add_output(function_[kernel_.set].layout, 0, step_.moves[1]);
    for (const ir::LayoutId layout : function_[node_.body].layouts) {
      const NodeId spare = node_.op == Op::Generate ? step_.spares[made_.outputs.size()] : ir::no_node;
      const bool reuses = spare != ir::no_node && can_start_as(spare);
      add_output(layout, reuses ? position_in(made_.arrays, spare) : none, reuses);
    }
  }

  void list_loops() {
    // One invocation takes all the updates of an item, which at worst are all that there are.
    const bool walks = kernel_.form == Form::ScatterInOrder;
    if (walks) made_.loops.push_back({.limit = 0, .operand = 0, .usual = 1, .cost = kernel_.survey.cost});
    for (const InnerLoop& loop : kernel_.survey.loops) {
      kernels::Loop& facts = made_.loops.emplace_back(loop.facts);
      if (walks) facts.parent = facts.parent == none ? 0 : facts.parent + 1;
      if (loop.limit != ir::no_node) {
        facts.operand = static_cast<std::uint32_t>(made_.sizes.size() + made_.arrays.size()) +
                        position_in(made_.values, loop.limit);
      }
    }
  }

  /// Whether its loops might be too long by their limits, and yet turn out short enough.
  [[nodiscard]] bool needs_fuel() const {
    bool varies = kernel_.form == Form::ScatterInOrder;
    for (const InnerLoop& loop : kernel_.survey.loops)
      varies = varies || loop.may_stop || loop.facts.limit == none;
    if (!varies) return false;
    if (std::ranges::any_of(made_.loops, [](const kernels::Loop& loop) { return loop.operand != none; }))
      return true;
    return !kernels::is_always_safe(kernel_.form,
                                    kernels::measure(kernel_.survey.cost + 1, made_.loops, nullptr));
  }

  /// A light `map` is bound by its loads and stores, which are quicker when they are wide.
  [[nodiscard]] bool goes_by_fours() const {
    constexpr std::size_t max_light_nodes = 300;
    return kernel_.form == Form::Generate && made_.sizes.size() == 1 && made_.loops.empty() &&
           kernel_.survey.nodes <= max_light_nodes &&
           std::ranges::all_of(function_[node_.body].layouts,
                               [&](ir::LayoutId layout) { return has_quads(module_.columns(layout)); });
  }

  [[nodiscard]] std::size_t work_bytes() const {
    if (kernel_.form == Form::Reduce) return sizeof(Word) * (node_.operands.size() - 1);
    std::span<const Scalar> columns =
        entry_columns(node_.op == Op::Sort ? static_cast<Scalar>(node_.imm) : Scalar::U32);
    if (kernel_.form == Form::Collect) columns = module_.columns(function_[node_.body].layouts[0]);
    std::size_t bytes = 0;
    for (const Scalar column : columns) bytes += size_of(column);
    return bytes;
  }

  const ir::Module& module_;
  const ir::Function& function_;
  const schedule::Schedule& schedule_;
  const Placement& placement_;
  const Kernel& kernel_;
  const ir::Node& node_;
  const schedule::Step& step_;
  Launchable made_;
};

template <class Row>
kernels::Rows<Row> append(std::vector<std::uint32_t>& words, const std::vector<Row>& rows) {
  const std::size_t offset = words.size();
  words.resize(offset + rows.size() * sizeof(Row) / sizeof(std::uint32_t));
  std::ranges::copy(std::as_bytes(std::span(rows)), reinterpret_cast<std::byte*>(words.data() + offset));
  return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(rows.size())};
}

}  // namespace

ir::Nodes Launchable::operands() const {
  ir::Nodes all = sizes;
  all.insert(all.end(), arrays.begin(), arrays.end());
  all.insert(all.end(), values.begin(), values.end());
  return all;
}

std::optional<Launchable> prepare(const ir::Module& module, const Schedules& schedules,
                                  const Placement& placement, const Kernel& kernel,
                                  const schedule::Step& step, Bytes bytes) {
  Launchable made = Preparer(module, schedules, placement, kernel, step).run();
  if (made.values.size() > kernels::max_values) return std::nullopt;
  made.shaders = write_shaders(module, schedules, kernel, made, bytes);
  for (const Shader& shader : made.shaders) made.facts.needs |= shader.needs;
  return made;
}

std::vector<std::uint32_t> describe(const Launchable& launchable) {
  kernels::Description description = launchable.facts;
  std::vector<std::uint32_t> words(sizeof description / sizeof(std::uint32_t));
  std::vector<kernels::Shader> shaders;
  for (const Shader& shader : launchable.shaders) {
    const std::vector<std::uint32_t> code = compile_glsl(shader.glsl, ShaderStage::Compute);
    std::vector<kernels::Binding> bindings;
    for (const BufferBlock& block : reflect_buffers(code))
      bindings.push_back({shader.slots.at(block.name), block.writes ? 1U : 0U});
    shaders.push_back({append(words, code), append(words, bindings)});
  }
  description.inputs = append(words, launchable.inputs);
  description.outputs = append(words, launchable.outputs);
  description.loops = append(words, launchable.loops);
  description.shaders = append(words, shaders);
  std::memcpy(words.data(), &description, sizeof description);
  return words;
}

}  // namespace toco::spirv
