#include "runtime/sound/heard_shots.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <tuple>
#include <utility>

#include "runtime/sound/leeway.h"

namespace toco::sound {
namespace {

constexpr std::size_t none = ~std::size_t{0};
/// Games vary the pitch of an effect at random, by up to a fifth of it either way. More is another note.
constexpr float pitch_leeway = 1.45F;
/// Further apart in seconds, two starts are different parts of a clip.
constexpr double start_leeway = 0.05;

using Candidates = std::vector<std::vector<std::size_t>>;

bool sound_alike(const Cue& a, const Cue& b) {
  return std::max(a.pitch, b.pitch) <= std::min(a.pitch, b.pitch) * pitch_leeway &&
         std::abs(a.start - b.start) <= start_leeway;
}

/// Less for the likelier pair, and all zeros for a cue that has not changed.
auto unlikeness(const Cue& a, const Cue& b) {
  const Frame gain = a.gain - b.gain;
  return std::tuple(std::abs(a.tick - b.tick), std::abs(a.frames - b.frames),
                    std::abs(a.pitch - b.pitch) + std::abs(gain.left) + std::abs(gain.right));
}

/// A maximum bipartite matching, by augmenting paths.
class Matching {
 public:
  Matching(const Candidates& candidates, std::size_t heard)
      : candidates_(candidates), heard_of_(candidates.size(), none), wanted_of_(heard, none), tried_(heard) {}

  [[nodiscard]] std::size_t heard_of(std::size_t wanted) const { return heard_of_[wanted]; }

  bool pair_if_free(std::size_t wanted, std::size_t heard) {
    if (wanted_of_[heard] != none) return false;
    pair(wanted, heard);
    return true;
  }

  void complete() {
    for (std::size_t wanted = 0; wanted < heard_of_.size(); ++wanted) {
      // What a failed search has tried leads nowhere until the pairs change.
      if (heard_of_[wanted] == none && augment(wanted)) tried_.assign(tried_.size(), false);
    }
  }

 private:
  void pair(std::size_t wanted, std::size_t heard) {
    heard_of_[wanted] = heard;
    wanted_of_[heard] = wanted;
  }

  bool augment(std::size_t wanted) {
    const auto take = [&](std::size_t heard) { return pair_if_free(wanted, heard); };
    const auto displace = [&](std::size_t heard) {
      if (tried_[heard]) return false;
      tried_[heard] = true;
      if (!augment(wanted_of_[heard])) return false;
      pair(wanted, heard);
      return true;
    };
    return std::ranges::any_of(candidates_[wanted], take) ||
           std::ranges::any_of(candidates_[wanted], displace);
  }

  const Candidates& candidates_;
  std::vector<std::size_t> heard_of_;
  std::vector<std::size_t> wanted_of_;
  std::vector<bool> tried_;
};

}  // namespace

void HeardShots::roll_back(std::int32_t tick) {
  std::erase_if(wanted_, [&](const Shot& shot) { return shot.cue.tick >= tick; });
  for (Heard& heard : heard_) {
    if (heard.cue.tick >= tick && heard.standing == Standing::Wanted) heard.standing = Standing::InDoubt;
  }
}

void HeardShots::want(std::vector<Shot> shots) { std::ranges::move(shots, std::back_inserter(wanted_)); }

void HeardShots::clear() {
  heard_.clear();
  wanted_.clear();
}

/// For each wanted shot, the heard ones that it may be, likeliest first.
std::vector<std::vector<std::size_t>> HeardShots::list_candidates(std::int32_t reach) const {
  std::vector<std::size_t> open;
  for (std::size_t k = 0; k < heard_.size(); ++k) {
    if (heard_[k].standing != Standing::Wanted) open.push_back(k);
  }
  Candidates candidates;
  for (const Shot& shot : wanted_) {
    std::vector<std::size_t>& list = candidates.emplace_back();
    std::ranges::copy_if(open, std::back_inserter(list), [&](std::size_t k) {
      return heard_[k].clip_key == shot.clip_key && std::abs(heard_[k].cue.tick - shot.cue.tick) <= reach &&
             sound_alike(heard_[k].cue, shot.cue);
    });
    std::ranges::stable_sort(list, {}, [&](std::size_t k) {
      return std::pair(heard_[k].standing, unlikeness(heard_[k].cue, shot.cue));
    });
  }
  return candidates;
}

std::vector<Shot> HeardShots::settle(std::int32_t now, float dt) {
  const std::int32_t reach = ticks_in(leeway, dt);
  const Candidates candidates = list_candidates(reach);
  Matching matching(candidates, heard_.size());
  for (std::size_t k = 0; k < wanted_.size(); ++k) {
    for (const std::size_t heard : candidates[k]) {
      const bool is_unchanged = unlikeness(heard_[heard].cue, wanted_[k].cue) == std::tuple(0, 0, 0.0F);
      if (!is_unchanged || matching.pair_if_free(k, heard)) break;
    }
  }
  matching.complete();

  std::vector<Shot> cues;
  for (std::size_t k = 0; k < wanted_.size(); ++k) {
    Shot& shot = wanted_[k];
    if (const std::size_t found = matching.heard_of(k); found != none) {
      Heard& heard = heard_[found];
      reclaim(heard, std::move(shot), static_cast<float>(now - heard.played_on) * dt, cues);
      continue;
    }
    shot.cue.key = ++last_key_;
    heard_.push_back({shot.cue, shot.clip_key, now});
    heard_.back().cue.clip = nullptr;
    // The time that it comes late by counts towards its own delay.
    const std::int64_t late = std::llround(double{dt} * rate * (now - shot.cue.tick));
    shot.cue.frames = std::max<std::int64_t>(shot.cue.frames - late, 0);
    cues.push_back(std::move(shot));
  }
  wanted_.clear();

  // Until its leeway has passed, a tick that is yet to come may want it.
  for (Heard& heard : heard_) {
    if (heard.standing != Standing::InDoubt || now - heard.cue.tick < reach) continue;
    heard.standing = Standing::Recalled;
    cues.push_back({{.kind = Cue::Kind::Recall, .key = heard.cue.key}});
  }
  const std::int32_t memory = ticks_in(longest_rollback, dt);
  std::erase_if(heard_, [&](const Heard& heard) { return now - heard.cue.tick > memory; });
  return cues;
}

void HeardShots::reclaim(Heard& heard, Shot shot, float seconds_since, std::vector<Shot>& cues) {
  const bool gain_changes = heard.cue.gain != shot.cue.gain;
  heard.cue.tick = shot.cue.tick;
  heard.cue.gain = shot.cue.gain;
  if (std::exchange(heard.standing, Standing::Wanted) == Standing::Recalled) {
    // It goes on from where it would be by now, which may be past its end.
    const std::int64_t passed = std::llround(double{seconds_since} * rate) - heard.cue.frames;
    shot.cue.key = heard.cue.key;
    shot.cue.frames = std::max<std::int64_t>(-passed, 0);
    shot.cue.start += static_cast<double>(std::max<std::int64_t>(passed, 0)) / rate * shot.cue.pitch;
    cues.push_back(std::move(shot));
  } else if (gain_changes) {
    cues.push_back(
        {{.kind = Cue::Kind::Amend, .key = heard.cue.key, .gain = heard.cue.gain, .pitch = heard.cue.pitch}});
  }
}

}  // namespace toco::sound
