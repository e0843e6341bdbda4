// From a machine's inputs to the events of a take, and back.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "vm/machine.h"
#include "vm/store/recording.h"

namespace toco {

/// Makes the input events of one take.
class InputRecorder {
 public:
  /// Passes on what the machine was given for its next tick. Call it just before each `step`.
  void record(const Machine& machine, const std::function<void(RecordedEvent)>& add);

 private:
  std::map<std::string, store::Value> types_;  ///< As the take last gave them.
  std::shared_ptr<Program> program_;
  std::set<const InputSlot*> checked_;  ///< The ports of `program_` that have their entry in `types_`.
};

/// Gives the inputs of one take to a machine, whose program may be another than the recorded one. Ports match
/// by name, and values convert as states do.
class InputFeeder {
 public:
  /// Gets a sentence about an input that is dropped or changed, once for each.
  using Warn = std::function<void(const std::string&)>;

  /// `take` must outlive the feeder.
  explicit InputFeeder(const Take& take, Warn warn = {});

  /// Sets the inputs of the tick that `machine` runs next. Call it for each tick of the take, in order.
  /// It passes over changes of program.
  /// @throws store::Damaged if a value is not of its port's type; LimitError.
  void feed(Machine& machine);

 private:
  void give(Machine& machine, const RecordedEvent& event);
  void warn(const std::string& message);

  const Take* take_;
  Warn warn_;
  std::size_t next_ = 0;
  TypeTable table_;
  std::map<std::string, const Type*> types_;
  std::set<std::string> warned_;
};

}  // namespace toco
