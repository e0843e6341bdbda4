// What an editor asks of the compiler: the type of every wire, and programs with literals that can be
// dragged.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/compile.h"
#include "compiler/graph/project.h"
#include "vm/type.h"

namespace toco {

/// What leaves a node. Inside a function it is that of the first call.
struct WireFact {
  /// Null for a function, a module or the name of a type. A literal that has met no type is i32 or f32 here.
  const Type* type = nullptr;
  bool untyped = false;        ///< Some number in it is such a literal.
  bool can_be_absent = false;  ///< In any call.
  bool function = false;
  bool varies = false;  ///< Other calls give it another type.
  struct Out;
  /// For a block with named outs, or a call of one, those that could be worked out. `type` is their record.
  std::vector<Out> outs;
};

struct WireFact::Out {
  std::string name;
  WireFact fact;
};

struct Survey {
  std::shared_ptr<TypeTable> types;
  /// Of expressions and definitions, also in a program with errors. What depends on a hole or an error has no
  /// entry. A function that is never called has entries only if all its parameters have types or defaults.
  std::map<NodeRef, WireFact> wires;
  /// The types that the modules define, by their `TypeAlias`.
  std::map<NodeRef, const Type*> named_types;
  std::vector<std::string> assets;  ///< The paths of those that it names.
  bool cut_short = false;           ///< It reached its budget, so wires and diagnostics are missing.

  [[nodiscard]] const WireFact* find(NodeRef node) const {
    const auto found = wires.find(node);
    return found == wires.end() ? nullptr : &found->second;
  }
};

/// As `check`, and gives what it learnt. With a `budget` it gives up after expanding that many nodes, with no
/// diagnostic, so that the time is bounded. Any number of threads may call it at once.
Survey survey(const Project& project, Diagnostics& diagnostics, std::optional<std::size_t> budget = {});

/// The plain input through which a tweakable program reads its literals: an array with an item for each. That
/// is `[f64]` here, for `Float`s, and `[i64]` in the other, for `Integer`s and `Bool`s. A literal's item is
/// at its position in the list that the program was compiled with, and both arrays start with what the graph
/// says. An item may be negative. No Toco name can clash with these.
inline constexpr std::string_view tweaked_floats = "#floats";
inline constexpr std::string_view tweaked_integers = "#integers";

/// As `compile`, but the `Integer`, `Float` and `Bool` nodes in `literals` are read from the inputs above, so
/// they change with no compiling. The states and their types are those of the plain program.
/// Null if the project has errors, or if one of the literals has to be a constant.
std::shared_ptr<Program> compile_tweakable(const Project& project, const std::vector<NodeRef>& literals,
                                           const CompileOptions& options);

}  // namespace toco
