#include "runtime/sound/clips.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "vm/assets/sound.h"
#include "vm/error.h"

namespace toco::sound {
namespace {

constexpr std::size_t computed_budget = std::size_t{64} << 20;
/// What an entry costs beside its samples, so that the budget also bounds their number.
constexpr std::size_t entry_bytes = std::size_t{16} << 10;

bool is_idle(const Clip& clip) { return clip.users.load(std::memory_order_acquire) == 0; }

std::size_t bytes_of(const Clip& clip) {
  return entry_bytes + static_cast<std::size_t>(clip.frames * clip.channels) * sizeof(float);
}

std::uint64_t key_of_path(std::string_view path) { return std::hash<std::string_view>()(path); }

/// It has no frames if the asset is no sound.
std::unique_ptr<Clip> clip_of(const std::shared_ptr<const LoadedAsset>& loaded) {
  auto clip = std::make_unique<Clip>();
  clip->owner = loaded;
  if (loaded->bytes.empty()) return clip;
  try {
    const assets::SoundForm form(loaded->bytes);
    clip->integers = form.samples().data();
    clip->frames = static_cast<std::int64_t>(form.frames());
    clip->channels = static_cast<int>(form.channels());
    clip->rate = form.rate();
  } catch (const Error& error) {
    Streamer::shared().complain(
        fmt::format("the asset '{}' cannot be played: {}", loaded->path, error.what()));
  }
  return clip;
}

const Clip* audible(const Clip& clip) { return clip.frames > 0 ? &clip : nullptr; }

}  // namespace

std::uint64_t combine(std::uint64_t a, std::uint64_t b) {
  const std::uint64_t mixed = (a ^ a >> 32) * 0xd6e8feb86659fd93 + b + 1;
  return (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
}

std::uint64_t key_of(const ValueView& clip) {
  const ValueView samples = clip["samples"];
  if (!samples.exists()) return key_of_path(clip["file"].asset());
  return combine(combine(samples["hash"].whole(), samples["rate"].whole()),
                 samples["left"].numbers().size() << 32 | samples["right"].numbers().size());
}

Clips::Found Clips::find(const ValueView& clip, const Assets& assets) {
  if (const ValueView samples = clip["samples"]; samples.exists())
    return {find_computed(key_of(clip), samples)};
  return find_file(clip["file"].asset(), assets);
}

Clips::Found Clips::find_file(std::string_view path, const Assets& assets) {
  if (path.empty()) return {};
  Entry& entry = files_[key_of_path(path)];
  if (std::exchange(entry.asked_on, now_) != now_) {
    const std::shared_ptr<const LoadedAsset> loaded =
        Streamer::shared().get(find_asset(assets, path), patience_);
    if (loaded != nullptr && (entry.clip == nullptr || entry.clip->owner != loaded)) {
      if (entry.clip != nullptr) replaced_.push_back(std::move(entry.clip));
      entry.clip = clip_of(loaded);
    }
  }
  return entry.clip != nullptr ? Found{audible(*entry.clip)} : Found{.on_its_way = true};
}

const Clip* Clips::find_computed(std::uint64_t key, const ValueView& samples) {
  Entry& entry = computed_[key];
  entry.asked_on = now_;
  if (entry.clip != nullptr) return audible(*entry.clip);
  const std::span<const float> left = samples["left"].numbers();
  const std::span<const float> right = samples["right"].numbers();
  const std::size_t channels = right.empty() ? 1 : 2;
  const auto copy = std::make_shared<std::vector<float>>(std::max(left.size(), right.size()) * channels);
  for (std::size_t i = 0; i < left.size(); ++i) (*copy)[i * channels] = tamed(left[i]);
  for (std::size_t i = 0; i < right.size(); ++i) (*copy)[i * channels + 1] = tamed(right[i]);
  entry.clip = std::make_unique<Clip>();
  Clip& clip = *entry.clip;
  clip.floats = copy->data();
  clip.frames = static_cast<std::int64_t>(copy->size() / channels);
  clip.channels = static_cast<int>(channels);
  clip.rate = std::clamp<double>(from_word<std::int32_t>(samples["rate"].whole()), 1, assets::max_sound_rate);
  clip.owner = copy;
  computed_bytes_ += bytes_of(clip);
  return audible(clip);
}

void Clips::end_tick() {
  const auto is_spare = [&](const Entry& entry) {
    return entry.asked_on != now_ && (entry.clip == nullptr || is_idle(*entry.clip));
  };
  std::erase_if(replaced_, [](const std::unique_ptr<Clip>& clip) { return is_idle(*clip); });
  std::erase_if(files_, [&](const auto& file) { return is_spare(file.second); });
  if (computed_bytes_ > computed_budget) {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> by_age;
    for (const auto& [key, entry] : computed_) {
      if (is_spare(entry)) by_age.emplace_back(entry.asked_on, key);
    }
    std::ranges::sort(by_age);
    for (const auto& [asked_on, key] : by_age) {
      if (computed_bytes_ <= computed_budget / 4 * 3) break;
      computed_bytes_ -= bytes_of(*computed_.extract(key).mapped().clip);
    }
  }
  ++now_;
}

}  // namespace toco::sound
