#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/sound/clips.h"
#include "runtime/sound/positions.h"
#include "runtime/sound/streams.h"
#include "vm/machine.h"

namespace toco::sound {

/// Reads `out sound`, and makes of each tick what a `Mixer` takes. For the game's thread. It owns the clips
/// that the cues refer to.
class Conductor {
 public:
  using Warn = std::function<void(const std::string&)>;

  /// `warn` may be empty.
  Conductor(Patience patience, Warn warn) : clips_(patience), warn_(std::move(warn)) {}

  /// The machine's `out sound`, or null if it has none with the commands of std.sound.
  const OutputSlot* port(const Machine& machine);

  /// Valid until the next `read`.
  struct Score {
    std::span<const Cue> cues;
    std::span<const Frame> block;
  };
  /// Of the tick that has just run. `jumped` is as for `PortDevice::feed`. The block is cut after
  /// `most_frames`.
  Score read(const Machine& machine, bool jumped, std::int64_t most_frames);

 private:
  /// A command that may be among the loudest.
  struct Candidate {
    Cue cue;
    Item clip;
    float volume = 0;
  };
  /// A one-shot whose asset has not loaded yet.
  struct Late {
    Cue cue;
    std::string path;
    float waited = 0;
  };

  void jump_to(std::int32_t tick);
  void read_command(const Item& command, std::int32_t tick, float dt);
  void cue_loudest(std::vector<Candidate>& candidates, const Assets& assets);
  void cue_late(const Assets& assets, float dt);

  Clips clips_;
  Positions positions_;
  Streams streams_;
  Warn warn_;
  std::shared_ptr<Program> program_;
  const OutputSlot* port_ = nullptr;
  std::vector<Candidate> shots_;
  std::vector<Candidate> held_;
  std::vector<Late> late_;
  std::vector<Cue> cues_;
  std::int32_t last_tick_ = 0;
};

}  // namespace toco::sound
