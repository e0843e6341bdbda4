#pragma once

#include <optional>
#include <utility>

#include "compiler/ir/deep_stack.h"
#include "compiler/specialize/specialize.h"

namespace toco {

/// Specializes the project and, if that has no errors, hands the module on, on the deep stack.
/// Gives what `next` does, or else its zero.
template <class Next>
auto with_module(const Project& project, Diagnostics& diagnostics, Next next, TestPlan* test = nullptr,
                 specialize::Trace* trace = nullptr) {
  decltype(next(ir::Module())) result{};
  ir::on_deep_stack([&] {
    try {
      if (std::optional<ir::Module> module = specialize::specialize(project, diagnostics, test, trace))
        result = next(std::move(*module));
    } catch (const ir::TooLarge& limit) {
      diagnostics.push_back({DiagCode::Limit,
                             {Project::main, {1, 1}},
                             limit.what(),
                             "use `map`, `fold` or `loop` in place of repetition"});
    }
  });
  return result;
}

}  // namespace toco
