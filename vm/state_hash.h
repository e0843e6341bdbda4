#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "vm/machine.h"

namespace toco {

/// Hashes the shared states of one machine, with XXH3. The hash depends on the states' values, taken in the
/// order of their names, and on nothing else: not on local states, ids, slots, capacities or the payloads of
/// NaNs.
class StateHasher {
 public:
  /// `machine` must outlive it.
  explicit StateHasher(const Machine& machine);
  ~StateHasher();
  StateHasher(const StateHasher&) = delete;
  StateHasher& operator=(const StateHasher&) = delete;

  /// The hash of the states as they are now.
  [[nodiscard]] std::uint64_t hash();

 private:
  class Stream;

  const Machine& machine_;
  std::shared_ptr<Program> program_;  ///< The one that `states_` are of.
  std::vector<const StateSlot*> states_;
  std::unique_ptr<Stream> stream_;
};

}  // namespace toco
