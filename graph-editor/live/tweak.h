// Literals that are being dragged.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/inspect/survey.h"
#include "runtime/session.h"

namespace toco::editor::live {

/// One drag, as it stands.
struct Tweak {
  std::uint64_t drag = 0;                            ///< The same while the literals are. 0 for no drag.
  std::vector<std::pair<NodeRef, double>> literals;  ///< As `Runner::tweak` takes them.
  friend bool operator==(const Tweak&, const Tweak&) = default;
};

/// A literal of a tweak that a project has.
struct Knob {
  std::size_t position = 0;  ///< In `Tweak::literals`.
  NodeRef node;
  graph::NodeKind kind = graph::NodeKind::Float;
  bool negated = false;  ///< A minus sign stands before it.
};

std::vector<Knob> find_knobs(const Project& project, const Tweak& tweak);

/// Gives the inputs of a program that `compile_tweakable` made for these knobs.
void feed_knobs(Machine& machine, const std::vector<Knob>& knobs, const Tweak& tweak);

/// The project with the values written into it, or null if that is refused.
std::optional<Project> with_values(Project project, const std::vector<Knob>& knobs, const Tweak& tweak);

/// What the compiler hands to the game.
struct Playable {
  Build build;                ///< The source of a program with knobs is that of the plain one.
  std::uint64_t meaning = 0;  ///< Of its revision.
  std::vector<Knob> knobs;
  Tweak tweak;
};

}  // namespace toco::editor::live
