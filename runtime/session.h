#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/assets/luggage.h"
#include "runtime/device.h"
#include "vm/history.h"
#include "vm/machine.h"
#include "vm/store/recording_inputs.h"
#include "vm/store/recording_writer.h"

namespace toco {

/// A program, and the value that it was compiled from. The runtime only stores that value.
struct Build {
  std::shared_ptr<Program> program;
  store::Value source;
};

/// The same program, which its last owner does not wait to destroy: that can take as long as optimising it.
std::shared_ptr<Program> destroyed_in_background(std::shared_ptr<Program> program);

struct SessionOptions {
  bool history = false;
  std::optional<std::filesystem::path> record;
};

/// A machine with its history and its recording, either of which may be off. It keeps the three in step, so
/// while it exists nothing else may step the machine, change its program or restore it.
class Session {
 public:
  /// Gives a tick its inputs. `jumped` says that this tick does not follow the last new one, so the inputs
  /// that the machine holds are those of another time.
  using Feed = std::function<void(bool jumped)>;

  /// It starts where the machine stands, which must outlive it. `source` is that of its program.
  /// `restored` says that the machine was restored from a snapshot.
  /// @throws Error if the recording cannot be created.
  Session(Machine& machine, store::Value source, bool restored, const SessionOptions& options);

  [[nodiscard]] Machine& machine() const { return *machine_; }
  /// Null if it is off.
  [[nodiscard]] const History* history() const { return rewinds_ ? history_.get() : nullptr; }
  /// The branch that this one left, if it has a past.
  [[nodiscard]] std::optional<BranchId> parent_of(BranchId branch) const;
  /// The program that the machine has now.
  [[nodiscard]] Build build() const;

  /// Runs a new tick. Before the end of a branch that starts a new one.
  /// @throws what `Machine::step` does. With history, the machine is then as it was before.
  void step(const Feed& feed);

  /// The same, for a tick whose inputs do not come from the devices. The next `Feed` is told of a jump.
  void step_by_script(const std::function<void()>& feed);
  /// Sets what is called for each new tick: `fed` once it has its inputs, to which it may add, and `ran` if
  /// it has run. Either may be empty.
  void listen(std::function<void()> fed, std::function<void()> ran);

  /// From now on the device takes part in each `step`, but not in a `step_by_script` or a replayed tick.
  void attach(std::shared_ptr<PortDevice> device);
  /// Tells the devices that no new ticks are coming for now, as when the game is paused.
  void rest_devices();
  /// Ends the devices' work.
  /// @throws what the first to fail does.
  void finish_devices();

  /// As `Machine::use_gpu`. Unless the GPU is forced, the run then outlives its failure, even with history
  /// off.
  void use_gpu(std::shared_ptr<Gpu> gpu, bool forced = false);
  /// The same for a GPU that takes time to open. `open`, which may give null, is called once: now if
  /// `forced`, and otherwise when the program has a kernel for it. `use_gpu` takes the offer back.
  void offer_gpu(std::function<std::shared_ptr<Gpu>()> open, bool forced);

  /// Goes on with another program, as `Machine::change_program` does.
  StateChanges change_program(const Build& build);

  /// As `History::set_state`, which it needs. A recording goes on with a new take.
  void set_state(const StateSlot& state, std::span<const Word> leaves);

  /// Jumps to a snapshot in a file, and keeps the program. With history it starts a branch.
  /// @throws Error, and nothing has changed then.
  StateChanges load(const std::filesystem::path& snapshot);
  /// The same for a snapshot as a value, with a change of program.
  StateChanges restore(const Build& build, const store::Value& snapshot);

  /// These four need history, and are those of `History`.
  void seek(BranchId branch, std::int32_t tick);
  void seek(std::int32_t tick);
  bool replay_tick(const std::function<void()>& before = {});
  void forget(BranchId branch);

  /// The ticks from `from` up to where the machine stands, or those since the last change of program or edit
  /// of a state if that came later. It needs history.
  Take span(std::int32_t from);

  /// Whether the recording has stopped for a fault, which `finish_recording` throws.
  [[nodiscard]] bool recording_failed() const { return writer_ && writer_->failed(); }
  /// @throws Error if any of the recording could not be written.
  void finish_recording();

 private:
  struct Source {
    std::weak_ptr<Program> program;
    store::Value value;
  };
  struct Place {
    BranchId branch{};
    std::int32_t tick = 0;
    friend bool operator==(Place, Place) = default;
  };

  [[nodiscard]] Place place() const;
  [[nodiscard]] Take take_from_here() const;
  void run_tick(const Feed& feed);
  void remember(const Build& build);
  void take_offer();
  void insure();
  void leave();
  void restarted();
  void resume();
  void note_fork();

  Machine* machine_;
  bool rewinds_;
  std::unique_ptr<History> history_;  ///< Unless `rewinds_`, it serves only to outlive the GPU.
  std::unique_ptr<RecordingWriter> writer_;
  std::function<std::shared_ptr<Gpu>()> offered_gpu_;
  std::vector<std::shared_ptr<PortDevice>> devices_;
  Luggage luggage_;
  InputRecorder recorder_;
  std::function<void()> fed_;
  std::function<void()> ran_;
  std::vector<Source> sources_;
  std::map<BranchId, BranchId> parents_;
  std::optional<Place> left_;  ///< Where the last new tick ended, once the machine has moved from there.
  std::optional<BranchId> may_fork_;  ///< The branch in which the run has just resumed.
  bool broken_off_ = false;           ///< The take cannot go on, wherever the machine stands.
  bool jumped_ = false;
};

}  // namespace toco
