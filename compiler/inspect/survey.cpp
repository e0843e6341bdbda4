#include "compiler/inspect/survey.h"

#include "compiler/ir/deep_stack.h"
#include "compiler/specialize/specialize.h"

namespace toco {

Survey survey(const Project& project, Diagnostics& diagnostics, std::optional<std::size_t> budget) {
  specialize::Trace trace{.types = true, .budget = budget};
  ir::on_deep_stack([&] { specialize::specialize(project, diagnostics, nullptr, &trace); });
  return std::move(trace.survey);
}

}  // namespace toco
