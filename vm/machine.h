#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/error.h"
#include "vm/heap.h"
#include "vm/program.h"
#include "vm/workers.h"

namespace toco {

struct MachineOptions {
  int threads = 0;  ///< 0: one for each processor.
  float dt = 1.0F / 60;
  std::size_t memory_limit = default_memory_limit;
  std::shared_ptr<Gpu> gpu;  ///< Null: all runs on the CPU.
  bool gpu_forced = false;   ///< Whatever can run on `gpu` must, and a failure of it is an error.
  /// Hears, in a sentence with no full stop, that work has gone from the GPU to the CPU. May be empty.
  std::function<void(const std::string&)> warn;
};

/// What became of a state, a held input or a part of one, when it was carried into another program.
struct StateChange {
  enum class Kind : std::uint8_t {
    Added,      ///< It is new, and starts at its initial value.
    Removed,    ///< The program no longer has it.
    Converted,  ///< Its numbers have another type now.
    Reset,      ///< Its value did not fit its new type, and is lost.
  };
  Kind kind = Kind::Added;
  std::string path;     ///< Such as `enemies[].pos.x`.
  std::string message;  ///< A whole sentence for the user, with the path, and no full stop.
};
using StateChanges = std::vector<StateChange>;

/// A state or input of another run. Its `Ref`s are borrowed, and in the heap of the machine that adopts it.
struct CarriedValue {
  std::string_view name;
  std::span<const std::uint64_t> key;  ///< Empty for an input.
  const Type* type = nullptr;
  const Word* leaves = nullptr;
};

/// Where another run stood, between two ticks.
struct CarriedRun {
  std::int32_t tick = 0;
  float dt = 0;
  std::vector<CarriedValue> states;  ///< None if it had not started.
  std::vector<CarriedValue> held_inputs;
};

/// One run of a program: its states, held inputs and outputs.
///
/// `change_program`, and seeking in a `History`, may put another program in. Slots and types of the old one
/// then mean nothing here: whoever keeps any must compare `program()` with the one that they came from.
class Machine {
 public:
  explicit Machine(std::shared_ptr<Program> program, const MachineOptions& options = {});
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() = default;

  [[nodiscard]] const ProgramInfo& info() const { return *frame_.info; }
  [[nodiscard]] const std::shared_ptr<Program>& program() const { return program_; }
  /// Where the arrays of inputs must be allocated.
  Heap& heap() { return heap_; }
  /// The tick that the next `step` runs.
  [[nodiscard]] std::int32_t tick() const { return frame_.tick; }
  [[nodiscard]] float dt() const { return frame_.dt; }

  /// The port of that name, or null.
  [[nodiscard]] const InputSlot* find_input(std::string_view name) const;
  [[nodiscard]] const OutputSlot* find_output(std::string_view name) const;

  /// Gives an input a value from the next tick on (an event: for that tick). Consumes the `Ref`s.
  void set_input(const InputSlot& input, std::span<const Word> leaves);
  /// Overwrites a state. Consumes the `Ref`s. A `History` must be restarted after it.
  void set_state(const StateSlot& state, std::span<const Word> leaves);
  /// The events that the next tick gets, and the plain inputs that were given another value since the last.
  /// Their values (`read`) are all that a recording needs of that tick.
  [[nodiscard]] std::span<const InputSlot* const> given_inputs() const { return given_; }
  /// All outputs are wanted at first. Work that feeds only unwanted ones is skipped. A wish follows its
  /// output's name into other programs.
  void want(const OutputSlot& output, bool wanted);
  /// While muted, no output is computed, whatever is wanted.
  void mute(bool muted);

  /// Runs one tick.
  /// @throws PlacedError, naming the node, if the program passes a limit; `Cancelled` after `cancel`;
  /// `DeviceFailure`, from which a `History` recovers.
  void step();

  /// Makes the running or next `step` or `change_program` throw `Cancelled`, within moments even if it is in
  /// an endless loop. Safe in a signal handler, and from any thread.
  void cancel() noexcept;
  /// False after a `step` that threw part way. The states then mean nothing, and the machine cannot run until
  /// a snapshot or a `History` restores it. That frees all arrays of its heap.
  [[nodiscard]] bool is_whole() const { return whole_; }

  /// Goes on with another program. States match by key, or else by name; inputs and fields, by name. Numbers
  /// convert, and the rest starts at its initial value. Outputs are absent until the next tick. Call it
  /// before giving that tick's inputs: events that are waiting are dropped.
  /// @throws Error if the initial values of new fields pass a limit or are cancelled. Nothing has changed
  /// then.
  StateChanges change_program(std::shared_ptr<Program> program);
  /// The same, with the tick, `dt` and values of another run in place of this one's.
  StateChanges adopt(std::shared_ptr<Program> program, const CarriedRun& run);
  /// Forgets all values, frees all arrays and stands before tick 0. It makes a machine whole again.
  void reset();

  /// A slot's leaves, borrowed until the next `step`, or null if its flag is 0 (an absent output).
  /// Its arrays are brought to the host. If the device fails at that, the machine's `History` first makes all
  /// its values anew, so use up one result before asking for the next.
  /// @throws DeviceFailure if there is no history; Error if the GPU is forced.
  [[nodiscard]] const Word* read(const Slot& slot) const {
    if (gpu_ != nullptr) fetch(slot);
    return read_in_place(slot);
  }
  /// The same, but the arrays stay where they are, which may be on the device alone; see residence.h.
  [[nodiscard]] const Word* read_in_place(const Slot& slot) const {
    return memory_[slot.offset] != 0 ? &memory_[slot.offset + 1] : nullptr;
  }

  /// Null if all runs on the CPU.
  [[nodiscard]] Gpu* gpu() const { return gpu_.get(); }
  [[nodiscard]] bool gpu_is_forced() const { return frame_.gpu_forced; }
  /// Goes on with another device, or with none. The arrays on the old one are brought to the host first.
  /// @throws what `read` does.
  void use_gpu(std::shared_ptr<Gpu> gpu, bool forced = false);
  /// Goes on without a device that has failed outside the machine, as while drawing.
  /// @throws what `read` does.
  void lose_gpu(const DeviceFailure& failure) const;

 private:
  friend class BorrowedSlots;
  friend class History;
  friend class Keyframe;

  /// A program and its memory.
  struct Loaded {
    std::shared_ptr<Program> program;
    std::vector<Word> memory;
    std::vector<const Layout*> layouts;
  };

  Loaded load(std::shared_ptr<Program> program);
  void exchange(Loaded& other);
  void compute_initial_values(Loaded& loaded, const CarriedRun& run);
  static void release_all(const Loaded& loaded);
  void require_whole() const;
  void start();
  void list_wanted_outputs();
  void clear(const Slot& slot);
  [[noreturn]] void give_up();
  [[noreturn]] void fail(std::string_view cause);
  void fetch(const Slot& slot) const;
  void fit_residence(const Loaded& loaded);
  void submit_tick();
  [[nodiscard]] std::string describe(const DeviceFailure& failure) const;
  void end_if_forced(const DeviceFailure& failure) const;
  /// Forgets the device and all that only it had, so a keyframe must be restored next.
  /// @throws Error if the GPU is forced.
  void abandon_gpu(const DeviceFailure& failure);

  std::shared_ptr<Program> program_;
  std::shared_ptr<Gpu> gpu_;
  std::function<void(const std::string&)> warn_;
  std::function<void(const DeviceFailure&)> recover_;  ///< Set by a `History`.
  Heap heap_;
  Workers workers_;
  std::vector<Word> memory_;
  std::vector<const Layout*> layouts_;
  std::vector<const OutputSlot*> filled_;  ///< The outputs that were computed on the last tick.
  std::vector<const InputSlot*> given_;
  std::set<std::string, std::less<>> unwanted_;
  Frame frame_;
  bool wishes_changed_ = true;
  bool muted_ = false;
  bool started_ = false;
  bool whole_ = true;
  bool warned_of_room_ = false;
};

}  // namespace toco
