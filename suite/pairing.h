// Which part of an edited program does the job of which part of the old one.
#pragma once

#include <vector>

#include "suite/parts.h"

namespace toco::suite {

/// Parts that nothing has told apart so far. Once `refine` has run, `old` has no more than `now`.
struct Group {
  std::vector<const Part*> old;
  std::vector<const Part*> now;
};

/// Pairs parts by what they do. An output or a top-level state is bound to its namesake. All others, which
/// may have been renamed, or renumbered with the calls that hold them, start in one group for each shape, and
/// a group splits whenever its members' values differ.
class Pairing {
 public:
  /// The parts must outlive it. Local states count only if `with_local` is set.
  Pairing(const std::vector<Part>& old, const std::vector<Part>& now, bool with_local);

  /// Whether no state has more than one possible counterpart.
  [[nodiscard]] bool is_settled() const;

  /// Splits the groups by the machines' values. It gives the old parts that this leaves without an equal,
  /// each with its likeliest counterpart or with null, and from then on leaves them out.
  std::vector<Pair> refine(const Machine& old, const Machine& now);

  /// The groups, each ordered so that the parts at one index have the nearest names.
  [[nodiscard]] std::vector<Group> groups() const;

 private:
  std::vector<Group> groups_;
};

}  // namespace toco::suite
