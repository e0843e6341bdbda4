#include <gtest/gtest.h>

#include <cmath>

#include "runtime/game.h"
#include "tests/runtime/compiled.h"
#include "vm/text_file.h"

namespace toco {
namespace {

using nlohmann::json;

/// One of the examples, played tick by tick.
class Example {
 public:
  explicit Example(const std::string& name)
      : machine_(compiled(read_file(TOCO_SOURCE_DIR "/examples/" + name))), game_(machine_) {
    game_.run(1, window, true);
  }

  void run(int ticks) { game_.run(ticks, window, false); }
  void hold(std::string_view key, bool down) { game_.input().set_key(key_named(key).value(), down); }
  void tap(std::string_view key) {
    hold(key, true);
    hold(key, false);
    run(2);
  }
  void click(Vec2 pixel) {
    game_.input().move_pointer(pixel);
    tap("mouse_left");
  }

  json operator[](std::string_view name) const { return output(machine_, name); }

  bool shows_text(std::string_view content) {
    game_.run(1, window, true);
    return std::ranges::count(game_.picture().texts, content, &Picture::Text::content) > 0;
  }

 private:
  static constexpr PixelSize window{1280, 720};

  Machine machine_;
  Game game_;
};

constexpr int five_minutes = 5 * 60 * 60;

TEST(Pong, TheComputerBeatsAPlayerWhoHidesInACorner) {
  Example pong("pong.toco");
  EXPECT_TRUE(pong.shows_text("PONG"));
  pong.tap("space");
  pong.hold("up", true);
  for (int tick = 0; tick < five_minutes && pong["phase"] != "over"; ++tick) pong.run(1);
  EXPECT_EQ(pong["score"], (json{{"player", 0}, {"computer", 5}}));
  EXPECT_TRUE(pong.shows_text("You lose"));

  pong.tap("space");
  EXPECT_EQ(pong["score"], (json{{"player", 0}, {"computer", 0}}));
  EXPECT_TRUE(pong["phase"].contains("serving"));
}

TEST(Pong, APlayerWhoHitsWithThePaddlesEdgeWinsAfterRealRallies) {
  Example pong("pong.toco");
  pong.tap("space");
  int returns = 0;
  bool was_leaving = false;
  for (int tick = 0; tick < five_minutes && pong["phase"] != "over"; ++tick) {
    const json ball = pong["ball"];
    const double y = ball["at"]["y"];
    ASSERT_TRUE(y >= 35 && y <= 685) << "the ball is in a wall";
    const double error = y + (ball["velocity"]["y"] > 0 ? -35 : 35) - pong["player"]["y"].get<double>();
    pong.hold("s", error > 8);
    pong.hold("w", error < -8);
    const bool leaving = ball["velocity"]["x"] > 0;
    returns += was_leaving && !leaving && ball["at"]["x"] > 1000 ? 1 : 0;
    was_leaving = leaving;
    pong.run(1);
  }
  EXPECT_EQ(pong["score"]["player"], 5);
  EXPECT_GE(returns, 5) << "the computer puts up no fight";
  EXPECT_TRUE(pong.shows_text("You win"));
}

TEST(Pong, PausingStopsTheBall) {
  Example pong("pong.toco");
  pong.tap("space");
  pong.run(70);
  pong.tap("p");
  const json ball = pong["ball"];
  pong.run(30);
  EXPECT_EQ(pong["ball"], ball);
  EXPECT_TRUE(pong.shows_text("Paused"));
  pong.tap("p");
  pong.run(1);
  EXPECT_NE(pong["ball"], ball);
}

TEST(Life, AGliderCrossesTheCorner) {
  Example life("life.toco");
  life.tap("space");
  life.tap("c");
  for (const Vec2 cell : {Vec2{126, 64}, {127, 65}, {125, 66}, {126, 66}, {127, 66}})
    life.click(cell * 10 + Vec2{5, 5});
  for (int generation = 0; generation < 16; ++generation) {
    ASSERT_EQ(life["population"], 5) << generation;
    life.tap("n");
  }
  EXPECT_EQ(life["generation"], 16);

  // It has moved four cells right and down, so painting its tip there changes nothing.
  life.click({35, 35});
  EXPECT_EQ(life["population"], 5);
  life.tap("r");
  EXPECT_NEAR(life["population"].get<double>(), 128 * 67 / 4.0, 200);
}

}  // namespace
}  // namespace toco
