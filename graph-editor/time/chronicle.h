// What the timeline's lanes show of the inputs. History has them only as raw bytes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "vm/history.h"

namespace toco::editor::time {

/// The ticks from `first` to before `end`.
struct Span {
  std::int32_t first = 0;
  std::int32_t end = 0;
  friend bool operator==(Span, Span) = default;
};

struct LaneName {
  enum class Kind : std::uint8_t { Port, Key, Pointer, Literals };
  Kind kind = Kind::Port;
  std::string text;
  friend auto operator<=>(const LaneName&, const LaneName&) = default;
};

/// When a key was held, the pointer moved, a port got a value or a literal was dragged.
struct Lane {
  struct Stretch {
    Span span;
    std::string value;  ///< A port's, unless the stretch stands for several.
  };
  LaneName name;
  std::vector<Stretch> stretches;  ///< In order.
};

/// The lanes that a tick touches, each with its value if it is a port's.
using TickInputs = std::vector<std::pair<LaneName, std::string>>;

/// Of the tick that the machine is about to run.
TickInputs inputs_of(const Machine& machine);

/// Whether the user's program declares it, so that no device feeds it.
bool is_own_port(const InputSlot& input);

/// The lanes of all branches.
class Chronicle {
 public:
  /// Notes a new tick. A branch that is new starts with its parent's past.
  void add(BranchId branch, std::optional<BranchId> parent, std::int32_t tick, const TickInputs& inputs);
  /// Forgets what these do not hold.
  void keep_only(const std::vector<BranchInfo>& branches);

  /// All lanes of a branch, with their stretches that touch `span`. Those that start within `grain` ticks of
  /// another's end are joined, so the time that it takes follows the pixels and not the ticks.
  [[nodiscard]] std::vector<Lane> lanes(BranchId branch, Span span, std::int32_t grain) const;

 private:
  using Lanes = std::map<LaneName, std::vector<Lane::Stretch>>;

  std::map<BranchId, Lanes> branches_;
};

}  // namespace toco::editor::time
