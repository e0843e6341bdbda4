#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/graph/graph.h"

namespace toco {

/// A module's index in its `Project`.
enum class ModuleId : std::uint32_t {};

/// A place in a project.
struct Place {
  ModuleId module{};
  graph::Location location;
  std::optional<graph::NodeIndex> node;  ///< None for a syntax error.
};

// clang-format off
/// Each prints as its name in kebab case. Those from `UngatedEvent` on are warnings.
enum class DiagCode : std::uint8_t {
  Syntax, Encoding, Limit, MissingModule, ImportCycle,
  DuplicateName, UnknownName, UnknownType, UnknownField, Misplaced, Hole, NextWithoutState, DuplicateNext,
  BlockResult, Cycle, Recursion, Arguments, NotAFunction, NotAValue, TypeMismatch, LiteralRange,
  InexactQuotient, CanBeAbsent, PresenceVaries, StateInLoop, NotConstant, LocalLeak, NotForGpu,
  UngatedEvent, MixedPresence, MissingCases, ShiftCount, Unused, BadAsset, UntypedEmpty,
};
// clang-format on

constexpr bool is_warning(DiagCode code) { return code >= DiagCode::UngatedEvent; }

/// Another place that explains a diagnostic, such as a call that led to it.
struct Note {
  Place place;
  std::string message;
};

struct Diagnostic {
  DiagCode code = DiagCode::Syntax;
  Place place;
  std::string message;
  std::string fix;
  std::vector<Note> notes;
};

using Diagnostics = std::vector<Diagnostic>;

inline bool has_errors(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!is_warning(diagnostic.code)) return true;
  }
  return false;
}

}  // namespace toco
