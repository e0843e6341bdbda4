#include "runtime/assets/streamer.h"

#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "vm/assets/sound.h"
#include "vm/error.h"

namespace toco {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A sound whose samples are all its version.
class Clip final : public Asset {
 public:
  using Asset::Asset;

  [[nodiscard]] std::string identity() const override { return path(); }
  [[nodiscard]] std::uint64_t version() const override { return edition; }
  [[nodiscard]] std::string read() const override {
    const std::scoped_lock lock(gate);
    ++reads;
    if (missing) throw Error("it is gone");
    const std::string form = assets::write_sound(1, 8000, std::vector<std::int16_t>(1000, edition));
    return cut ? form.substr(0, 100) : form;
  }

  std::atomic<std::int16_t> edition = 1;
  std::atomic<bool> missing = false;
  std::atomic<bool> cut = false;
  mutable std::atomic<int> reads = 0;
  mutable std::mutex gate;
};

int edition_of(const std::shared_ptr<const LoadedAsset>& loaded) {
  return loaded == nullptr || loaded->bytes.empty() ? 0 : assets::SoundForm(loaded->bytes).samples()[0];
}

bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 12'000 && !holds(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return holds();
}

TEST(Streamer, GivesNothingUntilTheAssetHasArrivedAndNeverWaits) {
  Streamer streamer;
  const auto clip = std::make_shared<Clip>("a");
  std::unique_lock slow_disk(clip->gate);
  EXPECT_EQ(streamer.get(clip, Patience::Stream), nullptr);
  EXPECT_EQ(streamer.get(clip, Patience::Stream), nullptr);
  EXPECT_EQ(streamer.arrivals(), 0);
  slow_disk.unlock();
  EXPECT_TRUE(eventually([&] { return edition_of(streamer.get(clip, Patience::Stream)) == 1; }));
  EXPECT_EQ(clip->reads, 1);
  EXPECT_EQ(streamer.arrivals(), 1);
}

TEST(Streamer, ShowsTheOldVersionUntilAChangedSourceHasLoaded) {
  Streamer streamer;
  const auto clip = std::make_shared<Clip>("a");
  EXPECT_EQ(edition_of(streamer.get(clip, Patience::Wait)), 1);
  std::unique_lock slow_disk(clip->gate);
  clip->edition = 2;
  EXPECT_EQ(edition_of(streamer.get(clip, Patience::Stream)), 1);
  slow_disk.unlock();
  EXPECT_TRUE(eventually([&] { return edition_of(streamer.get(clip, Patience::Stream)) == 2; }));
  clip->edition = 3;
  EXPECT_EQ(edition_of(streamer.get(clip, Patience::Wait)), 3);
}

TEST(Streamer, FollowsASourceThoughNobodyAsksAgain) {
  Streamer streamer;
  const auto clip = std::make_shared<Clip>("a");
  streamer.get(clip, Patience::Stream);
  for (const std::int16_t edition : {1, 2, 3}) {
    clip->edition = edition;
    EXPECT_TRUE(eventually([&] { return streamer.arrivals() == static_cast<std::uint64_t>(edition); }));
  }
  EXPECT_EQ(edition_of(streamer.get(clip, Patience::Stream)), 3);
}

TEST(Streamer, DropsTheLeastRecentlyUsedFirstButNothingThatIsHeld) {
  Streamer streamer;
  const auto a = std::make_shared<Clip>("a");
  const auto b = std::make_shared<Clip>("b");
  const auto c = std::make_shared<Clip>("c");
  const std::size_t each = streamer.get(a, Patience::Wait)->bytes.size();
  streamer.set_budget(2 * each);
  for (const auto& clip : {b, a, c, a}) streamer.get(clip, Patience::Wait);
  EXPECT_EQ(streamer.bytes_held(), 2 * each);
  EXPECT_EQ(a->reads, 1);
  const auto held = streamer.get(b, Patience::Wait);
  EXPECT_EQ(b->reads, 2);
  streamer.set_budget(0);
  EXPECT_EQ(streamer.bytes_held(), each);
  EXPECT_EQ(streamer.get(b, Patience::Wait), held);
}

TEST(Streamer, PrefetchesOnlyWhatTheBudgetHasRoomFor) {
  Streamer streamer;
  const auto a = std::make_shared<Clip>("a");
  const auto b = std::make_shared<Clip>("b");
  streamer.set_budget(3000);
  streamer.prefetch({a, b});
  EXPECT_TRUE(eventually([&] { return b->reads == 1; }));
  EXPECT_EQ(edition_of(streamer.get(a, Patience::Stream)), 1);
  EXPECT_LE(streamer.bytes_held(), 3000);
}

TEST(Streamer, TellsOfAFaultOnceAndRecoversWhenTheSourceIsMended) {
  Streamer streamer;
  std::vector<std::string> told;
  streamer.set_warn([&](const std::string& message) { told.push_back(message); });
  const auto clip = std::make_shared<Clip>("a.wav");
  clip->missing = true;
  EXPECT_EQ(streamer.get(clip, Patience::Wait)->error, "it is gone");
  EXPECT_EQ(streamer.get(clip, Patience::Wait)->bytes, "");
  clip->missing = false;
  clip->cut = true;
  clip->edition = 2;
  EXPECT_EQ(streamer.get(clip, Patience::Wait)->bytes, "");
  clip->cut = false;
  clip->edition = 3;
  EXPECT_EQ(edition_of(streamer.get(clip, Patience::Wait)), 3);
  EXPECT_THAT(told, ElementsAre("it is gone", HasSubstr("'a.wav' cannot be used")));
}

}  // namespace
}  // namespace toco
