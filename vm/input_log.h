// What reached a machine from outside, tick by tick: its inputs, changes of its program and edits of its
// states.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "vm/history.h"
#include "vm/keyframe_memory.h"
#include "vm/machine.h"

namespace toco {

/// Some events, in the order in which they happened. Values are raw bytes, and ports are numbers in the
/// program of that moment, so only the machine that they came from can be given them again.
class Events {
 public:
  /// Adds the machine's `given_inputs`.
  void add_inputs(const Machine& machine);
  void add_program(std::int32_t tick, std::shared_ptr<Program> program);
  /// Adds the value that a state has now.
  void add_state(const Machine& machine, const StateSlot& state);
  /// Adds those of `other` that are before `end`.
  void add(const Events& other, std::int32_t end);
  void clear();
  void shrink();

  /// Gives the machine the events of its coming tick.
  void apply(Machine& machine) const;

  [[nodiscard]] bool empty() const { return events_.empty(); }
  [[nodiscard]] std::int32_t first_tick() const { return events_.front().tick; }
  [[nodiscard]] std::int32_t last_tick() const { return events_.back().tick; }
  void list_program_changes(std::vector<std::int32_t>& ticks) const;
  [[nodiscard]] const std::vector<StateEdit>& state_edits() const { return edits_; }
  /// Its memory, with that of its programs.
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] bool has_programs() const { return !programs_.empty(); }

 private:
  struct Event {
    std::int32_t tick;
    /// An index among the inputs and, after them, the states; or negative, and then -1 less an index into
    /// `programs_`.
    std::int32_t port;
    std::size_t start;  ///< In `values_`.
  };
  struct Change {
    std::int32_t tick;
    std::shared_ptr<Program> program;
  };

  std::vector<Event> events_;
  std::string values_;
  std::vector<Change> programs_;
  std::vector<StateEdit> edits_;
};

/// The events of one branch, in pages that it shares with the branches that it was forked from.
class InputLog {
 public:
  /// Its memory counts towards `total`, which must outlive it.
  explicit InputLog(std::size_t& total) : total_(&total) {}

  /// Adds the events of one tick, which is later than all others.
  void append(const Events& events);
  /// A log of the ticks before `end`.
  [[nodiscard]] InputLog fork(std::int32_t end) const;
  /// Frees what it can of the ticks before `first`.
  void forget_before(std::int32_t first);
  /// Asks its programs for their sizes again.
  void recount();

  /// Gives the machine the events of its coming tick.
  void apply(Machine& machine) const;
  [[nodiscard]] std::vector<std::int32_t> program_changes() const;
  [[nodiscard]] std::vector<StateEdit> state_edits() const;
  [[nodiscard]] std::size_t pages() const { return pages_.size(); }

 private:
  struct Page {
    explicit Page(std::size_t& total) : charge(total) {}
    void add(const Events& more, std::int32_t end);
    void recount() { charge.set(sizeof(Page) + events.bytes()); }
    Events events;
    Charge charge;
    bool is_full = false;
  };

  std::size_t* total_;
  std::deque<std::shared_ptr<Page>> pages_;  ///< None is empty, and the last is not shared.
};

}  // namespace toco
