#include "runtime/assets/streamer.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "vm/assets/form.h"
#include "vm/error.h"

namespace toco {
namespace {

using Clock = std::chrono::steady_clock;

/// How often the sources of streamed assets are looked at.
constexpr std::chrono::milliseconds watch_interval{200};
/// What was streamed this recently stays in memory, since a frame needs all its assets at once.
constexpr std::chrono::milliseconds in_use_for{500};

std::shared_ptr<const LoadedAsset> load(const Asset& asset) {
  LoadedAsset loaded{.path = asset.path()};
  bool was_read = false;
  try {
    std::string bytes = asset.read();
    was_read = true;
    assets::check_form(bytes);
    loaded.bytes = std::move(bytes);
  } catch (const Error& error) {
    loaded.error =
        was_read ? "the asset '" + asset.path() + "' cannot be used: " + error.what() : error.what();
  } catch (const std::bad_alloc&) {
    loaded.error = "there is no memory for the asset '" + asset.path() + "'";
  } catch (const std::exception& error) {
    loaded.error = "the asset '" + asset.path() + "' cannot be read: " + error.what();
  }
  return std::make_shared<const LoadedAsset>(std::move(loaded));
}

}  // namespace

class Streamer::State {
 public:
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    changed_.notify_all();
    lock.unlock();
    if (thread_.joinable()) thread_.join();
  }

  std::shared_ptr<const LoadedAsset> stream(const std::shared_ptr<const Asset>& asset) {
    const std::string identity = asset->identity();
    const std::scoped_lock lock(mutex_);
    Entry& entry = use(identity, asset);
    entry.streamed = Clock::now();
    if (entry.loaded == nullptr && !entry.awaited) {
      entry.awaited = true;
      waiting_.push_back(identity);
      wake();
    }
    start();
    return entry.loaded;
  }

  std::shared_ptr<const LoadedAsset> wait_for(const std::shared_ptr<const Asset>& asset) {
    const std::string identity = asset->identity();
    const std::uint64_t version = asset->version();
    {
      const std::scoped_lock lock(mutex_);
      const Entry& entry = use(identity, asset);
      if (entry.loaded != nullptr && entry.version == version) return entry.loaded;
    }
    return bring(asset, true);
  }

  void prefetch(const Assets& assets) {
    const std::scoped_lock lock(mutex_);
    ahead_.assign(assets.begin(), assets.end());
    if (!ahead_.empty()) wake();
  }

  void complain(const std::string& message) {
    std::unique_lock lock(mutex_);
    if (!told_.insert(message).second || !warn_) return;
    const Warn warn = warn_;
    lock.unlock();
    warn(message);
  }

  void set_budget(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    budget_ = bytes;
    evict();
  }

  void set_warn(Warn warn) {
    const std::scoped_lock lock(mutex_);
    warn_ = std::move(warn);
    told_.clear();
  }

  std::atomic<std::uint64_t> arrivals = 0;
  std::atomic<std::size_t> held = 0;

 private:
  struct Entry {
    std::shared_ptr<const Asset> asset;
    std::shared_ptr<const LoadedAsset> loaded;
    std::uint64_t version = 0;
    std::uint64_t last_use = 0;
    Clock::time_point streamed;
    bool awaited = false;
  };

  Entry& use(const std::string& identity, const std::shared_ptr<const Asset>& asset) {
    Entry& entry = entries_[identity];
    // The one that was read knows all its sources, so it stays.
    if (entry.asset == nullptr) entry.asset = asset;
    entry.last_use = ++uses_;
    return entry;
  }

  void start() {
    if (!thread_.joinable()) thread_ = std::thread([this] { work(); });
  }

  void wake() {
    start();
    changed_.notify_all();
  }

  /// Loads it, unlocked. Unless it is `needed`, it stays only if there is room.
  std::shared_ptr<const LoadedAsset> bring(const std::shared_ptr<const Asset>& asset, bool needed) {
    const std::string identity = asset->identity();
    const std::uint64_t version = asset->version();
    const std::shared_ptr<const LoadedAsset> loaded = load(*asset);
    std::unique_lock lock(mutex_);
    if (!needed && held + loaded->bytes.size() > budget_) {
      ahead_.clear();
      return loaded;
    }
    Entry& entry = entries_[identity];
    if (entry.loaded != nullptr) {
      held -= entry.loaded->bytes.size();
      told_.erase(entry.loaded->error);
    }
    held += loaded->bytes.size();
    entry.asset = asset;
    entry.loaded = loaded;
    entry.version = version;
    entry.awaited = false;
    evict();
    ++arrivals;
    lock.unlock();
    if (!loaded->error.empty()) complain(loaded->error);
    return loaded;
  }

  void evict() {
    if (held <= budget_) return;
    const Clock::time_point now = Clock::now();
    std::map<std::uint64_t, std::vector<std::string>> idle;
    for (const auto& [identity, entry] : entries_) {
      const bool in_use = entry.streamed != Clock::time_point() && now - entry.streamed < in_use_for;
      if (entry.loaded.use_count() == 1 && !in_use) idle[entry.last_use].push_back(identity);
    }
    for (const auto& [last_use, identities] : idle) {
      for (const std::string& identity : identities) {
        if (held <= budget_) return;
        held -= entries_.extract(identity).mapped().loaded->bytes.size();
      }
    }
  }

  /// An asset whose source has changed is loaded again if it was ever streamed: a paused game asks no more.
  void look_for_changes(std::unique_lock<std::mutex>& lock) {
    const Clock::time_point now = Clock::now();
    std::vector<std::pair<std::shared_ptr<const Asset>, std::uint64_t>> shown;
    for (const auto& [identity, entry] : entries_) {
      if (entry.loaded != nullptr && entry.streamed != Clock::time_point())
        shown.emplace_back(entry.asset, entry.version);
    }
    looked_ = now;
    lock.unlock();
    for (const auto& [asset, version] : shown) {
      if (asset->version() != version) bring(asset, true);
    }
    lock.lock();
    evict();
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
      if (Clock::now() - looked_ >= watch_interval) look_for_changes(lock);
      const bool needed = !waiting_.empty();
      if (!needed && ahead_.empty()) {
        if (!stopping_) changed_.wait_for(lock, watch_interval);
        continue;
      }
      std::shared_ptr<const Asset> asset = needed ? nullptr : ahead_.front();
      const auto found = entries_.find(needed ? waiting_.front() : asset->identity());
      needed ? waiting_.pop_front() : ahead_.pop_front();
      if (found != entries_.end()) asset = found->second.loaded == nullptr ? found->second.asset : nullptr;
      if (asset == nullptr) continue;
      lock.unlock();
      bring(asset, needed);
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, Entry> entries_;  ///< By identity.
  std::deque<std::string> waiting_;
  std::deque<std::shared_ptr<const Asset>> ahead_;
  std::set<std::string> told_;
  Warn warn_;
  std::size_t budget_ = default_budget;
  std::uint64_t uses_ = 0;
  Clock::time_point looked_;
  bool stopping_ = false;
  std::thread thread_;
};

Streamer::Streamer() : state_(std::make_unique<State>()) {}
Streamer::~Streamer() = default;

Streamer& Streamer::shared() {
  // Never destroyed, so that a process does not wait for a load as it ends.
  static Streamer& streamer = *new Streamer();
  return streamer;
}

std::shared_ptr<const LoadedAsset> Streamer::get(const std::shared_ptr<const Asset>& asset,
                                                 Patience patience) {
  return patience == Patience::Wait ? state_->wait_for(asset) : state_->stream(asset);
}

void Streamer::prefetch(const Assets& assets) { state_->prefetch(assets); }
void Streamer::complain(const std::string& message) { state_->complain(message); }
void Streamer::set_budget(std::size_t bytes) { state_->set_budget(bytes); }
void Streamer::set_warn(Warn warn) { state_->set_warn(std::move(warn)); }
std::uint64_t Streamer::arrivals() const { return state_->arrivals; }
std::size_t Streamer::bytes_held() const { return state_->held; }

}  // namespace toco
