#include "vm/workers.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace toco {
namespace {

// In processor cycles.
constexpr double least_share = 20'000;  // Less is not worth moving to another core's cache.
constexpr double least_chunk = 4'000;   // Pays for the atomic addition that claims it.
constexpr double worth_waking = 1'000'000;

/// Long enough to bridge the serial work between a tick's kernels, short against a frame.
constexpr std::chrono::microseconds spin_time{300};

int count_processors() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::thread::hardware_concurrency());
}

/// Waits a few microseconds at most for `done`, and then lets another thread have the processor.
template <class Done>
bool spin_briefly(Done done) {
  for (int i = 0; i < 128; ++i) {
    if (done()) return true;
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
  }
  std::this_thread::yield();
  return done();
}

/// The pieces that one thread starts on. It gets the same ones on every tick, while its cache still holds
/// their data; a thread that finishes early goes on with the others' shares.
struct alignas(64) Share {
  std::atomic<std::int64_t> next = 0;
  std::int64_t end = 0;
};

struct Job {
  Task task = nullptr;
  void* environment = nullptr;
  std::int64_t chunk = 0;
  int shares = 0;
};

}  // namespace

/// The caller never waits for a helper that has not begun. A helper counts itself `inside` and only then
/// looks whether the job is `open`; the caller closes the job and only then waits for those inside to leave.
struct Workers::Pool {
  explicit Pool(int count) : threads(count), shares(count) {}

  /// Whether any helper is awake, or enough work has gone by to pay for waking them.
  bool should_share(double cycles) {
    if (awake.load(std::memory_order_relaxed) > 0) return true;
    cycles_alone += cycles;
    if (cycles_alone < worth_waking) return false;
    cycles_alone = 0;
    return true;
  }

  void start_helpers() {
    try {
      while (std::ssize(helpers) + 1 < threads) {
        helpers.emplace_back([this, index = static_cast<int>(helpers.size()) + 1] { serve(index); });
      }
    } catch (const std::system_error&) {
      threads = static_cast<int>(helpers.size()) + 1;  // The results are the same with fewer.
    }
  }

  void announce() {
    ++generation;
    if (awake == std::ssize(helpers)) return;
    const std::lock_guard lock(mutex);
    wakeup.notify_all();
  }

  void work(int index) {
    if (index >= job.shares) return;
    for (int step = 0; step < job.shares; ++step) {
      Share& share = shares[(index + step) % job.shares];
      std::int64_t from = 0;
      while ((from = share.next.fetch_add(job.chunk, std::memory_order_relaxed)) < share.end) {
        job.task(job.environment, from, std::min(from + job.chunk, share.end));
      }
    }
  }

  void await_news(std::uint64_t seen) {
    const auto news = [&] { return generation != seen; };
    const auto deadline = std::chrono::steady_clock::now() + spin_time;
    while (std::chrono::steady_clock::now() < deadline) {
      if (spin_briefly(news)) return;
    }
    std::unique_lock lock(mutex);
    --awake;
    wakeup.wait(lock, news);
    ++awake;
  }

  void serve(int index) {
    ++awake;
    for (std::uint64_t seen = generation; !stopping; seen = generation) {
      ++inside;
      if (open) work(index);
      --inside;
      await_news(seen);
    }
  }

  int threads;
  std::vector<Share> shares;
  std::vector<std::thread> helpers;
  double cycles_alone = 0;
  std::mutex mutex;
  std::condition_variable wakeup;

  alignas(64) Job job;
  std::atomic<std::uint64_t> generation = 0;
  std::atomic<bool> open = false;
  std::atomic<bool> stopping = false;
  std::atomic<int> awake = 0;
  alignas(64) std::atomic<int> inside = 0;
};

Workers::Workers(int threads)
    : pool_(std::make_unique<Pool>(std::clamp(threads > 0 ? threads : count_processors(), 1, max_threads))) {}

Workers::~Workers() {
  pool_->stopping = true;
  pool_->announce();
  for (std::thread& helper : pool_->helpers) helper.join();
}

int Workers::threads() const { return pool_->threads; }

void Workers::run(Task task, void* environment, std::int64_t pieces, std::int64_t piece_cost) {
  if (pieces <= 0) return;
  Pool& pool = *pool_;
  const auto cost = static_cast<double>(std::max<std::int64_t>(piece_cost, 1));
  const double cycles = cost * static_cast<double>(pieces);
  if (pool.threads == 1 || pieces == 1 || cycles < 2 * least_share || !pool.should_share(cycles)) {
    task(environment, 0, pieces);
    return;
  }
  pool.start_helpers();

  const auto count = static_cast<int>(
      std::min({static_cast<double>(pool.threads), static_cast<double>(pieces), cycles / least_share}));
  const std::int64_t each = pieces / count;
  constexpr std::int64_t chunks_to_a_share = 32;
  pool.job = {task, environment,
              std::max(each / chunks_to_a_share, static_cast<std::int64_t>(least_chunk / cost) + 1), count};
  for (int i = 0; i < count; ++i) {
    pool.shares[i].next.store(i * each, std::memory_order_relaxed);
    pool.shares[i].end = i + 1 < count ? (i + 1) * each : pieces;
  }
  pool.open = true;
  pool.announce();
  pool.work(0);
  pool.open = false;
  while (!spin_briefly([&] { return pool.inside == 0; })) {
  }
}

}  // namespace toco
