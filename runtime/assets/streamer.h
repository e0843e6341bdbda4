#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "vm/asset.h"

namespace toco {

/// One version of an asset, in memory. What is made from it, such as a texture, can be kept under a
/// `weak_ptr` to this, and dropped when that expires.
struct LoadedAsset {
  std::string path;
  std::string bytes;  ///< A compiled form that has been checked; see vm/assets/. Empty after a failure.
  std::string error;  ///< Why it failed, which the user has been told.
};

/// What to do about an asset that is not in memory.
enum class Patience : std::uint8_t {
  Wait,    ///< Load it now: for screenshots, tests and `--wav`, whose results must not depend on timing.
  Stream,  ///< Load it in the background: for a window.
};

/// Keeps assets in memory. It loads them in the background, loads them again when their sources change, and
/// drops the least recently used when they pass a budget. Any thread may call it, but it locks.
class Streamer {
 public:
  using Warn = std::function<void(const std::string&)>;
  static constexpr std::size_t default_budget = std::size_t{512} << 20;

  Streamer();
  Streamer(const Streamer&) = delete;
  Streamer& operator=(const Streamer&) = delete;
  ~Streamer();

  /// The one that pictures and sounds use, since memory is the process's.
  static Streamer& shared();

  /// The asset's newest version that is in memory, or null while the first streams in. Ask on every frame,
  /// and keep the result only while it is in use: what is held cannot leave memory.
  std::shared_ptr<const LoadedAsset> get(const std::shared_ptr<const Asset>& asset, Patience patience);
  /// Starts to load these, as far as the budget has room, so that their first use finds them.
  void prefetch(const Assets& assets);
  /// Tells the user, once for each text, of a fault that a consumer has found, such as a sound drawn as an
  /// image.
  void complain(const std::string& message);

  void set_budget(std::size_t bytes);
  /// Sets who hears of faults, on any thread, in a sentence with no full stop.
  void set_warn(Warn warn);
  /// Changes whenever an asset arrives, so a picture that is standing still should be drawn again.
  [[nodiscard]] std::uint64_t arrivals() const;
  [[nodiscard]] std::size_t bytes_held() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace toco
