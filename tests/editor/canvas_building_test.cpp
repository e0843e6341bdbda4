// Whole programs, made from nothing.
#include "tests/editor/canvas_fixture.h"

namespace toco {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(Canvas, AGameIsBuiltByWiringAndSurvivesAKill) {
  open("");
  search_at(spot(30, 30), "held");
  click("box/input.held/key");
  type("right\n");
  drop_and_search("plug/input.held", spot(250, 44), "select");
  click("box/Select/then");
  type("5\n");
  search_at(spot(250, 220), "state at_x = 100.0");
  drop_and_search("plug/at_x", spot(470, 150), "add");
  drag("plug/Select", "pin/+/b");
  drag("plug/+", "pin/at_x/next");
  drop_and_search("plug/at_x", spot(470, 290), "out at = ?");

  click("card/input.held");
  click("card/Select", Left, "shift");
  press("ctrl+g F2");
  type("speed\n");
  ASSERT_TRUE(has("card/speed"));

  drag(spot(30, 560), spot(30, 160), Middle);
  search_at(spot(30, 100), "range");
  drop_and_search("plug/range", spot(700, 60), "map");
  click("pin/Function/result", Left, "ctrl");
  drop_and_search("pin/Function/result", at("pin/Function/result") + Pixel{-30, 40}, "circle");
  click("box/draw.circle/center");
  press("ctrl+a");
  type("vec2(at_x, f32(i) * 90)\n");
  click("card/map");
  press("Home");
  await_types();
  drop_and_search("plug/map", at("plug/map") + Pixel{20, 150}, "screen");
  const std::string built = program();
  EXPECT_THAT(built, HasSubstr("map(range(8), (x, i) => draw.circle(vec2(at_x, f32(i) * 90)"));
  EXPECT_THAT(built, HasSubstr("fn "));

  kill_editor();
  edit({"game.toco"});
  press("ctrl+z");
  EXPECT_THAT(program(), Not(HasSubstr("screen")));
  press("ctrl+shift+z");
  EXPECT_EQ(program(), built);
  press("Home");
  click("box/at_x/initial");
  type("200.0\n");
  kill_editor();

  // The last edit was never saved as text.
  sandbox.write("keys.jsonl", R"({"tick": 2, "input.keys": [["right"]]})"
                              "\n"
                              R"({"tick": 5, "input.keys": [[]]})");
  const std::string ticks = run_toco(
      {"run", "game.tocodb", "--headless", "--input", "keys.jsonl", "--ticks", "8", "--print", "last"});
  EXPECT_THAT(ticks, HasSubstr(R"("at": 215.0)"));
}

TEST_F(Canvas, AGraphIsBuiltFromTheKeyboardAlone) {
  open("");
  press("shift+a");
  type("state n = 0\n");
  press("e");
  type("+ 1\n");
  press("Return Down Tab");
  type("select\n");
  press("Return shift+Return");
  type("tick > 1\t3\n");
  press("Escape ctrl+f");
  type("n\n");
  press("shift+s c");
  type("+\n");
  press("Escape e");
  type("out count = ?\n");
  const int before = find("card/count").y;
  press("shift+Down");
  EXPECT_GT(find("card/count").y, before);
  press("s Left");
  EXPECT_TRUE(has("card/n", "selected"));
  EXPECT_EQ(program(), "state n = 0 next n = n + (3 when tick > 1 else 0) out count = n");
  EXPECT_THAT(run_toco({"run", "game.toco", "--headless", "--ticks", "5"}),
              HasSubstr(R"({"tick": 4, "count": 6})"));
}

TEST_F(Canvas, TypedDefinitionsMeetThoseThatAreThere) {
  open("state n = 0\nlet step = 2\nout n\n");
  search_at(spot(30, 30), "next n = 1");
  EXPECT_THAT(program(), HasSubstr("next n = 1"));
  const std::pair<std::string, std::string> refused[] = {{"step = 3", "already a `step`"},
                                                         {"state n = 1", "already a `n`"},
                                                         {"out n = 1", "already a `n`"},
                                                         {"if n > 1 then 1 else 2", "when"}};
  for (const auto& [typed, reason] : refused) {
    search_at(spot(30, 30), typed);
    EXPECT_TRUE(has("popup/refusal", HasSubstr(reason))) << typed;
    press("Escape");
  }
  search_at(spot(30, 30), "n = n + step");
  EXPECT_EQ(program(), "state n = 0 next n = n + step let step = 2 out n");
}

TEST_F(Canvas, DrawingCommandsJoinTheScreenThatIsThere) {
  open(
      "use std.draw\nlet a = draw.canvas(vec2(64, 36))\nlet b = draw.circle(vec2(1, 1), 2, draw.WHITE)\n"
      "out screen = []\n");
  drop_and_search("plug/a", spot(30, 30), "");
  press("Escape Home");
  drag("plug/b", "card/screen");
  EXPECT_THAT(program(), testing::EndsWith("out screen = [a, b]"));
}

TEST_F(Canvas, AnArrayOfDrawingsJoinsTheScreenUnlessItIsMadeFromIt) {
  open(
      "use std.draw\nlet a = [draw.canvas(vec2(64, 36))]\nlet b = slice(a, 0, 1)\nlet c = a when tick > 9\n"
      "out screen = a\n");
  const auto wire = [&](const std::string& plug) {
    await_types();
    press("Escape Home");
    ASSERT_TRUE(has("canvas", "still"));
    drag(plug, "card/screen");
  };
  wire("plug/b");
  EXPECT_THAT(program(), testing::EndsWith("out screen = b"));
  wire("plug/a");
  EXPECT_THAT(program(), testing::EndsWith("out screen = b ++ a"));
  wire("plug/c");
  EXPECT_THAT(program(), testing::EndsWith("out screen = b ++ a ++ (c else [])"));
}

TEST_F(Canvas, TheNameBesideAWireCanBeTypedOver) {
  open("let odd = tick % 2 == 1\nout n = 1 when odd\n");
  click("box/Select/when");
  EXPECT_TRUE(has("popup/text", "odd"));
  type("not odd\n");
  EXPECT_THAT(program(), HasSubstr("1 when not odd"));
}

TEST_F(Canvas, TheToolbarSaysWhatRunsDespiteAnError) {
  open("out n = 1\n");
  search_at(spot(30, 30), "spare = tick.x");
  EXPECT_TRUE(has("toolbar/state", "1 error · the rest runs"));
  search_at(spot(30, 200), "out m = spare");
  EXPECT_TRUE(has("toolbar/state", "1 error · last good version runs"));
}

TEST_F(Canvas, CardsComeIntoViewAndCoverNoOthers) {
  open("state n = 0\nout n\n");
  const Landmark before = find("card/n");
  hover(before.center());
  press("Tab");
  type("other = tick\n");
  const int lower = find("card/other").y;
  EXPECT_GT(lower, find("card/n").y + before.height);

  drag(spot(600, 30), spot(600, 30) + Pixel{spot(20, 0).x - find("card/n").x, 0}, Middle);
  click("box/n/next");
  type("tick * 2 + 1\n");
  EXPECT_GE(find("card/Formula").x, spot(0, 0).x);
}

}  // namespace
}  // namespace toco
