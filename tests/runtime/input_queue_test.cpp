#include "runtime/input/input_queue.h"

#include <gmock/gmock.h>

namespace toco {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

Key key(std::string_view name) { return key_named(name).value(); }

void tap(InputQueue& queue, std::string_view name) {
  queue.set_key(key(name), true);
  queue.set_key(key(name), false);
}

TEST(InputQueue, ShowsEveryTapThatFallsInOneTick) {
  InputQueue queue;
  tap(queue, "space");
  tap(queue, "space");
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(queue.next_tick().held, ElementsAre(key("space")));
    EXPECT_THAT(queue.next_tick().held, IsEmpty());
  }
  EXPECT_THAT(queue.next_tick().held, IsEmpty());
}

TEST(InputQueue, KeepsAChordTogether) {
  InputQueue queue;
  queue.set_key(key("left_ctrl"), true);
  tap(queue, "z");
  queue.set_key(key("left_ctrl"), false);
  EXPECT_THAT(queue.next_tick().held, UnorderedElementsAre(key("left_ctrl"), key("z")));
  EXPECT_THAT(queue.next_tick().held, IsEmpty());
}

TEST(InputQueue, IgnoresRepeatsAndStrayReleases) {
  InputQueue queue;
  queue.set_key(key("a"), false);
  queue.set_key(key("a"), true);
  queue.set_key(key("a"), true);
  queue.set_key(key("b"), true);
  EXPECT_THAT(queue.next_tick().held, UnorderedElementsAre(key("a"), key("b")));
}

TEST(InputQueue, KeepsAClickWhereItHappened) {
  InputQueue queue;
  queue.move_pointer({1, 1});
  queue.move_pointer({10, 20});
  tap(queue, "mouse_left");
  queue.move_pointer({300, 400});
  const Controls click = queue.next_tick();
  EXPECT_THAT(click.held, ElementsAre(key("mouse_left")));
  EXPECT_EQ(click.pointer, (Vec2{10, 20}));
  EXPECT_EQ(queue.next_tick().pointer, (Vec2{10, 20}));
  EXPECT_EQ(queue.next_tick().pointer, (Vec2{300, 400}));
}

TEST(InputQueue, ReleasesEverythingWhenFocusIsLost) {
  InputQueue queue;
  queue.set_key(key("w"), true);
  queue.next_tick();
  queue.set_key(key("mouse_right"), true);
  queue.release_all();
  EXPECT_THAT(queue.next_tick().held, ElementsAre(key("mouse_right")));
  EXPECT_THAT(queue.next_tick().held, IsEmpty());
}

TEST(InputQueue, AddsUpTheWheelForOneTick) {
  InputQueue queue;
  queue.turn_wheel({0, 1});
  queue.turn_wheel({-1, 0.5});
  EXPECT_EQ(queue.next_tick().wheel, (Vec2{-1, 1.5}));
  EXPECT_EQ(queue.next_tick().wheel, Vec2{});
}

TEST(InputQueue, CatchesUpWithAFlood) {
  InputQueue queue;
  for (int i = 0; i < 10000; ++i) tap(queue, "a");
  queue.set_key(key("b"), true);
  for (std::size_t i = 0; i < InputQueue::max_waiting; ++i) queue.next_tick();
  EXPECT_THAT(queue.next_tick().held, ElementsAre(key("b")));
}

}  // namespace
}  // namespace toco
