#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/sound/clips.h"
#include "runtime/sound/heard_shots.h"
#include "runtime/sound/heard_voices.h"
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
  /// In place of `read`, for a machine that rolls back. A tick that has been read before takes no time: its
  /// score has no block and no `Tick`, and is empty until the machine has caught up. Then it mends what was
  /// heard. `lost` says that the last score did not reach the mixer.
  Score read_predicted(const Machine& machine, bool lost, std::int64_t most_frames);

 private:
  /// A command that may be among the loudest.
  struct Candidate {
    Cue cue;
    ValueView clip;
    float volume = 0;
    double elapsed = 0;  ///< As in `HeldVoice`.
  };
  /// A one-shot whose asset has not loaded yet.
  struct Late {
    Shot shot;
    float waited = 0;
  };

  void begin_tick(const Machine& machine, bool jumped, std::int64_t most_frames);
  Score end_tick(const Machine& machine);
  Score read_again(const Machine& machine);
  void jump_to(std::int32_t tick);
  void read_commands(const Machine& machine, bool is_new);
  void read_command(const ValueView& command, std::int32_t tick, float dt, bool is_new);
  static void keep_loudest(std::vector<Candidate>& candidates);
  std::vector<Shot> take_shots(const Assets& assets);
  std::vector<HeldVoice> take_held(const Assets& assets);
  void cue_shots(std::vector<Shot> shots);
  void cue_late(const Assets& assets, float dt);

  Clips clips_;
  Positions positions_;
  Streams streams_;
  HeardShots heard_shots_;
  HeardVoices heard_voices_;
  Warn warn_;
  std::shared_ptr<Program> program_;
  const OutputSlot* port_ = nullptr;
  std::vector<Candidate> shots_;
  std::vector<Candidate> held_;
  std::vector<Late> late_;
  std::vector<Cue> cues_;
  std::int32_t last_tick_ = 0;
  std::int32_t newest_tick_ = -1;  ///< The furthest that `read_predicted` has come.
};

}  // namespace toco::sound
