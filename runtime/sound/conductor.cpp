#include "runtime/sound/conductor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/sound/leeway.h"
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
  begin_tick(machine, jumped, most_frames);
  cue_shots(take_shots(machine.info().assets));
  for (const HeldVoice& voice : take_held(machine.info().assets)) cues_.push_back(voice.in_place());
  return end_tick(machine);
}

Conductor::Score Conductor::read_predicted(const Machine& machine, bool lost, std::int64_t most_frames) {
  const std::int32_t tick = machine.tick() - 1;
  const float dt = machine.dt();
  const std::int32_t oldest = newest_tick_ - ticks_in(longest_rollback, dt);
  if (tick <= newest_tick_ && tick > oldest) return read_again(machine);
  const bool follows = tick == newest_tick_ + 1;
  if (!follows) {
    heard_shots_.clear();
    heard_voices_.clear();
  }
  newest_tick_ = tick;
  begin_tick(machine, lost || !follows, most_frames);
  positions_.forget_before(oldest, dt);
  heard_shots_.want(take_shots(machine.info().assets));
  cue_shots(heard_shots_.settle(tick, dt));
  heard_voices_.play(take_held(machine.info().assets), tick, dt, cues_);
  return end_tick(machine);
}

Conductor::Score Conductor::read_again(const Machine& machine) {
  const std::int32_t tick = machine.tick() - 1;
  if (tick != std::exchange(last_tick_, tick) + 1) {
    positions_.jump_to(tick);
    heard_shots_.roll_back(tick);
    heard_voices_.roll_back(tick);
  }
  cues_.clear();
  streams_.begin_correction();
  read_commands(machine, false);
  heard_shots_.want(take_shots(machine.info().assets));
  heard_voices_.want(take_held(machine.info().assets), tick);
  if (tick == newest_tick_) cue_shots(heard_shots_.settle(tick, machine.dt()));
  return {cues_, {}};
}

void Conductor::begin_tick(const Machine& machine, bool jumped, std::int64_t most_frames) {
  const std::int32_t tick = machine.tick() - 1;
  clips_.end_tick();
  cues_.clear();
  if (jumped) jump_to(tick);
  last_tick_ = tick;
  streams_.begin_tick(frames_of_tick(tick, machine.dt()), most_frames);
  read_commands(machine, true);
  cue_late(machine.info().assets, machine.dt());
}

Conductor::Score Conductor::end_tick(const Machine& machine) {
  cues_.push_back(
      {.kind = Cue::Kind::Tick, .tick = last_tick_, .frames = frames_of_tick(last_tick_, machine.dt())});
  return {cues_, streams_.end_tick()};
}

void Conductor::jump_to(std::int32_t tick) {
  cues_.push_back({.kind = tick - 1 <= last_tick_ ? Cue::Kind::Jump : Cue::Kind::Leap, .tick = tick});
  positions_.jump_to(tick);
  streams_.break_off();
  late_.clear();
}

void Conductor::read_commands(const Machine& machine, bool is_new) {
  const OutputSlot* slot = port(machine);
  const Items commands = slot != nullptr ? Items(*slot->type, machine.read(*slot)) : Items();
  for (std::size_t i = 0; i < commands.size(); ++i)
    read_command(commands[i], last_tick_, machine.dt(), is_new);
  positions_.end_tick(last_tick_);
}

void Conductor::read_command(const ValueView& command, std::int32_t tick, float dt, bool is_new) {
  const std::string_view mode = command["std_sound"].option();
  const ValueView clip = command["clip"];
  const auto id = from_word<std::int32_t>(command["id"].whole());
  const float volume = tamed(std::clamp(command["volume"].finite_or(0), 0.0F, most_volume));
  Cue cue{.loops = mode == "loop",
          .tick = tick,
          .gain = gain_of(volume, command["pan"].finite_or(0)),
          .pitch = std::clamp(command["pitch"].finite_or(1), 1 / most_pitch, most_pitch),
          .start = std::max(command["start"].finite_or(0), 0.0F)};
  if (mode == "stream") {
    const std::span<const float> left = clip["samples"]["left"].numbers();
    const std::span<const float> right = clip["samples"]["right"].numbers();
    if (is_new) streams_.add(id, left, right, cue.gain);
    if (!is_new && tick == newest_tick_) streams_.correct(id, left, right);
  } else if (mode == "play" && volume > 0) {
    cue.kind = Cue::Kind::Play;
    cue.frames = std::llround(std::clamp(command["delay"].finite_or(0), 0.0F, longest_delay) * double{rate});
    shots_.push_back({cue, clip, volume});
  } else if (mode == "hold" || mode == "loop") {
    const std::uint64_t name = combine(key_of(clip), to_word(id) << 1 | (cue.loops ? 1 : 0));
    const Positions::Place place = positions_.name(name, cue.pitch, tick, dt);
    cue.kind = Cue::Kind::Hold;
    cue.frames = frames_of_tick(tick, dt);
    cue.key = place.key;
    held_.push_back({cue, clip, volume, place.seconds});
  }
}

void Conductor::keep_loudest(std::vector<Candidate>& candidates) {
  if (candidates.size() <= most_voices) return;
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::volume);
  candidates.resize(most_voices);
}

std::vector<Shot> Conductor::take_shots(const Assets& assets) {
  keep_loudest(shots_);
  std::vector<Shot> shots;
  for (Candidate& each : shots_) {
    const Clips::Found found = clips_.find(each.clip, assets);
    each.cue.clip = found.clip;
    if (found.clip != nullptr) shots.push_back({each.cue, key_of(each.clip)});
    if (found.on_its_way)
      shots.push_back({each.cue, key_of(each.clip), std::string(each.clip["file"].asset())});
  }
  shots_.clear();
  return shots;
}

std::vector<HeldVoice> Conductor::take_held(const Assets& assets) {
  keep_loudest(held_);
  std::vector<HeldVoice> voices;
  for (Candidate& each : held_) {
    each.cue.clip = clips_.find(each.clip, assets).clip;
    if (each.cue.clip != nullptr) voices.push_back({each.cue, each.elapsed});
  }
  held_.clear();
  return voices;
}

void Conductor::cue_shots(std::vector<Shot> shots) {
  for (Shot& shot : shots) {
    if (shot.cue.kind == Cue::Kind::Recall)
      std::erase_if(late_, [&](const Late& late) { return late.shot.cue.key == shot.cue.key; });
    if (shot.loading.empty()) {
      cues_.push_back(shot.cue);
    } else if (late_.size() < most_voices) {
      late_.push_back({std::move(shot)});
    }
  }
}

void Conductor::cue_late(const Assets& assets, float dt) {
  for (Late& late : std::exchange(late_, {})) {
    const Clips::Found found = clips_.find_file(late.shot.loading, assets);
    late.shot.cue.clip = found.clip;
    late.waited += dt;
    if (found.clip != nullptr) cues_.push_back(late.shot.cue);
    if (found.on_its_way && late.waited < longest_wait) late_.push_back(std::move(late));
  }
}

}  // namespace toco::sound
