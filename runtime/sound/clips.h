#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/assets/streamer.h"
#include "runtime/sound/cue.h"
#include "runtime/value_view.h"

namespace toco::sound {

/// Mixes two numbers into one that stands for the pair.
std::uint64_t combine(std::uint64_t a, std::uint64_t b);

/// What tells a `Clip` of std.sound from others, on every tick and in every program. No samples are read for
/// it.
std::uint64_t key_of(const ValueView& clip);

/// Owns the clips that a mixer plays, so it must outlive that mixer's rendering. For the game's thread.
class Clips {
 public:
  explicit Clips(Patience patience) : patience_(patience) {}

  struct Found {
    const Clip* clip =
        nullptr;  ///< Null if there is nothing to hear. Valid until `end_tick`, or while it has users.
    bool on_its_way = false;  ///< It is an asset that is still loading.
  };

  /// For a `Clip` of std.sound. Computed samples are copied only the first time.
  Found find(const ValueView& clip, const Assets& assets);
  Found find_file(std::string_view path, const Assets& assets);

  /// Lets go of what is not in use: of assets at once, and of computed clips when they pass a budget.
  void end_tick();

 private:
  struct Entry {
    std::unique_ptr<Clip> clip;
    std::uint64_t asked_on = 0;
  };

  const Clip* find_computed(std::uint64_t key, const ValueView& samples);

  Patience patience_;
  std::unordered_map<std::uint64_t, Entry> files_;
  std::unordered_map<std::uint64_t, Entry> computed_;
  std::vector<std::unique_ptr<Clip>> replaced_;
  std::size_t computed_bytes_ = 0;
  std::uint64_t now_ = 1;
};

}  // namespace toco::sound
