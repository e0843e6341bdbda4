// Decides which operations of an optimised module get code for a device.
#pragma once

#include "compiler/compile.h"
#include "compiler/spirv/flow.h"
#include "compiler/spirv/forms.h"

namespace toco::spirv {

/// An operation that the host starts, and where it runs.
struct Placed {
  ir::FunctionId function{};
  ir::NodeId node{};
  std::optional<Kernel> kernel;  ///< None if it stays on the CPU,
  std::string_view reason;       ///< for this reason.
};

class Placement {
 public:
  /// Unless `forced`, kernels that would break determinism or could never pay stay on the CPU.
  /// Needs `ir::on_deep_stack`.
  Placement(const ir::Module& module, bool forced);

  [[nodiscard]] bool is_forced() const { return forced_; }
  [[nodiscard]] const std::vector<Placed>& operations() const { return operations_; }
  /// How many of them have a kernel.
  [[nodiscard]] std::size_t kernels() const { return indices_.size(); }
  /// Differs between any two placements of one module.
  [[nodiscard]] std::string signature() const;
  /// Null if the operation stays on the CPU.
  [[nodiscard]] const Kernel* find(ir::FunctionId function, ir::NodeId node) const;

  /// What `Flow` says of a node, which outside `step` is nothing.
  [[nodiscard]] bool is_renewed(ir::FunctionId function, ir::NodeId array) const;
  [[nodiscard]] bool is_read_back(ir::FunctionId function, ir::NodeId array) const;

 private:
  void place_body(const ir::Module& module, Usages& usages, ir::FunctionId function, ir::BodyId body);
  [[nodiscard]] std::string_view objection(const ir::Function& function, const Kernel& kernel) const;

  bool forced_;
  ir::Facts<ir::NodeId, bool> shared_;
  std::set<ir::FunctionId> called_;
  std::vector<Placed> operations_;
  std::map<std::pair<ir::FunctionId, ir::NodeId>, std::size_t> indices_;
  Flow flow_;
};

/// The placement that these options ask for, if it has any kernel. The module's `info` then tells machines
/// so.
std::optional<Placement> place(ir::Module& module, const CompileOptions& options);

}  // namespace toco::spirv
