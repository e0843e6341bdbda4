// States and outputs, taken apart into the smallest things that renaming and regrouping leave whole.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vm/machine.h"
#include "vm/value_difference.h"

namespace toco::suite {

/// One number, bool, text or enum case in a state or output. Inside an array, it is that of every item.
struct Part {
  enum class Role : std::uint8_t { State, LocalState, Output };

  Role role = Role::State;
  const Slot* slot = nullptr;
  std::string path;   ///< Such as `enemies[].pos.x`.
  std::string shape;  ///< The ranks of the arrays around it, and its kind. Only equal shapes can be compared.
  const Type* type = nullptr;
  std::vector<const Type*> arrays;   ///< The arrays around it, outermost first.
  std::vector<std::size_t> columns;  ///< Its leaf in the slot, and then in the item of each of `arrays`.
  /// For an enum: what stands for each case, and is the same for its counterpart in the other program.
  std::vector<std::uint64_t> cases;
};

/// The parts of all states, and of the outputs but for `screen` and `sound`. They refer to `program`.
/// Cases that `other` lacks by name are taken to be renamed, and correspond in their order.
std::vector<Part> parts_of(const ProgramInfo& program, const ProgramInfo& other);

/// A hash of the part's values, sizes and presence. All NaNs are alike.
std::uint64_t digest(const Part& part, const Machine& machine);

/// Where two parts of one shape first differ. The path is whole, and in the names of `right`.
std::optional<ValueDifference> first_difference(const Part& left, const Machine& left_machine,
                                                const Part& right, const Machine& right_machine);

/// A part of one program and the part of another that does its job.
struct Pair {
  const Part* old = nullptr;
  const Part* now = nullptr;
};

/// One leaf of a slot, with the values that the `old` parts have in `source`. The `now` parts all lie in that
/// leaf; whatever else does is zero. The caller owns a `Ref`.
Word rebuild_leaf(std::span<const Pair> pairs, const Machine& source, Heap& heap);

}  // namespace toco::suite
