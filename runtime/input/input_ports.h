#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "runtime/draw/viewport.h"
#include "runtime/input/input_queue.h"
#include "runtime/window_ports.h"
#include "vm/machine.h"

namespace toco {

/// Feeds the ports of `std.window`, `std.input` and `std.typing`, with the keyboard and mouse as the first
/// player's. Keys are matched by name, since a project's copy of the module may have fewer or more than this
/// release. A port that the program lacks is skipped.
class InputPorts {
 public:
  /// `machine` must outlive it. A port with the right name and another type, as in a module of the user's
  /// that is also called `input`, is left alone with a warning.
  explicit InputPorts(Machine& machine);

  /// Sets only the ports whose devices changed, so values from an input file hold until then.
  void feed(const Controls& controls, const Viewport& viewport, const WindowStatus& status);

  /// Makes the next `feed` set all ports, changed or not: the machine holds the values of another time.
  void forget();

  /// Whether the program of the last `feed` has a use for these.
  [[nodiscard]] bool takes_pads() const { return pads_ != nullptr; }
  [[nodiscard]] bool takes_text() const { return edits_ != nullptr; }

 private:
  void find_ports();
  void set_keys(const std::vector<std::set<Key>>& players);
  void set_json(const InputSlot*& port, std::string_view json);
  void set_vector(const InputSlot& port, Vec2 value);

  Machine* machine_;
  std::shared_ptr<Program> program_;  ///< The one that the ports are of.
  const InputSlot* keys_ = nullptr;
  const InputSlot* pointers_ = nullptr;
  const InputSlot* wheels_ = nullptr;
  const InputSlot* pixels_ = nullptr;
  const InputSlot* motions_ = nullptr;
  const InputSlot* pads_ = nullptr;
  const InputSlot* edits_ = nullptr;
  const InputSlot* status_ = nullptr;
  std::map<Key, Word> cases_;
  /// What the ports were last given, if that is known.
  std::optional<std::vector<std::set<Key>>> held_ = std::vector<std::set<Key>>(1);
  std::optional<std::vector<Pad>> last_pads_ = std::vector<Pad>();
  std::optional<WindowStatus> last_status_ = WindowStatus();
  std::optional<Vec2> pointer_;
};

}  // namespace toco
