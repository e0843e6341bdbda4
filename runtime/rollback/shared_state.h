// The states that all machines have in common, on their way from the host to a guest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "vm/machine.h"
#include "vm/store/value.h"

namespace toco::rollback {

/// Before it is compressed.
constexpr std::size_t largest_shared_state = std::size_t{256} << 20;
/// The values that are stored one by one: texts, enums, arrays, and numbers outside arrays. Each takes far
/// more memory than bytes.
constexpr std::uint64_t most_shared_parts = std::uint64_t{4} << 20;

/// The machine's states that are not local, compressed. It holds no input.
/// @throws Error if they pass a limit.
std::string pack_shared_state(const Machine& machine);

/// A snapshot before `tick` with those states, and with the local states and the held inputs of `own`, which
/// runs the same program.
/// @throws Error if the bytes are anything else.
store::Value snapshot_with(std::string_view packed, std::int32_t tick, Machine& own);

/// Cuts a packed state into the messages of the bulk lane.
class Upload {
 public:
  Upload() = default;
  explicit Upload(std::shared_ptr<const std::string> packed) : packed_(std::move(packed)) {}

  [[nodiscard]] bool done() const { return packed_ == nullptr; }
  /// It must not be done.
  std::string next();

 private:
  std::shared_ptr<const std::string> packed_;
  std::size_t sent_ = 0;
};

/// Puts them together again.
class Download {
 public:
  /// Gives the packed state with its last message.
  /// @throws Error if it passes the limit.
  std::optional<std::string> add(std::string_view message);

 private:
  std::string packed_;
};

}  // namespace toco::rollback
