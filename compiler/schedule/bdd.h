#pragma once

#include <cstddef>
#include <exception>
#include <mutex>
#include <span>
#include <vector>

namespace toco::schedule {

/// A boolean function. Those of one manager are equal exactly when their handles are.
enum class Bdd : int { False, True };

/// An operation needed more nodes than the manager's budget. Its handles are then of no more use.
struct OverBudget : std::exception {};

/// BuDDy, which has one global manager: constructing a second one waits for the first to end.
/// No node is freed before then, so handles need no counting, and the budget bounds the total work.
class Bdds {
 public:
  /// @throws ir::TooLarge past two million variables.
  Bdds(int variables, int node_budget);
  ~Bdds();
  Bdds(const Bdds&) = delete;
  Bdds& operator=(const Bdds&) = delete;

  Bdd variable(int index);
  Bdd both(Bdd a, Bdd b);
  Bdd either(Bdd a, Bdd b);
  Bdd negate(Bdd a);
  Bdd choose(Bdd condition, Bdd a, Bdd b);
  /// True wherever some values of these variables make `a` true.
  Bdd exists(Bdd a, std::span<const int> variables);
  /// `a` with the variables of the conjunction `cube` fixed.
  Bdd given(Bdd a, Bdd cube);
  /// A function that is no larger than `a` and equals it wherever `care` is true.
  Bdd simplify(Bdd a, Bdd care);
  bool implies(Bdd a, Bdd b);
  bool excludes(Bdd a, Bdd b) { return both(a, b) == Bdd::False; }

  /// These take time in proportion to the size of `a`.
  int size(Bdd a);
  std::vector<int> support(Bdd a);
  /// Whether `a` is a conjunction of variables and their negations.
  bool is_cube(Bdd a);
  /// The variables that are true in one assignment that satisfies `a`; the others are false.
  std::vector<int> example(Bdd a);

 private:
  std::unique_lock<std::mutex> lock_;
};

}  // namespace toco::schedule
