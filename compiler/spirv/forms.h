// Finds the form in which an operation can run on a device.
#pragma once

#include <string_view>
#include <variant>

#include "compiler/spirv/survey.h"

namespace toco::spirv {

struct Kernel {
  ir::FunctionId function{};
  ir::NodeId node{};
  kernels::Form form = kernels::Form::Generate;
  /// For each leaf of a `Scan` or a `ScatterAtomic`, the operation that joins terms; none if a leaf is kept.
  std::vector<std::optional<ir::Op>> joins;
  ir::NodeId set = ir::no_node;  ///< The `Set` in the `Loop` of a scatter.
  /// Its `arrays` are the kernel's inputs: for a scatter the array to update comes first.
  Survey survey;
};

/// Whether an operation goes through many items, and so has a placement.
constexpr bool is_placed(ir::Op op) { return ir::is_kernel(op) || op == ir::Op::Sort; }

/// The form of such an operation of an optimised module, or a clause that says why it has none.
std::variant<Kernel, std::string_view> find_form(const ir::Module& module, Usages& usages,
                                                 ir::FunctionId function, ir::NodeId node);

}  // namespace toco::spirv
