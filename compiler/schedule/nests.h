#pragma once

#include "compiler/schedule/demand.h"

namespace toco::schedule {

enum class NestId : std::uint32_t {};

/// A place in the tree of tests: inside `parent`, where one more test has come out as `value`.
struct Nest {
  NestId parent{};
  int depth = 0;
  ir::NodeId variable = ir::no_node;  ///< What is tested, or else `formula` is.
  Bdd formula = Bdd::True;
  Word value = 0;
  ir::Nodes variables;  ///< All that the test reads.
};

/// Turns the flat guards of one body into the nest of tests that a person would write. The tests that most
/// guards share go outermost; what is not a plain conjunction nests by implication, simplified against its
/// parent.
class Nests {
 public:
  static constexpr NestId root{0};

  Nests(Conditions& conditions, const Demand& demand, const std::vector<Bdd>& guards);

  /// The nest that is entered exactly when one of the given guards holds.
  [[nodiscard]] NestId of(Bdd guard) const { return by_guard_.at(guard); }
  const Nest& operator[](NestId id) const { return nests_[id]; }
  [[nodiscard]] std::size_t size() const { return nests_.size(); }
  [[nodiscard]] NestId common(NestId a, NestId b) const;
  /// The nests from just inside the root down to `id`.
  [[nodiscard]] std::vector<NestId> path(NestId id) const;

 private:
  NestId child(Nest nest);

  ir::Table<NestId, Nest> nests_;
  std::map<std::tuple<NestId, ir::NodeId, Bdd, Word>, NestId> children_;
  std::map<Bdd, NestId> by_guard_;
};

}  // namespace toco::schedule
