// What the bodies of a kernel do, as far as it matters to a device.
#pragma once

#include "compiler/ir/analysis.h"
#include "vm/kernels/description.h"

namespace toco::spirv {

/// The `ir::Usage` of each function of a module, made on first use.
class Usages {
 public:
  explicit Usages(const ir::Module& module) : module_(module) {}
  const ir::Usage& operator[](ir::FunctionId id) {
    return known_.try_emplace(id, module_.functions[id]).first->second;
  }

 private:
  const ir::Module& module_;
  std::map<ir::FunctionId, ir::Usage> known_;
};

struct InnerLoop {
  kernels::Loop facts;             ///< Without its `operand`,
  ir::NodeId limit = ir::no_node;  ///< which is this node from outside the kernel.
  bool may_stop = false;           ///< Before its limit.
};

struct Survey {
  ir::Nodes arrays;        ///< Those from outside that it reads.
  ir::Nodes own_items;     ///< The `Item`s at its own index, in arrays of its own sizes.
  std::size_t values = 0;  ///< How many other nodes from outside it reads, without constants.
  std::size_t nodes = 0;   ///< With every call expanded.
  std::uint32_t cost = 0;  ///< Without the loops.
  bool has_floats = false;
  bool has_int64 = false;
  bool has_float64 = false;
  bool has_bytes = false;     ///< In an array that it reads.
  bool reads_nested = false;  ///< It reads numbers from an array whose items also hold texts or arrays.
  std::vector<InnerLoop> loops;
};

/// Needs `ir::on_deep_stack`.
Survey survey(const ir::Module& module, Usages& usages, ir::FunctionId function, ir::NodeId kernel);

}  // namespace toco::spirv
