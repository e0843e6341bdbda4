// The timeline, the States panel and the Tests panel, worked with real events.
#include <cmath>
#include <sstream>

#include "tests/editor/editing.h"

namespace toco {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

constexpr const char* walker = R"(use std.draw
use std.input
type Mood = enum {calm, angry: i32}
in jump: event bool
let LIMIT = 500
state x = 0
state jumps = 0
state hero = {alive: true, mood: Mood.calm, bag: range(200)}
next x = min(x + 1 + i32(input.held(input.Key.w)), LIMIT)
next jumps = jumps + 1 when jump
out x
out jumps
out hero = {alive: hero.alive, mood: hero.mood, item: hero.bag[120]}
out screen = [draw.canvas(vec2(160, 90), draw.hex(0)), draw.rect(vec2(f32(x), 0), vec2(20, 90), draw.hex(0xffffff))]
)";

class Timeline : public Editing {
 protected:
  /// Opens it paused, after exactly two seconds of play.
  void open(const std::string& source = walker) {
    edit_source(source);
    find("timeline/branch/1");
    press("F6 shift+F5");
    if (!has("timeline/tick", "")) throw std::runtime_error("the game did not restart");
    press("shift+F3 shift+F3");
    if (!has("timeline/tick", "119")) throw std::runtime_error("the game did not step");
  }

  Pixel place_of(int tick, const std::string& row = "timeline/ruler") {
    const Landmark ruler = find("timeline/ruler");
    double first = 0;
    double length = 0;
    std::istringstream(ruler.text) >> first >> length;
    return {ruler.x + static_cast<int>(std::lround((tick + 0.5 - first) / length * ruler.width)), at(row).y};
  }

  /// Whether the game's picture has that colour in a column of its canvas.
  testing::AssertionResult draws(int x, Rgba color) {
    const Landmark game = find("game");
    return shows(game.x + x * game.width / 160, game.center().y, color);
  }
};

TEST_F(Timeline, ScrubsStepsAndPlaysBothWays) {
  open();
  drag(place_of(100), place_of(30));
  ASSERT_TRUE(has("output/x", "30"));
  EXPECT_TRUE(draws(40, 0xffffffff));
  EXPECT_TRUE(draws(110, 0x000000ff));
  press("F2 comma F3");
  ASSERT_TRUE(has("timeline/tick", "29"));
  press("ctrl+b");
  press("ctrl+a");
  type("100% ##here\n");

  click("timeline/faster");
  ASSERT_TRUE(has("timeline/speed", "2×"));
  press("F8");
  ASSERT_TRUE(has("output/x", "119"));
  ASSERT_TRUE(has("toolbar/state", "Paused"));
  click("timeline/backward");
  ASSERT_TRUE(has("output/x", "0"));
  click("timeline/bookmark/100% ##here");
  ASSERT_TRUE(has("output/x", "29"));
  fill("timeline/tick", "77");
  ASSERT_TRUE(has("output/x", "77"));

  const std::string whole = find("timeline/ruler").text;
  for (int notch = 0; notch < 4; ++notch) click(place_of(60), WheelUp);
  ASSERT_TRUE(has("timeline/ruler", testing::Ne(whole)));
  click(place_of(61));
  ASSERT_TRUE(has("output/x", "61"));
  click("timeline/fit");
  EXPECT_TRUE(has("timeline/ruler", whole));
  EXPECT_TRUE(lacks("timeline/branch/2"));
  close();
}

TEST_F(Timeline, ASelectedCardLeavesTheKeysOfTimeToAPlayer) {
  open();
  click("outline/States/jumps");
  press("F2");
  ASSERT_TRUE(has("popup/text", "jumps"));
  press("Escape ctrl+p F2");
  ASSERT_TRUE(has("timeline/tick", "118"));
  press("F5 shift+F2 F9");
  EXPECT_TRUE(has("timeline/branch/2", "quick load, tick 119, current"));
  close();
}

TEST_F(Timeline, ShowsInputsAndBranches) {
  open();
  click(place_of(49));
  press("ctrl+p");
  act("keydown w");
  press("shift+F3");
  act("keyup w");
  press("Escape");
  ASSERT_TRUE(has("output/x", "109")) << "steps through the past take no new keys";
  press("ctrl+End ctrl+p");
  act("keydown w");
  press("shift+F3");
  ASSERT_TRUE(has("timeline/tick", "179"));
  act("keyup w");
  press("Escape");
  EXPECT_TRUE(has("timeline/lane/w", "ticks 120–179; "));

  click(place_of(49));
  click("tab/States");
  click("input/jump/send");
  ASSERT_TRUE(has("timeline/branch/2", "played on, tick 50, current"));
  EXPECT_TRUE(has("timeline/lane/jump", "tick 50 = true; "));
  EXPECT_TRUE(lacks("timeline/lane/w"));
  press("F3");
  EXPECT_TRUE(has("output/jumps", "1"));
  click(place_of(150, "timeline/branch/1"));
  EXPECT_TRUE(has("output/x", "180"));
  EXPECT_TRUE(has("output/jumps", "0"));
  press("F4");
  EXPECT_TRUE(has("timeline/branch/2", EndsWith("current")));
  close();
}

TEST_F(Timeline, EditsStatesByType) {
  open();
  click(place_of(40));
  click("tab/States");
  click("maximise/States");
  ASSERT_TRUE(has("state/x", "40"));
  fill("state/x", "oops");
  ASSERT_TRUE(has("toast", HasSubstr("Not changed: `x` needs")));
  fill("state/x", "130");
  ASSERT_TRUE(has("timeline/edit/40"));
  click("state/hero/label");
  click("state/hero.alive");
  ASSERT_TRUE(has("state/hero.alive", "false"));
  click("state/hero.mood");
  click("case/angry");
  ASSERT_TRUE(has("state/hero.mood", HasSubstr("angry")));
  click("state/hero.mood/label");
  fill("state/hero.mood.angry", "3");
  click("state/hero.bag/label");
  fill("state/hero.bag/first", "118");
  fill("state/hero.bag[120]", "-1");
  click("maximise/States");
  ASSERT_TRUE(has("output/hero", R"({"alive": false, "item": -1, "mood": {"angry": 3}})"));
  EXPECT_TRUE(draws(140, 0xffffffff));
  EXPECT_TRUE(lacks("timeline/branch/3"));

  click(place_of(10));
  ASSERT_TRUE(has("state/x", "10"));
  click("timeline/edit/40");
  ASSERT_TRUE(has("output/x", "130"));
  click(place_of(100, "timeline/branch/1"));
  EXPECT_TRUE(has("output/x", "100"));
  close();
}

TEST_F(Timeline, ChangesThePastAndSavesASpan) {
  open();
  click(place_of(20));
  click("outline/Constants/LIMIT");
  fill("inspector/socket/0", "60");
  press("ctrl+r");
  ASSERT_TRUE(has("timeline/difference", "First differs on tick 60: x was 61, is 60"));
  EXPECT_TRUE(has("timeline/branch/2", "replay, ticks 20–119, current"));
  EXPECT_TRUE(has("timeline/code/20"));
  EXPECT_TRUE(has("timeline/differs/60"));
  click("timeline/difference");
  ASSERT_TRUE(has("timeline/tick", "60"));
  click(place_of(110));
  ASSERT_TRUE(has("game/ghost", "1"));
  EXPECT_TRUE(draws(70, 0xffffffff));
  EXPECT_TRUE(draws(120, 0x83709fff));
  click("timeline/ghost");
  EXPECT_TRUE(draws(120, 0x000000ff));

  press("ctrl+s");
  drag(place_of(30), place_of(90), Left, "shift");
  ASSERT_TRUE(has("timeline/save_test", HasSubstr("30–90")));
  press("F10");
  type("stops at the limit\n");
  ASSERT_TRUE(eventually([&] { return exists(sandbox.folder / "game.tests/stops at the limit.tocorec"); }));
  EXPECT_THAT(run_toco({"test", "game.toco"}), HasSubstr("1 passed, 0 failed"));
  close();
}

TEST_F(Timeline, RunsTestsAndOpensTheirFailures) {
  open(std::string(walker) + "test \"walks\" for 99 {\n  expect x >= 0\n  expect x == tick\n}\n");
  press("F10");
  type("walk\n");
  click("tab/Tests");
  find("tests/row/walk");
  click("tests/run");
  ASSERT_TRUE(has("tests/summary", "2 passed, 0 failed"));

  click("outline/Constants/LIMIT");
  fill("inspector/socket/0", "50");
  press("ctrl+t");
  ASSERT_TRUE(has("tests/summary", "0 passed, 2 failed"));
  ASSERT_TRUE(has("tests/row/walks", "failed on tick 51"));
  double_click("tests/row/walks");
  EXPECT_TRUE(has("tests/message", testing::AllOf(HasSubstr("left:  50"), HasSubstr("right: 51"))));
  EXPECT_TRUE(has("crumb/walks"));
  EXPECT_TRUE(has("inspector/title", "Expect"));

  click("tests/row/walk");
  click("tests/open");
  ASSERT_TRUE(has("timeline/branch/2", "test walk, ticks 0–119, current"));
  EXPECT_TRUE(has("timeline/tick", "50"));
  EXPECT_TRUE(has("output/x", "50"));
  EXPECT_TRUE(has("timeline/difference", HasSubstr("x was 51, is 50")));
  click("tests/update");
  EXPECT_TRUE(has("tests/row/walk", "updated"));
  close();
}

TEST_F(Timeline, StopsAnEndlessTest) {
  edit_source("out one = 1\ntest \"endless\" for 2000000000 { expect tick >= 0 }\n");
  press("ctrl+t");
  click("tests/stop");
  EXPECT_TRUE(has("tests/run"));
  EXPECT_TRUE(has("tests/row/endless", ""));
  close();
}

}  // namespace
}  // namespace toco
