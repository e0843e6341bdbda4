// The inline editors. Each program prints what is edited, so the game's panel shows what the game has.
#include "tests/editor/canvas_fixture.h"

namespace toco {
namespace {

using testing::HasSubstr;
using testing::Ne;

TEST_F(Canvas, ADraggedNumberReachesTheGameBeforeItIsLetGo) {
  const std::string source = "in p: f32 = 1 let a = 2.0 let b = p * 100 + a out b";
  open(source + "\n");
  const Pixel number = at("number/a/0");
  hold(number, number + Pixel{50, 0});
  EXPECT_TRUE(has("output/b", "102.5"));
  const std::string compiles = find("status/compiles").text;
  act("mousemove_relative -- -300 0");
  EXPECT_TRUE(has("output/b", "99.5") && has("status/compiles", compiles));
  press("Escape");
  release();
  EXPECT_TRUE(has("output/b", "102.0"));
  EXPECT_EQ(program(), source);

  drag(number, number + Pixel{50, 0}, Left, "shift");
  drag(at("number/b/0"), at("number/b/0") + Pixel{-20, 0});
  EXPECT_THAT(program(), HasSubstr("let a = 2.05 let b = p * 80 + a"));
  press("ctrl+z ctrl+z");
  EXPECT_EQ(program(), source);
}

TEST_F(Canvas, ExpressionsAreTypedWithCompletion) {
  open(
      "in ball: {speed: f32}\nfn f(x: f32, y: f32 = 3, on: bool = false) = x + y\nlet a = f(1)\nlet b = a * "
      "2 + 1\nout b\n");
  drag(at("number/a/0"), at("number/a/0") + Pixel{100, 0}, Left, "shift");
  hold(at("box/a/y"), at("box/a/y") + Pixel{16, 0});
  EXPECT_TRUE(has("output/b", "13.2"));
  release();
  click("box/a/on");
  EXPECT_THAT(program(), HasSubstr("f(1.1, "));
  EXPECT_THAT(program(), testing::ContainsRegex("5.0, (on: )?true"));
  click("box/a/x");
  type("bal\t.sp\t +\n");
  EXPECT_TRUE(has("popup/refusal") && has("popup/text", "ball.speed +"));
  press("BackSpace Return");
  EXPECT_THAT(program(), HasSubstr("f(ball.speed, "));
  click("number/b/0");
  type("gain\n");
  EXPECT_TRUE(has("pin/b/gain"));
  EXPECT_THAT(program(), HasSubstr("a * gain + 1"));
}

TEST_F(Canvas, BoolsTextsAndColoursAreEdited) {
  open(
      "use std.draw\nlet on = true\nlet t = \"hi\"\nlet c = draw.rgb(1, 1, 1)\nlet h = "
      "draw.hex(0xffffff)\nout green = c.g\nout red = h.g\n");
  click("box/on/0");
  click("box/t/0");
  type("say \"{%s}\"\\n\n");
  EXPECT_THAT(program(), HasSubstr(R"(let on = false let t = "say \"\{%s}\"\n")"));
  for (const auto& [card, output] : {std::pair("box/c/0", "output/green"), {"box/h/0", "output/red"}}) {
    const std::string before = program();
    click(card);
    const Landmark picker = find("popup/picker");
    hold({picker.x + 20, picker.y + 20}, {picker.x + 120, picker.y + 60});
    EXPECT_TRUE(has(output, Ne("1.0")));
    release();
    press("Escape");
    EXPECT_NE(program(), before);
    press("ctrl+z");
    EXPECT_EQ(program(), before);
  }
}

TEST_F(Canvas, ACurveIsShaped) {
  open("out y = curve([vec2(0, 0), vec2(1, 1)], 1.0)\n");
  click("box/curve/points");
  const Pixel low = at("point/0");
  const Pixel high = at("point/1");
  const Pixel middle{(low.x + high.x) / 2, (low.y + high.y) / 2};
  hold(high, {high.x, middle.y});
  EXPECT_TRUE(has("output/y", "0.5"));
  release();
  click(Pixel{middle.x, high.y});
  press("Escape");
  EXPECT_THAT(program(), HasSubstr("[vec2(0.0, 0.0), vec2(0.5, 1.0), vec2(1.0, 0.5)]"));
  click("box/curve/points");
  click("point/0", Right);
  press("Escape");
  EXPECT_THAT(program(), HasSubstr("[vec2(0.5, 1.0), vec2(1.0, 0.5)]"));
}

TEST_F(Canvas, AGridIsPaintedAndResized) {
  open("let g = to_grid([[0, 0, 0], [0, 0, 1]])\nout total = sum(g)\n");
  click("box/g/rows");
  click("brush/2");
  const Landmark cells = find("grid/cells");
  hold({cells.x + 5, cells.y + 5}, {cells.x + cells.width - 5, cells.y + 5});
  EXPECT_TRUE(has("output/total", "7"));
  release();
  click(Pixel{cells.x + cells.width - 5, cells.y + cells.height - 5}, Right);
  const Landmark height = find("grid/Height");
  click(Pixel{height.x + height.width - 8, height.center().y});
  EXPECT_TRUE(has("grid/Height", "3"));
  press("Escape");
  EXPECT_THAT(program(), HasSubstr("[2, 2, 2], [0, 0, 0], [0, 0, 0]"));
  press("ctrl+z ctrl+z ctrl+z");
  EXPECT_THAT(program(), HasSubstr("[[0, 0, 0], [0, 0, 1]]"));
}

}  // namespace
}  // namespace toco
