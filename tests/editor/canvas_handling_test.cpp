// Gestures and keys that move the view, cards and wires.
#include "tests/editor/canvas_fixture.h"

namespace toco {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* two_inputs = "in p: f32\nin q: f32\nout o = max(p, 1.0)\nout r = min(q, 2.0)\n";

TEST_F(Canvas, LookingSelectingAndMovingNeverCompile) {
  open(two_inputs);
  const std::string compiles = find("status/compiles").text;
  const std::string before = program();
  const Pixel start = at("card/p");
  drag(spot(20, 20), spot(30, 20), Middle);
  drag(spot(20, 20), spot(40, 20), Right);
  drag(spot(20, 20), spot(50, 20), Left, "space");
  EXPECT_EQ(at("card/p").x, start.x + 60);
  click(at("card/p"), WheelUp);
  EXPECT_TRUE(has("zoom", "115%"));
  EXPECT_NEAR(at("card/p").x, start.x + 60, 2);
  press("Home");
  EXPECT_EQ(at("card/p").x, start.x);

  drag(spot(5, 5), at("card/p"));
  click("card/q", Left, "shift");
  EXPECT_TRUE(has("card/p", "selected") && has("card/q", "selected") && has("card/o", ""));
  drag(at("card/q"), at("card/q") + Pixel{-80, 0});
  EXPECT_EQ(at("card/p").x, start.x - 80);
  hold(at("card/q"), at("card/q") + Pixel{-80, 0});
  press("Escape");
  release();
  EXPECT_EQ(at("card/p").x, start.x - 80);

  press("ctrl+j");
  type("100% ##in\n");
  drag(at("comment/100% ##in"), at("comment/100% ##in") + Pixel{-30, 0});
  EXPECT_EQ(at("card/p").x, start.x - 110);
  const int width = find("comment/100% ##in").width;
  drag(at("corner/100% ##in"), at("corner/100% ##in") + Pixel{40, 0});
  EXPECT_EQ(find("comment/100% ##in").width, width + 40);
  press("Delete");
  EXPECT_TRUE(lacks("comment/100% ##in"));

  press("ctrl+a alt+shift+Left shift+v");
  EXPECT_EQ(find("card/p").x, find("card/o").x);
  press("l");
  EXPECT_LT(find("card/p").x, find("card/o").x);
  drag(spot(20, 20), spot(700, 20), Middle);
  click("minimap");
  EXPECT_TRUE(has("card/p"));
  EXPECT_EQ(program(), before);
  EXPECT_TRUE(has("status/compiles", compiles));
}

TEST_F(Canvas, WiresAreMadeMovedAndCut) {
  open("in p: f32\nin n: i32\nlet m = max(p, 1.0)\nout o = m\n");
  drag(at("pin/m/a"), at("pin/m/b") + Pixel{-8, 2});
  EXPECT_THAT(program(), HasSubstr("max(?, p)"));
  drag("pin/m/a", "card/p");
  EXPECT_THAT(program(), HasSubstr("max(p, p)"));
  drag("plug/n", "pin/m/b");
  EXPECT_TRUE(has("refusal"));
  press("Escape");
  EXPECT_THAT(program(), HasSubstr("max(p, p)"));
  drag(at("pin/m/b"), spot(20, 20));
  EXPECT_THAT(program(), HasSubstr("max(p, ?)"));
  drag("plug/p", "card/m");
  EXPECT_THAT(program(), HasSubstr("max(p, p)"));
  click("pin/m/b", Left, "ctrl");
  drop_and_search("pin/m/b", spot(200, 60), "sqrt");
  EXPECT_THAT(program(), HasSubstr("max(p, sqrt(1.0))"));

  click("wire/m/a", Right);
  click("choice/Show by name, or as a wire");
  EXPECT_TRUE(lacks("wire/m/a"));
  click("box/m/a", Left, "ctrl");
  EXPECT_TRUE(has("card/p", "selected"));

  double_click("wire/o/value");
  EXPECT_TRUE(has("card/Reroute"));
  press("ctrl+z");
  drag(at("wire/o/value") + Pixel{0, -30}, at("wire/o/value") + Pixel{0, 30}, Right, "shift");
  EXPECT_TRUE(has("card/Reroute"));
  press("ctrl+z");
  search_at(spot(700, 60), "abs");
  drag("card/abs", "wire/o/value");
  EXPECT_THAT(program(), HasSubstr("out o = abs(m)"));
  press("m");
  saved();
  EXPECT_THAT(read(), HasSubstr("bypass"));
  press("m shift+x");
  EXPECT_THAT(program(), HasSubstr("out o = m"));
  drag(at("wire/o/value") + Pixel{0, -30}, at("wire/o/value") + Pixel{0, 30}, Right, "ctrl");
  EXPECT_THAT(program(), HasSubstr("out o = ?"));
}

TEST_F(Canvas, ADroppedWireOffersWhatFits) {
  open("type Shape = enum {none, circle: f32}\nin s: Shape\n");
  drag(at("plug/s"), spot(600, 60));
  EXPECT_TRUE(has("choice/.circle") && lacks("choice/sqrt"));
  type("circ\n");
  EXPECT_THAT(program(), HasSubstr("= s.circle"));
  click(spot(20, 20), Right);
  type("1 +* 2\n");
  EXPECT_TRUE(has("popup/text", "1 +* 2"));
}

TEST_F(Canvas, CardsTravelAsTextAndAreGrouped) {
  open("in p: f32\n# Twice, and one.\nlet m = p * 2 + 1\nout o = m\n");
  hover(at("card/m"));
  EXPECT_TRUE(has("popup/tooltip", HasSubstr("m: f32\nTwice, and one.")));
  click("card/m");
  press("ctrl+e");
  EXPECT_TRUE(has("card/*"));
  click("card/m");
  press("ctrl+shift+e");
  EXPECT_TRUE(lacks("card/*"));
  press("ctrl+d");
  EXPECT_THAT(program(), HasSubstr("2 = p * 2 + 1"));
  press("ctrl+x");
  EXPECT_THAT(program(), Not(HasSubstr("2 = p * 2 + 1")));
  hover(spot(100, 60));
  press("ctrl+v");
  EXPECT_THAT(program(), HasSubstr("2 = p * 2 + 1"));
  press("Delete");

  const std::string before = program();
  click("card/m");
  press("ctrl+g");
  EXPECT_THAT(program(), HasSubstr("fn "));
  const Pixel outside = at("card/p");
  double_click("card/m");
  EXPECT_TRUE(has("card/Parameters"));
  click("crumb/game");
  EXPECT_EQ(at("card/p").x, outside.x);
  click("card/m", Right);
  click("choice/Ungroup");
  EXPECT_EQ(program(), before);
  double_click("card/p");
  type("power\n");
  EXPECT_THAT(program(), HasSubstr("power * 2 + 1"));
}

TEST_F(Canvas, CardsEnterAndLeaveFramesAndRowsAreRearranged) {
  open("in p: f32\nlet k = sqrt(p)\nout o = map(range(2), x => abs(x))\nlet list = [p, 4.0]\n");
  const Landmark frame = find("body/Function");
  drag(at("card/k"), {frame.x + frame.width - 20, frame.y + frame.height - 8});
  EXPECT_THAT(program(), HasSubstr("x => { let k = sqrt(p)"));
  drag(at("card/k"), spot(100, 40));
  EXPECT_THAT(program(), Not(HasSubstr("{ let k")));

  click("box/list/+");
  press("Return Return");
  type("5.0\n");
  press("alt+Up");
  EXPECT_THAT(program(), HasSubstr("[p, 5.0, 4.0]"));
  press("Down Delete");
  EXPECT_THAT(program(), HasSubstr("[p, 5.0]"));
}

}  // namespace
}  // namespace toco
