// What the views ask of the debugger, and what it finds.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/inspect/costs.h"
#include "graph-editor/inspect/value.h"
#include "vm/history.h"

namespace toco::editor::inspect {

/// A question about one tick that is not for a wire's value.
struct Inquiry {
  enum class Kind : std::uint8_t {
    Absence,  ///< Why `probe` is absent, on whichever tick is on view.
    Drawing,  ///< What drew item `command` of `screen` on `tick`.
    Nan,      ///< What made the NaN that reached a state on `tick`.
  };
  std::uint64_t number = 0;  ///< Tells it from earlier ones.
  Kind kind = Kind::Absence;
  Probe probe;
  std::size_t command = 0;
  std::optional<Pixel> pixel;
  std::int32_t tick = 0;
  friend bool operator==(const Inquiry&, const Inquiry&) = default;
};

/// A search of the current branch, which pauses the game and ends with the tick that it finds on view.
struct Quest {
  std::uint64_t number = 0;  ///< Tells it from earlier ones.
  /// With no `formula`, it looks back for a change of this wire. Otherwise its node is the canvas whose names
  /// the formula uses, and it looks forward for a tick on which that comes to hold.
  Probe probe;
  std::string formula;
  /// It looks beyond this tick. Without one, it starts at the tick on view, or at the first.
  std::optional<std::int32_t> beyond;
  friend bool operator==(const Quest&, const Quest&) = default;
};

/// All that is on view. With none of it, the debugger does nothing.
struct Wishes {
  std::set<Probe> values;
  std::set<Probe> functions;  ///< Of `Function`s and `Lambda`s, for their `Choices`.
  std::set<Probe> plots;
  std::set<Probe> flashes;
  std::set<Probe> breakpoints;
  bool break_on_nan = false;
  bool profile = false;  ///< With the reads that are out of range.
  std::optional<Inquiry> inquiry;
  std::optional<Quest> quest;
  friend bool operator==(const Wishes&, const Wishes&) = default;
};

struct Answer {
  std::shared_ptr<const Reading> reading;  ///< Null until there is one.
  bool current = false;  ///< Otherwise it is still being worked out, and `reading` is older.
  std::string failure;
};

struct Choices {
  std::vector<CallChoice> calls;
  std::vector<Level> levels;
};

/// The answer to an `Inquiry`.
struct Verdict {
  std::uint64_t number = 0;
  Reading::Status status = Reading::Status::None;
  std::vector<ClosedGate> gates;
  std::optional<Site> site;
  std::string failure;
};

/// Of the tick on view.
struct Answers {
  std::optional<std::int32_t> tick;
  bool earlier_program = false;  ///< The tick ran before the latest edit.
  std::map<Probe, Answer> values;
  std::map<Probe, Choices> functions;
  Verdict verdict;
};

struct Plot {
  static constexpr std::int32_t ticks = 300;
  /// So many of them follow the tick on view, if the branch has them.
  static constexpr std::int32_t ticks_ahead = 60;

  std::int32_t first = 0;
  std::int32_t on_view = 0;
  std::vector<Sample> samples;
};

/// The last time that a wire came on.
struct Flash {
  std::chrono::steady_clock::time_point when;
  std::string text;
};

/// A read that was out of range.
struct Stray {
  Site site;
  std::int32_t tick = 0;
};

/// Why a breakpoint has paused the game.
struct Halt {
  std::uint64_t number = 0;  ///< Counts them.
  std::int32_t tick = 0;
  std::optional<Probe> wire;
  std::string nan;      ///< Without a wire: where the NaN is, such as `balls[3].at.x`.
  std::string failure;  ///< Why `wire` could not be worked out. It is not looked at again until an edit.
};

/// How a `Quest` stands.
struct Progress {
  enum class State : std::uint8_t { Running, Found, NotFound, Failed };
  std::uint64_t number = 0;
  State state = State::Running;
  float done = 0;  ///< From 0 to 1.
  std::int32_t tick = 0;
  std::string failure;
};

/// Of some recent ticks, run again on a copy of the state.
struct Profile {
  std::int32_t first = 0;
  Costs costs;
  std::vector<ArrayCopy> copies;
  std::vector<KernelPlacement> kernels;
  std::string failure;
};

/// Copies are cheap. No pointer but `profile` is ever null.
struct Findings {
  std::shared_ptr<const Answers> answers = std::make_shared<Answers>();
  std::shared_ptr<const std::map<Probe, Plot>> plots = std::make_shared<std::map<Probe, Plot>>();
  std::shared_ptr<const std::map<Probe, Flash>> flashes = std::make_shared<std::map<Probe, Flash>>();
  std::shared_ptr<const Profile> profile;
  std::map<NodeRef, Stray> strays;  ///< The first of each node, since the last edit.
  Halt halt;
  Progress progress;
  BranchId branch{};
  std::uint64_t ticks_inspected = 0;  ///< How often a tick has been copied or borrowed.
};

}  // namespace toco::editor::inspect
