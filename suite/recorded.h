// Recorded play as a test. Its file is a recording of two takes: the span, and one of no ticks that holds the
// state in which the span ended. The program in the recording runs beside today's, and so gives every
// expected value without storing any; the last state shows if that program itself has come to run
// differently.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "suite/blocks.h"
#include "suite/pairing.h"
#include "vm/store/recording.h"

namespace toco::suite {

/// One recorded test, ready to run against a project.
class RecordedTest {
 public:
  /// `project` has no errors, and outlives this.
  /// @throws Error if the file is damaged, or is not of one span.
  RecordedTest(std::filesystem::path file, const Project& project, const Engine& engine);

  /// Gives the project's machine after the last tick; with `draws`, that holds its `screen`.
  /// @throws Failure at the first tick on which a state or output differs.
  [[nodiscard]] std::unique_ptr<Machine> check(bool draws) const;

  /// Replaces the file with what the project makes of the same start and inputs. Gives what `check` does.
  [[nodiscard]] std::unique_ptr<Machine> update(bool draws) const;

  /// As it was recorded, with its program.
  [[nodiscard]] const Take& span() const { return recording_.takes.front(); }
  [[nodiscard]] const std::shared_ptr<Program>& recorded_program() const { return old_; }
  /// The same start and inputs, in the names of the project.
  [[nodiscard]] Take carried_span() const;

 private:
  class Run;

  Take carry(Run& run, bool draws) const;
  [[nodiscard]] std::vector<Group> pair_states() const;
  void compare(Run& run, bool draws) const;
  void check_ending(const Machine& machine) const;

  std::filesystem::path file_;
  Recording recording_;
  MachineOptions options_;
  Interrupter* interrupter_;
  store::Value project_value_;
  std::shared_ptr<Program> old_;
  std::shared_ptr<Program> now_;
  std::vector<Part> old_parts_;
  std::vector<Part> now_parts_;
};

}  // namespace toco::suite
