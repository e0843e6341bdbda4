#pragma once

#include <map>
#include <unordered_map>

#include "compiler/ir/analysis.h"
#include "compiler/schedule/bdd.h"
#include "compiler/schedule/schedule.h"

namespace toco::schedule {

/// The bool nodes of a function as BDDs.
///
/// Their *variables* are nodes: opaque bools, and integers that are compared with several constants. Such an
/// integer's few BDD variables number the constant that it equals, so those tests exclude each other.
class Conditions {
 public:
  Conditions(const ir::Function& function, const ir::Usage& usage, Budget budget);

  /// Variables are ordered as they are first met, which keeps related ones together.
  Bdd of(ir::NodeId condition);
  /// That a variable has this value.
  Bdd is(ir::NodeId id, Word value);
  const ir::Nodes& variables(Bdd a);
  /// `a`, widened so that it no longer depends on these variables.
  Bdd without(Bdd a, const ir::Nodes& variables);
  /// `a`, widened if it is over the size limit.
  Bdd bounded(Bdd a);
  /// The variables whose value `a` fixes, with those values.
  std::vector<std::pair<ir::NodeId, Word>> literals(Bdd a);

  std::vector<Decision> to_decisions(Bdd a);
  Bdd from_decisions(const std::vector<Decision>& decisions);

 private:
  struct Variable {
    int first_bit = -1;
    int bits = 1;
    std::vector<Word> values;  ///< Sorted; `values[k]` has the code `k + 1`. Empty for a bool.
  };

  static std::map<ir::NodeId, Variable> find_integers(const ir::Function& function, const ir::Usage& usage);
  static int count_bits(const ir::Function& function, const ir::Usage& usage);
  Variable& variable(ir::NodeId id);
  Bdd has_code(const Variable& variable, std::size_t code);
  Bdd translate(ir::NodeId id);

  const ir::Function& function_;
  int size_limit_;
  std::map<ir::NodeId, Variable> variables_;
  ir::Nodes owners_;  // By BDD variable.
  std::unordered_map<ir::NodeId, Bdd> known_;
  std::unordered_map<Bdd, ir::Nodes> supports_;

 public:
  Bdds bdds;
};

}  // namespace toco::schedule
