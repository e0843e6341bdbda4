#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "runtime/draw/viewport.h"
#include "runtime/input/input_queue.h"
#include "vm/machine.h"

namespace toco {

/// Feeds the ports of `std.window`, and of `std.input` as the first player. Keys are matched by name, since a
/// project's copy of the module may have fewer or more than this release. A port that the program lacks is
/// skipped.
class InputPorts {
 public:
  /// `machine` must outlive it. A port with the right name and another type, as in a module of the user's
  /// that is also called `input`, is left alone with a warning.
  explicit InputPorts(Machine& machine);

  /// Sets only the ports whose devices changed, so values from an input file hold until then.
  void feed(const Controls& controls, const Viewport& viewport);

  /// Makes the next `feed` set the keys and the pointer, changed or not: the machine holds those of another
  /// time.
  void forget();

 private:
  void find_ports();
  void set_keys(const std::set<Key>& held);
  void set_vector(const InputSlot& port, Vec2 value);

  Machine* machine_;
  std::shared_ptr<Program> program_;  ///< The one that the ports are of.
  const InputSlot* keys_ = nullptr;
  const InputSlot* pointers_ = nullptr;
  const InputSlot* wheels_ = nullptr;
  const InputSlot* pixels_ = nullptr;
  std::map<Key, Word> cases_;
  std::optional<std::set<Key>> held_ = std::set<Key>();
  std::optional<Vec2> pointer_;
};

}  // namespace toco
