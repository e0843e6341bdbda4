#include "compiler/inspect/costs.h"

#include "compiler/ir/deep_stack.h"
#include "compiler/llvm/profile.h"
#include "compiler/passes/passes.h"
#include "compiler/schedule/copies.h"
#include "compiler/specialize/specialize.h"
#include "vm/error.h"

namespace toco {

Measurable compile_measurable(const Project& project) {
  Measurable made;
  ir::on_deep_stack([&] {
    Diagnostics diagnostics;
    std::optional<ir::Module> module = specialize::specialize(project, diagnostics);
    if (!module) return;
    passes::optimise(*module);
    const auto node_of = [&](ir::OriginId origin) {
      const std::vector<NodeRef> nodes = native::user_nodes(project, *module, origin);
      return nodes.empty() ? std::nullopt : std::optional(nodes.front());
    };
    for (const schedule::CopyReport& copy : schedule::list_copies(project, *module)) {
      if (const std::optional<NodeRef> update = node_of(copy.update))
        made.copies.push_back({*update, node_of(copy.reader), copy.size, copy.reason});
    }
    made.program = native::jit_with_probes(project, std::move(*module), {.backend = Backend::Cpu});
  });
  if (!made.program) throw Error("the program has errors");
  return made;
}

}  // namespace toco
