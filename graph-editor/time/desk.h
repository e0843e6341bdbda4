#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "graph-editor/live/runner.h"
#include "graph-editor/time/chronicle.h"
#include "graph-editor/time/ghost.h"
#include "graph-editor/time/state_table.h"

namespace toco::editor::time {

/// What a replay found.
struct Comparison {
  Span span;
  std::optional<Divergence> divergence;
  friend bool operator==(const Comparison&, const Comparison&) = default;
};

struct Branch {
  BranchInfo info;
  std::optional<BranchId> parent;
  std::string origin;  ///< A few words on how it came about.
  std::optional<Comparison> comparison;
  friend bool operator==(const Branch&, const Branch&) = default;
};

/// How the run's time stood after the game's last frame.
struct Overview {
  std::uint64_t run = 0;         ///< Counts restarts. 0 before the first program.
  std::vector<Branch> branches;  ///< Oldest first.
  BranchId current{};
  std::int32_t tick = -1;  ///< The one on view.
  float dt = MachineOptions().dt;
  bool outdated = false;  ///< The tick on view ran another program than the latest.
  bool has_ghost = false;
  std::shared_ptr<const Picture> ghost;  ///< Of the tick on view.
  std::string task;                      ///< What is under way, if it takes a while.
  float progress = 0;
  friend bool operator==(const Overview&, const Overview&) = default;

  /// Null if there is no such branch.
  [[nodiscard]] const Branch* find(BranchId id) const;
  /// The branch that ran a tick of this one: itself, or one that it comes from.
  [[nodiscard]] BranchId author(BranchId id, std::int32_t on) const;
};

/// What the editor's thread and the game's tell each other about time. It outlasts restarts. No call waits
/// long.
class Desk {
 public:
  struct Wishes {
    double speed = 1;
    bool ghost = true;
    std::optional<Unfolded> states;  ///< None while they are not on view.
    friend bool operator==(const Wishes&, const Wishes&) = default;
  };

  /// `poke` wakes the game's thread.
  explicit Desk(std::function<void()> poke) : poke_(std::move(poke)) {}

  void set_wishes(const Wishes& wishes);
  [[nodiscard]] Overview overview() const;
  /// Null unless it is wished for.
  [[nodiscard]] std::shared_ptr<const StateTable> states() const;
  [[nodiscard]] std::vector<Lane> lanes(BranchId branch, Span span, std::int32_t grain) const;
  /// What `tell` was given since the last call.
  std::vector<LogLine> take_messages();

  /// These are for the game's thread. Those that give a bool tell whether there is something new.
  [[nodiscard]] Wishes wishes() const;
  [[nodiscard]] double speed() const;
  /// Forgets the last run, and gives the number of the next.
  std::uint64_t start_run();
  void write_chronicle(const std::function<void(Chronicle&)>& write);
  void tell(LogLine message);
  bool set_overview(Overview overview);
  bool set_states(std::shared_ptr<const StateTable> states);

 private:
  std::function<void()> poke_;
  mutable std::mutex mutex_;
  Wishes wishes_;
  Overview overview_;
  std::shared_ptr<const StateTable> states_;
  Chronicle chronicle_;
  std::vector<LogLine> messages_;
  std::uint64_t runs_ = 0;
};

}  // namespace toco::editor::time
