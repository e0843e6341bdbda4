#include "compiler/ir/verify.h"
#include "compiler/passes/passes.h"

namespace toco::passes {
namespace {

struct Pass {
  std::string_view name;
  bool (*run)(ir::Module&, ir::FunctionId);
};

constexpr Pass pipeline[] = {
    {"lower-scatters", lower_scatters},   {"fuse-collects", fuse_collects},
    {"find-reductions", find_reductions},  // Before fusion, which treats kernels in lanes more freely.
    {"fuse-producers", fuse_producers},   {"merge-siblings", merge_siblings},
    {"fuse-producers", fuse_producers},    // Again: a producer may now have one consumer.
    {"cache-constants", cache_constants},  // After fusion, so that only what is left is stored.
    {"share-functions", share_functions},  // Last, because no other pass looks into calls.
};

}  // namespace

void optimise(ir::Module& module) {
  ir::verify(module, "specialize");
  for (const Pass& pass : pipeline) {
    const bool changed_start = pass.run(module, ir::Module::start);
    if (pass.run(module, ir::Module::step) || changed_start) ir::verify(module, pass.name);
  }
}

}  // namespace toco::passes
