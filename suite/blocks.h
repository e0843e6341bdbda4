// Running `test` blocks.
#pragma once

#include <memory>
#include <vector>

#include "compiler/compile.h"
#include "suite/interrupter.h"
#include "vm/machine.h"

namespace toco::suite {

/// How the programs of tests are compiled and run.
struct Engine {
  CompileOptions compile;
  MachineOptions machine;
  Interrupter* interrupter = nullptr;
  std::shared_ptr<const Shelf> shelf;  ///< Where the programs that recordings hold find their assets.

  [[nodiscard]] Engine with(std::shared_ptr<const Shelf> other) const {
    return {compile, machine, interrupter, std::move(other)};
  }

  /// Compiles for a run of `ticks`. `Backend::Auto` is the interpreter for one tick, and else `Backend::Cpu`.
  /// @throws PlacedError, with the diagnostics, if the program has errors.
  [[nodiscard]] std::shared_ptr<Program> build(const Project& project, std::int64_t ticks,
                                               TestPlan* test = nullptr) const;
};

/// The `Test` nodes of a module, in the order of its text.
std::vector<graph::NodeIndex> test_blocks(const Module& module);

/// Runs one test block of a project that has no errors, and gives its machine after the last tick. With
/// `draws`, that holds the program's `screen`, if it has one.
/// @throws Failure at the first tick on which an `expect` is false, or if one was never present.
std::unique_ptr<Machine> run_block(const Project& project, ModuleId module, graph::NodeIndex test, bool draws,
                                   const Engine& engine);

}  // namespace toco::suite
