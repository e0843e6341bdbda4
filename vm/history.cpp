#include "vm/history.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <list>

#include "vm/gpu.h"
#include "vm/input_log.h"
#include "vm/keyframe.h"
#include "vm/watch.h"

namespace toco {
namespace {

using Clock = std::chrono::steady_clock;
using Keyframes = std::vector<std::shared_ptr<const Keyframe>>;

/// A keyframe is due when the ticks since the last have taken so many times what that took, within bounds.
constexpr int work_per_keyframe = 40;
constexpr Clock::duration least_work = std::chrono::milliseconds(2);
/// Replaying should take no longer than this, unless keyframes would then slow the run by over a tenth.
constexpr Clock::duration most_work = std::chrono::milliseconds(250);
constexpr int least_work_per_keyframe = 12;

/// The same for a history that nobody rewinds. Only a failed GPU makes it replay, and only once.
constexpr int work_per_recovery_keyframe = 100;
constexpr Clock::duration least_recovery_work = std::chrono::seconds(5);

/// The log is forgotten from keyframe to keyframe, so there is one for each such part of the budget.
constexpr std::size_t log_parts = 8;

/// Thinning looks at every keyframe of a branch, so there must not be too many.
constexpr std::size_t most_keyframes = 4096;
/// The keyframes of the last so many seconds of play are the last to be thinned out.
constexpr float recent_seconds = 10;
constexpr double recent_weight = 64;

/// Keyframes differ in size, so those that go leave holes in the allocator's heap that new ones do not fill.
/// Whenever so much has been freed, the holes' pages go back to the system.
constexpr std::size_t freed_between_releases = std::size_t{32} << 20;

std::int32_t tick_of(const std::shared_ptr<const Keyframe>& keyframe) { return keyframe->tick(); }

struct Branch {
  Branch(BranchId name, std::int32_t tick, InputLog events, std::size_t& total)
      : id(name), fork(tick), end(tick), log(std::move(events)), charge(total, sizeof(Branch)) {}

  [[nodiscard]] std::int32_t first() const { return keyframes.front()->tick(); }
  /// The first keyframe that is later than `tick`.
  [[nodiscard]] Keyframes::const_iterator after(std::int32_t tick) const {
    return std::ranges::upper_bound(keyframes, tick, {}, tick_of);
  }

  [[nodiscard]] BranchInfo describe() const {
    BranchInfo info{id, first(), std::max(fork, first()), end, log.program_changes(), log.state_edits()};
    std::erase_if(info.state_edits, [&](const StateEdit& edit) { return edit.tick < first(); });
    std::erase_if(info.program_changes, [&](std::int32_t tick) { return tick < first(); });
    return info;
  }

  BranchId id;
  std::int32_t fork;
  std::int32_t end;
  InputLog log;
  Keyframes keyframes;  ///< In order, and never none. Those up to `fork` are shared with other branches.
  Charge charge;
};

/// Computes no outputs while it lives.
class Muted {
 public:
  explicit Muted(Machine& machine) : machine_(machine) { machine_.mute(true); }
  ~Muted() { machine_.mute(false); }
  Muted(const Muted&) = delete;
  Muted& operator=(const Muted&) = delete;

 private:
  Machine& machine_;
};

/// Sets a flag while it lives.
class Flag {
 public:
  explicit Flag(bool& flag) : flag_(flag) { flag_ = true; }
  ~Flag() { flag_ = false; }
  Flag(const Flag&) = delete;
  Flag& operator=(const Flag&) = delete;

 private:
  bool& flag_;
};

}  // namespace

class History::Timeline {
 public:
  Timeline(Machine& machine, std::size_t budget, Purpose purpose)
      : machine_(machine), budget_(budget), purpose_(purpose), memory_(budget / 4) {
    restart();
    machine_.recover_ = [this](const DeviceFailure& failure) {
      // Half way into a replayed tick, it is for `replay_tick` to recover.
      if (is_replaying_) throw DeviceFailure(failure);
      recover(failure);
    };
  }
  ~Timeline() {
    machine_.recover_ = nullptr;
    machine_.heap().watches().drop_all();
  }
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;

  void step() {
    if (!on_branch_ || !machine_.is_whole()) seek(current().id, position_);
    const std::int32_t tick = machine_.tick();
    coming_.add_inputs(machine_);
    try {
      with_recovery([&] { run_tick(); });
    } catch (const Error&) {
      if (purpose_ == Purpose::Rewinding) undo_failed_tick(tick);
      throw;
    }
    if (tick < current().end) fork(tick);
    current().log.append(coming_);
    coming_.clear();
    current().end = position_;
    with_recovery([&] {
      if (is_due(spacing()) || log_bytes_ > log_at_keyframe_ + budget_ / log_parts) take_keyframe();
      if (bytes() > budget_ || current().keyframes.size() > most_keyframes) trim();
    });
  }

  StateChanges change_program(const std::shared_ptr<Program>& program) {
    if (!on_branch_ || !machine_.is_whole()) seek(current().id, position_);
    // Those that have been optimised since have shrunk.
    current().log.recount();
    log_at_keyframe_ = std::min(log_at_keyframe_, log_bytes_);
    // New fields may start from the inputs that were given so far.
    Events events;
    events.add_inputs(machine_);
    events.add_program(machine_.tick(), program);
    StateChanges changes;
    with_recovery([&] { changes = machine_.change_program(program); });
    coming_.add(events, std::numeric_limits<std::int32_t>::max());
    return changes;
  }

  void set_state(const StateSlot& state, std::span<const Word> leaves) {
    machine_.set_state(state, leaves);
    coming_.add_state(machine_, state);
  }

  void forget(BranchId id) {
    if (id != current().id) branches_.remove_if([&](const Branch& branch) { return branch.id == id; });
  }

  void restart() {
    Keyframes first{timed_keyframe()};
    branches_.emplace_back(next_id(), machine_.tick(), InputLog(log_bytes_), log_bytes_).keyframes =
        std::move(first);
    coming_.clear();
    position_ = machine_.tick();
    on_branch_ = true;
    trim();
  }

  void seek(BranchId id, std::int32_t tick) {
    if (id != current().id) {
      const auto found = std::ranges::find(branches_, id, &Branch::id);
      if (found == branches_.end())
        throw Error(fmt::format("history has no branch {}", static_cast<std::uint32_t>(id)));
      branches_.splice(branches_.end(), branches_, found);
      on_branch_ = false;
    }
    with_retry([&] {
      go_to(std::clamp(tick, current().first(), current().end));
      trim();
    });
  }

  bool replay_tick(const std::function<void()>& before) {
    if (!is_on_branch()) seek(current().id, position_);
    if (position_ == current().end) return false;
    std::function<void()> once = before;
    const Flag replaying(is_replaying_);
    with_retry([&] {
      if (!on_branch_) go_to(position_);
      replay_one([&] {
        if (once) once();
        once = nullptr;
      });
    });
    return true;
  }

  void keep_keyframe() {
    if (!is_on_branch()) return;
    with_recovery([&] {
      take_keyframe();
      trim();
    });
  }

  Branch& current() { return branches_.back(); }
  [[nodiscard]] const std::list<Branch>& branches() const { return branches_; }
  [[nodiscard]] std::size_t bytes() const { return memory_.total() + log_bytes_; }

 private:
  BranchId next_id() { return static_cast<BranchId>(branches_made_++); }

  /// Whether the machine is just as the branch has it at `position_`.
  [[nodiscard]] bool is_on_branch() const {
    return on_branch_ && machine_.is_whole() && coming_.empty() && machine_.given_inputs().empty();
  }

  /// Does `work`, which finds its own way from a keyframe, again on the CPU if the GPU fails in it.
  template <class Work>
  void with_retry(Work work) {
    try {
      work();
    } catch (const DeviceFailure& failure) {
      on_branch_ = false;
      machine_.abandon_gpu(failure);
      work();
    }
  }

  /// The same for work that needs the machine as it stands.
  template <class Work>
  void with_recovery(Work work) {
    try {
      work();
    } catch (const DeviceFailure& failure) {
      recover(failure);
      work();
    }
  }

  /// Makes the machine's states, outputs and waiting inputs anew, without the GPU.
  void recover(const DeviceFailure& failure) {
    const Events coming = coming_;
    Events waiting = coming_;
    if (machine_.is_whole()) waiting.add_inputs(machine_);
    machine_.abandon_gpu(failure);
    on_branch_ = false;
    go_to(position_);
    waiting.apply(machine_);
    coming_ = coming;
  }

  void undo_failed_tick(std::int32_t tick) {
    // The tick before is not run again for its outputs: whatever they asked for has been done.
    const Muted muted(machine_);
    try {
      with_retry([&] { replay_to(tick); });
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {
      // A forced GPU that is lost fails again, and the first failure is the one to tell of.
      if (!machine_.gpu_is_forced()) throw;
    }
  }

  /// Only the last tick on the way computes its outputs.
  void go_to(std::int32_t tick) {
    {
      const Muted muted(machine_);
      replay_to(std::max(tick - 1, current().first()));
    }
    if (position_ < tick) replay_one({});
  }

  [[nodiscard]] Clock::duration gpu_time() const {
    return std::chrono::nanoseconds(machine_.gpu() != nullptr ? machine_.gpu()->counts().busy_nanoseconds
                                                              : 0);
  }

  void run_tick() {
    const Clock::duration gpu_start = gpu_time();
    const Clock::time_point start = Clock::now();
    machine_.step();
    // A tick does not wait for the GPU, but a replay would.
    last_tick_cost_ = std::max(Clock::now() - start, gpu_time() - gpu_start);
    work_ += last_tick_cost_;
    position_ = machine_.tick();
  }

  void replay_one(const std::function<void()>& before) {
    on_branch_ = false;
    current().log.apply(machine_);
    if (before) before();
    run_tick();
    on_branch_ = true;
  }

  /// Leaves keyframes on the way: as `step` does, and where half of the rest is done, so that going
  /// backward tick by tick replays each tick only a few times.
  void replay_to(std::int32_t tick) {
    const std::shared_ptr<const Keyframe>& keyframe = *std::prev(current().after(tick));
    if (!is_on_branch() || position_ > tick || position_ < keyframe->tick()) {
      on_branch_ = false;
      coming_.clear();
      position_ = keyframe->tick();
      keyframe->restore(machine_);
      on_branch_ = true;
      work_ = {};
    }
    while (position_ < tick) {
      replay_one({});
      const Clock::duration rest = last_tick_cost_ * (tick - position_);
      const Clock::duration halfway = std::max({rest, least_work, 4 * keyframe_cost_});
      if (!is_due(std::min(halfway, spacing()))) continue;
      take_keyframe();
      trim();
    }
  }

  void fork(std::int32_t tick) {
    const Branch& parent = current();
    Branch& branch = branches_.emplace_back(next_id(), tick, parent.log.fork(tick), log_bytes_);
    branch.keyframes.assign(parent.keyframes.begin(), parent.after(tick));
    branch.charge.set(sizeof(Branch) +
                      (branch.keyframes.size() + branch.log.pages()) * sizeof(Keyframes::value_type));
  }

  [[nodiscard]] Clock::duration spacing() const {
    if (purpose_ == Purpose::Recovery)
      return std::max(work_per_recovery_keyframe * keyframe_cost_, least_recovery_work);
    return std::clamp(work_per_keyframe * keyframe_cost_, least_work,
                      std::max(most_work, least_work_per_keyframe * keyframe_cost_));
  }

  [[nodiscard]] bool is_due(Clock::duration work) const {
    return work_ >= work && (work_ >= most_work || !memory_.is_busy());
  }

  std::shared_ptr<const Keyframe> timed_keyframe() {
    // Waiting for new pages is left out, since the next keyframe will have its own ready.
    const Clock::time_point start = Clock::now() - memory_.waited();
    auto keyframe = std::make_shared<const Keyframe>(machine_, memory_);
    keyframe_cost_ = Clock::now() - memory_.waited() - start;
    log_at_keyframe_ = log_bytes_;
    work_ = {};
    return keyframe;
  }

  void take_keyframe() {
    const auto place = current().after(position_);
    if (tick_of(*std::prev(place)) == position_) {
      work_ = {};
    } else {
      // The ticks that are under way are no part of what the keyframe costs.
      if (!machine_.heap().residents().empty()) machine_.gpu()->finish();
      current().keyframes.insert(place, timed_keyframe());
    }
  }

  void trim() {
    const std::size_t before = bytes();
    while (current().keyframes.size() > most_keyframes) thin();
    while (bytes() > budget_) {
      // Thinning leaves the past within reach, but cannot make up for a log that grows for ever.
      const bool log_is_large = log_bytes_ > budget_ / 2;
      if (!log_is_large && thin()) continue;
      if (branches_.size() > 1) {
        branches_.pop_front();
      } else if (!forget_oldest_ticks(log_is_large) && !thin()) {
        break;
      }
    }
    log_at_keyframe_ = std::min(log_at_keyframe_, log_bytes_);
    freed_ += before - std::min(before, bytes());
    if (freed_ < freed_between_releases) return;
    freed_ = 0;
    ::malloc_trim(0);
  }

  /// Drops the keyframe that leaves the smallest gap for its distance from the present. The first of a branch
  /// stays, and so does the last of the current one.
  bool thin() {
    std::shared_ptr<const Keyframe> victim;
    double least_loss = std::numeric_limits<double>::infinity();
    for (const Branch& branch : branches_) {
      const bool is_current = &branch == &current();
      const Keyframes& all = branch.keyframes;
      const auto from = static_cast<std::size_t>(is_current ? 1 : branch.after(branch.fork) - all.begin());
      for (std::size_t k = std::max<std::size_t>(from, 1); k + (is_current ? 1 : 0) < all.size(); ++k) {
        const std::int32_t next = k + 1 < all.size() ? all[k + 1]->tick() : branch.end;
        const double distance = std::max({all[k]->tick() - position_, position_ - next, 0});
        const double recent = recent_seconds / machine_.dt();
        double loss = (next - all[k - 1]->tick()) / (distance + recent);
        if (is_current && distance <= recent) loss *= recent_weight;
        if (!is_current) loss /= recent_weight;
        if (loss >= least_loss) continue;
        least_loss = loss;
        victim = all[k];
      }
    }
    if (victim == nullptr) return false;
    for (Branch& branch : branches_) {
      const auto next = branch.after(victim->tick());
      if (next - branch.keyframes.begin() > 1 && *std::prev(next) == victim)
        branch.keyframes.erase(std::prev(next));
    }
    return true;
  }

  /// Makes the second keyframe the first. If there is none, it may take one.
  bool forget_oldest_ticks(bool may_take) {
    Branch& branch = current();
    if (may_take && branch.keyframes.size() == 1 && is_on_branch()) take_keyframe();
    // The last tick's outputs may be on the GPU alone, and then it must be possible to run that tick again.
    const std::int32_t needed = position_ - (machine_.gpu() != nullptr ? 1 : 0);
    if (branch.keyframes.size() == 1 || branch.keyframes[1]->tick() > needed) return false;
    branch.keyframes.erase(branch.keyframes.begin());
    branch.log.forget_before(branch.first());
    branch.charge.set(sizeof(Branch));
    return true;
  }

  Machine& machine_;
  std::size_t budget_;
  Purpose purpose_;
  KeyframeMemory memory_;
  std::size_t log_bytes_ = 0;
  std::size_t log_at_keyframe_ = 0;  ///< `log_bytes_` at the last keyframe, less what was forgotten since.
  std::list<Branch> branches_;       ///< In the order in which they were left; the current one is last.
  std::uint32_t branches_made_ = 0;
  std::size_t freed_ = 0;  ///< By `trim`, since pages last went back to the system.

  std::int32_t position_ = 0;
  bool on_branch_ = true;  ///< False while the machine is between two states of the current branch.
  bool is_replaying_ = false;
  Events coming_;  ///< Those of the next tick. They enter the log when it has run.

  Clock::duration work_{};  ///< What the ticks since the last keyframe took.
  Clock::duration last_tick_cost_{};
  Clock::duration keyframe_cost_{};
};

History::History(Machine& machine, std::size_t budget, Purpose purpose)
    : timeline_(std::make_unique<Timeline>(machine, budget, purpose)) {}
History::~History() = default;

void History::step() { timeline_->step(); }
StateChanges History::change_program(const std::shared_ptr<Program>& program) {
  return timeline_->change_program(program);
}
void History::set_state(const StateSlot& state, std::span<const Word> leaves) {
  timeline_->set_state(state, leaves);
}
void History::forget(BranchId branch) { timeline_->forget(branch); }
void History::restart() { timeline_->restart(); }
void History::seek(std::int32_t tick) { timeline_->seek(timeline_->current().id, tick); }
void History::seek(BranchId branch, std::int32_t tick) { timeline_->seek(branch, tick); }
bool History::replay_tick(const std::function<void()>& before) { return timeline_->replay_tick(before); }
void History::keep_keyframe() { timeline_->keep_keyframe(); }

BranchInfo History::branch() const { return timeline_->current().describe(); }

std::vector<BranchInfo> History::branches() const {
  std::vector<BranchInfo> all;
  for (const Branch& branch : timeline_->branches()) all.push_back(branch.describe());
  std::ranges::sort(all, {}, &BranchInfo::id);
  return all;
}

std::int32_t History::first() const { return timeline_->current().first(); }
std::int32_t History::end() const { return timeline_->current().end; }
std::size_t History::bytes() const { return timeline_->bytes(); }

}  // namespace toco
