#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "embed/c_values.h"
#include "embed/shapes.h"
#include "vm/machine.h"
#include "vm/state_hash.h"

namespace toco::embed {

/// One run of a library's program. What throws leaves it as it was, unless it is then lost.
class Instance {
 public:
  Instance(std::shared_ptr<Program> program, const MachineOptions& options);

  /// Runs a tick. These are the header's structs, and either may be null.
  void step(const std::byte* inputs, std::byte* outputs);
  void want(std::string_view output, bool wanted);
  /// A snapshot, as `toco run --save` writes it. It lasts until the next.
  std::string_view save();
  /// Gives a line for each state that could not be taken as it was.
  std::string load(std::string_view bytes);
  std::uint64_t hash() { return lost_ ? 0 : hasher_.hash(); }
  [[nodiscard]] std::int32_t tick() const { return machine_.tick(); }
  /// Whether a tick has failed part way, since the last `load`.
  [[nodiscard]] bool is_lost() const { return lost_; }

 private:
  void require_not_lost() const;
  void take_inputs(const std::byte* inputs);
  void give_outputs(std::byte* outputs);

  Machine machine_;
  StateHasher hasher_;
  Shapes shapes_;
  Arena arena_;
  std::vector<Word> staged_;  ///< Inputs wait here, at their slots' offsets, until all are known to be good.
  std::string saved_;
  bool lost_ = false;
};

}  // namespace toco::embed
