#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vm/array.h"
#include "vm/type.h"

namespace toco {

class Asset;
class Gpu;
class Shader;
class Workers;
struct DeviceKernels;

/// A value's place in a machine's memory: a flag word (0 or 1) at `offset`, and then its leaves.
/// A slot owns its `Ref`s, and its leaves are zero while its flag is.
struct Slot {
  std::string name;
  const Type* type = nullptr;
  std::size_t offset = 0;
};

/// The flag of a plain input says that it has a value; that of an event, that it arrived on this tick.
struct InputSlot : Slot {
  bool event = false;
  /// The wires by which it reaches a state that is not local, as lines for the user that each start with a
  /// place. Empty if it feeds only outputs and local states.
  std::string way_to_shared;
};

/// The flag says that the output is present on this tick.
struct OutputSlot : Slot {
  std::size_t wanted_offset = 0;  ///< A word that is 1 if the host wants this output. If not, it is absent.
};

/// The flag says that the state has its initial value. `name` is a path such as `timer#2.left`.
struct StateSlot : Slot {
  std::vector<std::uint64_t>
      key;  ///< The stable ids of its module and of the calls that lead to it, and its own.
  bool local = false;
  /// Its initial leaves, if they are constants and every `Ref` is null. The machine sets these itself.
  std::optional<std::vector<Word>> initial;
  int each_depth = 0;  ///< How many `each`es keep copies of it. Every one wraps its type in an array.
  std::vector<Word> copy_initial;  ///< The leaves that such a copy starts with; zero where not constant.
  /// The leaves, in order, whose arrays the code expects to find on a device. Every other array that is
  /// carried here from another program is brought to the host.
  std::vector<std::size_t> device_leaves;
};

/// Where a program keeps work that is the same on every tick; laid out like a slot. It is not state.
struct CacheSlot {
  std::vector<Scalar> leaves;
  std::size_t offset = 0;
};

/// Everything about a program but its code. It is the same for every tier.
struct ProgramInfo {
  std::shared_ptr<TypeTable> types;
  std::vector<InputSlot> inputs;
  std::vector<OutputSlot> outputs;  ///< In the order of their definitions.
  std::vector<StateSlot> states;
  std::vector<CacheSlot> caches;
  std::size_t memory_words = 0;

  std::vector<std::vector<Scalar>> layouts;  ///< The layouts that the code refers to by number.
  std::vector<const Type*> text_types;       ///< The types that the code turns into text, by number.
  std::vector<std::string>
      sites;  ///< `file:line:column` and the name of each node that allocates, by number.

  /// What can run on a device. If it is null the code knows nothing of devices, and meets no array on one.
  std::shared_ptr<const DeviceKernels> kernels;
  /// What the handles that `shader(f)` gives refer to; see shader.h.
  std::vector<std::shared_ptr<const Shader>> shaders;
  /// What the handles that `asset(path)` gives refer to; see asset.h.
  std::vector<std::shared_ptr<const Asset>> assets;
};

/// Whether the host wants the running code to give up.
enum class Cancel : std::int32_t {
  No,
  Asked,
  Obeyed,  ///< A loop has ended early, so the results mean nothing.
};

/// All that a program's code can reach. Generated code reads these fields by their offsets.
struct Frame {
  Word* memory = nullptr;
  const Layout* const* layouts = nullptr;  ///< `ProgramInfo::layouts`, interned in `heap`.
  Heap* heap = nullptr;
  Workers* workers = nullptr;
  const ProgramInfo* info = nullptr;
  std::int32_t tick = 0;
  float dt = 1.0F / 60;
  std::int32_t site = -1;      ///< The node that is allocating, for the message if that fails.
  Cancel cancel = Cancel::No;  ///< Any thread may use it, atomically.
  Gpu* gpu = nullptr;          ///< Null if all runs on the CPU.
  bool gpu_forced = false;  ///< Whatever can run on `gpu` must, gain or no, and `DeviceFull` ends the tick.
  bool gpu_was_full =
      false;  ///< Set by a kernel that took to the CPU for want of room, so that the user hears.
};

/// For long loops: whether to give up, which they then must.
inline bool obey_cancel(Frame& frame) {
  const std::atomic_ref cancel(frame.cancel);
  if (cancel.load(std::memory_order_relaxed) == Cancel::No) return false;
  cancel.store(Cancel::Obeyed, std::memory_order_relaxed);
  return true;
}

/// A compiled program: the interpreter, JIT code or a built game. It holds no state of the run.
/// Both functions throw `LimitError` and `DeviceFailure`, after which the states are unspecified but safe to
/// release.
class Program {
 public:
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  virtual ~Program() = default;

  [[nodiscard]] virtual const ProgramInfo& info() const = 0;

  /// Computes the leaves of every state and plain input whose flag is 0 (but for states with an `initial`,
  /// which must be set already). The caller then sets their flags. It comes before those slots' first `step`.
  virtual void start(Frame& frame) = 0;

  /// Runs one tick: replaces the states and fills the wanted outputs, which must be clear.
  virtual void step(Frame& frame) = 0;
};

}  // namespace toco
