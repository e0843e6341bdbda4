#include "compiler/inspect/costs.h"

#include "compiler/llvm/profile.h"
#include "compiler/passes/passes.h"
#include "compiler/schedule/copies.h"
#include "compiler/with_module.h"
#include "vm/error.h"

namespace toco {

Measurable compile_measurable(const Project& project) {
  Diagnostics diagnostics;
  Measurable measurable = with_module(project, diagnostics, [&](ir::Module module) {
    passes::optimise(module);
    Measurable made;
    const auto node_of = [&](ir::OriginId origin) {
      const std::vector<NodeRef> nodes = native::user_nodes(project, module, origin);
      return nodes.empty() ? std::nullopt : std::optional(nodes.front());
    };
    for (const schedule::CopyReport& copy : schedule::list_copies(project, module)) {
      if (const std::optional<NodeRef> update = node_of(copy.update))
        made.copies.push_back({*update, node_of(copy.reader), copy.size, copy.reason});
    }
    made.program = native::jit_with_probes(project, std::move(module), {.backend = Backend::Cpu});
    return made;
  });
  if (!measurable.program) throw Error("the program has errors");
  return measurable;
}

}  // namespace toco
