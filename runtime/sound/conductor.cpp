#include "runtime/sound/conductor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/sound/voices.h"
#include "vm/std_ports.h"

namespace toco::sound {
namespace {

constexpr float most_volume = 1000;
constexpr float most_pitch = 64;
constexpr float longest_delay = 3600;
/// A one-shot that would come later than this after its cause is better not heard.
constexpr float longest_wait = 0.5F;

/// Both ears have the full volume in the middle, and the far one fades as the sound moves away.
Frame gain_of(float volume, float pan) {
  pan = std::clamp(pan, -1.0F, 1.0F);
  return Frame{std::sqrt(std::min(1 - pan, 1.0F)), std::sqrt(std::min(1 + pan, 1.0F))} * volume;
}

}  // namespace

const OutputSlot* Conductor::port(const Machine& machine) {
  if (program_ == machine.program()) return port_;
  program_ = machine.program();
  port_ = find_std_port(machine.info(), "sound");
  const OutputSlot* named = machine.find_output("sound");
  // A bare `[]` has the type `[i32]`.
  if (port_ == nullptr && named != nullptr && to_string(*named->type) != "[i32]" && warn_) {
    warn_(
        fmt::format("`sound` is not heard, since {}", named->type->find("std_sound") != nullptr
                                                          ? "it is one command, with no `[ ]` around it"
                                                          : "it is not an array of commands from std.sound"));
  }
  return port_;
}

Conductor::Score Conductor::read(const Machine& machine, bool jumped, std::int64_t most_frames) {
  const std::int32_t tick = machine.tick() - 1;
  const std::int64_t frames = frames_of_tick(tick, machine.dt());
  const Assets& assets = machine.info().assets;
  clips_.end_tick();
  cues_.clear();
  if (jumped) jump_to(tick);
  last_tick_ = tick;
  streams_.begin_tick(frames, most_frames);
  const OutputSlot* slot = port(machine);
  const Items commands = slot != nullptr ? Items(*slot->type, machine.read(*slot)) : Items();
  for (std::size_t i = 0; i < commands.size(); ++i) read_command(commands[i], tick, machine.dt());
  positions_.end_tick(tick);
  cue_late(assets, machine.dt());
  cue_loudest(shots_, assets);
  cue_loudest(held_, assets);
  cues_.push_back({.kind = Cue::Kind::Tick, .tick = tick, .frames = frames});
  return {cues_, streams_.end_tick()};
}

void Conductor::jump_to(std::int32_t tick) {
  cues_.push_back({.kind = tick - 1 <= last_tick_ ? Cue::Kind::Jump : Cue::Kind::Leap, .tick = tick});
  positions_.jump_to(tick);
  streams_.break_off();
  late_.clear();
}

void Conductor::read_command(const Item& command, std::int32_t tick, float dt) {
  const std::string_view mode = command["std_sound"].chosen();
  const Item clip = command["clip"];
  const auto id = from_word<std::int32_t>(command["id"].bits());
  const float volume = tamed(std::clamp(command["volume"].number(), 0.0F, most_volume));
  Cue cue{.loops = mode == "loop",
          .tick = tick,
          .gain = gain_of(volume, command["pan"].number()),
          .pitch = std::clamp(command["pitch"].number(1), 1 / most_pitch, most_pitch),
          .start = std::max(command["start"].number(), 0.0F)};
  if (mode == "stream") {
    streams_.add(id, clip["samples"]["left"].numbers(), clip["samples"]["right"].numbers(), cue.gain);
  } else if (mode == "play" && volume > 0) {
    cue.kind = Cue::Kind::Play;
    cue.frames = std::llround(std::clamp(command["delay"].number(), 0.0F, longest_delay) * double{rate});
    shots_.push_back({cue, clip, volume});
  } else if (mode == "hold" || mode == "loop") {
    const std::uint64_t name = combine(key_of(clip), to_word(id) << 1 | (cue.loops ? 1 : 0));
    const Positions::Place place = positions_.name(name, cue.pitch, tick, dt);
    cue.kind = Cue::Kind::Hold;
    cue.frames = frames_of_tick(tick, dt);
    cue.key = place.key;
    cue.start += place.seconds;
    held_.push_back({cue, clip, volume});
  }
}

void Conductor::cue_loudest(std::vector<Candidate>& candidates, const Assets& assets) {
  if (candidates.size() > most_voices) {
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::volume);
    candidates.resize(most_voices);
  }
  for (Candidate& each : candidates) {
    const Clips::Found found = clips_.find(each.clip, assets);
    each.cue.clip = found.clip;
    if (found.clip != nullptr) cues_.push_back(each.cue);
    if (found.on_its_way && each.cue.kind == Cue::Kind::Play && late_.size() < most_voices)
      late_.push_back({each.cue, std::string(each.clip["file"].asset_path())});
  }
  candidates.clear();
}

void Conductor::cue_late(const Assets& assets, float dt) {
  for (Late& late : std::exchange(late_, {})) {
    const Clips::Found found = clips_.find_file(late.path, assets);
    late.cue.clip = found.clip;
    late.waited += dt;
    if (found.clip != nullptr) cues_.push_back(late.cue);
    if (found.on_its_way && late.waited < longest_wait) late_.push_back(std::move(late));
  }
}

}  // namespace toco::sound
