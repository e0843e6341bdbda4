#include "runtime/sync_test.h"

#include <fmt/core.h>

#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/session.h"
#include "vm/keyframe.h"
#include "vm/state_hash.h"
#include "vm/store/snapshot.h"
#include "vm/store/snapshot_difference.h"
#include "vm/store/typed_value.h"

namespace toco {
namespace {

constexpr std::size_t spare_keyframe_bytes = std::size_t{16} << 20;

using Inputs = std::vector<std::pair<const InputSlot*, store::Value>>;

/// A machine that runs each tick of another, and then the last few again.
class Shadow {
 public:
  /// It starts where `original` stands, which must have no inputs waiting, and must outlive it.
  Shadow(Machine& original, std::size_t depth)
      : original_(original),
        depth_(depth),
        machine_(original.program(),
                 {.threads = 1, .dt = original.dt(), .memory_limit = original.heap().limit()}) {
    machine_.mute(true);
    store::restore_snapshot(machine_, store::take_snapshot(original));
  }

  [[nodiscard]] const std::shared_ptr<Program>& program() const { return machine_.program(); }

  /// The original has just run a tick with these inputs.
  void follow(Inputs inputs) {
    if (ticks_.size() == depth_) ticks_.pop_front();
    ticks_.push_back({keyframe(), std::move(inputs), original_hasher_.hash()});
    if (!run(ticks_.back()))
      fail("on a second machine", store::take_snapshot(original_), store::take_snapshot(machine_));
    const std::int32_t from = ticks_.front().before->tick();
    ticks_.front().before->restore(machine_);
    for (std::size_t k = 0; k < ticks_.size(); ++k) {
      const bool is_last = k + 1 == ticks_.size();
      if (!run(ticks_[k])) {
        const store::Value again = store::take_snapshot(machine_);
        if (!is_last) ticks_[k + 1].before->restore(machine_);
        fail(fmt::format("after a rollback to tick {}", from),
             store::take_snapshot(is_last ? original_ : machine_), again);
      }
      // The next rollback starts from what this one made, so that it is tried as well.
      if (!is_last) ticks_[k + 1].before = keyframe();
    }
  }

 private:
  struct Tick {
    std::unique_ptr<Keyframe> before;
    Inputs inputs;
    std::uint64_t hash = 0;  ///< Of the original, after it.
  };

  std::unique_ptr<Keyframe> keyframe() { return std::make_unique<Keyframe>(machine_, memory_); }

  /// Gives whether it came out as it should.
  bool run(const Tick& tick) {
    for (const auto& [input, value] : tick.inputs)
      machine_.set_input(*input, store::from_value(value, *input->type, machine_.heap()));
    machine_.step();
    return hasher_.hash() == tick.hash;
  }

  [[noreturn]] void fail(const std::string& how, const store::Value& first, const store::Value& again) const {
    const std::optional<ValueDifference> found = store::first_state_difference(first, again);
    throw Error(fmt::format(
        "the sync test failed: tick {} came out differently {}{}", machine_.tick() - 1, how,
        found ? fmt::format("\n  {}: {} at first, {} then", found->path, found->left, found->right) : ""));
  }

  Machine& original_;
  std::size_t depth_;
  KeyframeMemory memory_{spare_keyframe_bytes};
  Machine machine_;
  StateHasher original_hasher_{original_};
  StateHasher hasher_{machine_};
  std::deque<Tick> ticks_;
};

class SyncTest final : public PortDevice {
 public:
  SyncTest(Machine& machine, std::size_t depth) : depth_(depth) {
    if (machine.tick() == 0 && machine.given_inputs().empty()) shadow_.emplace(machine, depth_);
  }

  void note_inputs(const Machine& machine) {
    inputs_.clear();
    for (const InputSlot* input : machine.given_inputs())
      inputs_.emplace_back(input, store::to_value(*input->type, machine.read(*input)));
  }

  void feed(Machine& machine, bool jumped) override {
    if (shadow_ && (jumped || shadow_->program() != machine.program())) shadow_.reset();
  }

  void take(Machine& machine) override {
    if (shadow_) {
      shadow_->follow(std::exchange(inputs_, {}));
    } else {
      shadow_.emplace(machine, depth_);
    }
  }

 private:
  std::size_t depth_;
  std::optional<Shadow> shadow_;
  Inputs inputs_;
};

}  // namespace

void attach_sync_test(Session& session, std::int32_t depth) {
  Machine& machine = session.machine();
  const auto test = std::make_shared<SyncTest>(machine, static_cast<std::size_t>(depth));
  session.listen([test, &machine] { test->note_inputs(machine); }, {});
  session.attach(test);
}

}  // namespace toco
