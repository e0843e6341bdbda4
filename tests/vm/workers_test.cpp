#include "vm/workers.h"

#include <gmock/gmock.h>
#include <sched.h>

#include <atomic>
#include <random>
#include <thread>
#include <vector>

namespace toco {
namespace {

template <class Body>
void run(Workers& workers, std::int64_t pieces, std::int64_t cost, Body body) {
  workers.run([](void* environment, std::int64_t from,
                 std::int64_t to) { (*static_cast<Body*>(environment))(from, to); },
              &body, pieces, cost);
}

TEST(Workers, DoEveryPieceOnce) {
  std::mt19937 random(5);
  for (const int threads : {1, 2, 7}) {
    Workers workers(threads);
    for (int round = 0; round < 500; ++round) {
      std::vector<int> visits(random() % 3000);
      run(workers, std::ssize(visits), std::int64_t{1} << random() % 63,
          [&](std::int64_t from, std::int64_t to) {
            for (; from < to; ++from) ++visits[from];
          });
      ASSERT_THAT(visits, testing::Each(1));
    }
  }
}

TEST(Workers, SmallWorkStaysOnTheCallingThread) {
  Workers workers(4);
  std::vector<std::thread::id> callers;
  run(workers, 100, 10, [&](std::int64_t, std::int64_t) { callers.push_back(std::this_thread::get_id()); });
  EXPECT_THAT(callers, testing::ElementsAre(std::this_thread::get_id()));
}

TEST(Workers, OthersTakeOverTheShareOfAThreadThatIsHeldUp) {
  Workers workers(2);
  constexpr std::int64_t pieces = 16;
  std::atomic<std::int64_t> done = 0;
  run(workers, pieces, 1'000'000, [&](std::int64_t from, std::int64_t to) {
    while (from == 0 && done < pieces - to) std::this_thread::yield();
    done += to - from;
  });
  EXPECT_EQ(done, pieces);
}

TEST(Workers, CountOnlyTheProcessorsThatAreAllowed) {
  int threads = 0;
  std::thread([&] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    if (sched_setaffinity(0, sizeof one, &one) == 0) threads = Workers(0).threads();
  }).join();
  EXPECT_EQ(threads, 1);
}

}  // namespace
}  // namespace toco
