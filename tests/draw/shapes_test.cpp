// Paths, gradients and groups.
#include <numbers>

#include "runtime/draw/bands.h"
#include "tests/draw/drawing.h"

namespace toco {
namespace {

using std::numbers::pi;
using Figures = Drawing;
using Groups = Drawing;

TEST_F(Figures, AConcavePolygonHasItsAreaAndNoSeams) {
  const Bitmap bitmap = draw("[draw.polygon([v(5.5, 5), v(95, 5), v(95, 95), v(50, 40), v(5.5, 95)], W)]");
  EXPECT_NEAR(ink(bitmap), 89.5 * 90 - 89.5 * 55 / 2, 2);
  EXPECT_EQ(pixel(bitmap, 50, 60), black);
  EXPECT_LE(distance(pixel(bitmap, 5, 20), 0x808080ff), 1);
  for (int k = 0; k < 89 * 35; ++k) ASSERT_EQ(pixel(bitmap, 6 + k % 89, 5 + k / 89), white) << k;
}

TEST_F(Figures, CurvesHaveTheirArea) {
  EXPECT_NEAR(ink(draw("[draw.ellipse(v(50, 50), v(40, 20), W)]")), pi * 800, 6);
  EXPECT_NEAR(ink(draw("[draw.arc(v(50, 50), 40, 0, pi / 2, W)]")), pi * 400, 3);
  // A parabola's segment is two thirds of its triangle.
  EXPECT_NEAR(ink(draw("[draw.path([draw.move_to(v(10, 90)), draw.bend_to(v(50, 0), v(90, 90))], W)]")), 2400,
              5);
}

TEST_F(Figures, HolesFollowTheFillRule) {
  const std::string rings =
      "let rings = [draw.arc_around(v(50, 50), 40, 0, tau), draw.CLOSE, "
      "draw.arc_around(v(50, 50), 20, 0, tau * ";
  EXPECT_EQ(pixel(draw("[draw.path(rings, W)]", rings + "1)]"), 50, 50), white);
  EXPECT_EQ(pixel(draw("[draw.path(rings, W)]", rings + "-1)]"), 50, 50), black);
  EXPECT_NEAR(ink(draw("[draw.path(rings, W, even_odd: true)]", rings + "1)]")), pi * 1200, 6);
}

TEST_F(Figures, StrokesHaveTheirCapsAndJoins) {
  const auto corner = [&](const std::string& cap, const std::string& join) {
    return ink(draw("[draw.polyline([v(20, 20), v(70, 20), v(70, 70)], W, 10, draw.Cap." + cap +
                    ", draw.Join." + join + ")]"));
  };
  EXPECT_NEAR(corner("butt", "miter"), 1000, 1);
  EXPECT_NEAR(corner("square", "bevel"), 1100 - 12.5, 1);
  EXPECT_NEAR(corner("round", "round"), 975 + 1.25 * pi * 25, 2);
  EXPECT_NEAR(ink(draw("[draw.polygon([v(20, 20), v(80, 20), v(80, 80), v(20, 80)], W, outline: 4)]")), 960,
              1);
  EXPECT_NEAR(ink(draw("[draw.polyline([v(50, 50)], W, 20)]")), pi * 100, 3);
  EXPECT_EQ(ink(draw("[draw.polyline([v(0, 0), v(90, 0), v(0, 90)], W, 0), draw.polyline([], W)]")), 0);
}

TEST_F(Figures, AStrokeIsEvenWhereItCrossesItself) {
  const Bitmap bitmap =
      draw("[draw.polyline([v(10, 10), v(90, 90), v(90, 10), v(10, 90)], draw.fade(W, 0.5), 8)]");
  EXPECT_EQ(pixel(bitmap, 50, 50), pixel(bitmap, 30, 30));
}

TEST_F(Figures, HugeLongAndFaultyOnesAreHarmless) {
  EXPECT_NEAR(ink(draw("[draw.polygon([v(-1e30, 60), v(1e30, 60), v(0, 1e30)], W)]")), 4000, 1);
  EXPECT_NEAR(ink(draw("[draw.polyline([v(-1e6, 50), v(1e6, 50)], W, 4)]")), 400, 2);
  EXPECT_NEAR(ink(draw("[draw.polygon([v(0, 0), v(0.0 / 0.0, 5), v(50, 0), v(0, 50)], W)]")), 1250, 1);
  Picture picture = picture_of("[draw.polyline([], W, 2, draw.Cap.butt)]");
  for (int k = 0; k < 40'000; ++k) picture.figures[0].steps.push_back({.to = {k * 0.25 - 9000, 50}});
  EXPECT_NEAR(ink(render(picture)), 200, 1);
}

TEST_F(Figures, OnlyTheirEdgesTakeMemory) {
  const Picture picture = picture_of("[draw.ellipse(v(50, 50), v(49, 48), W)]");
  EXPECT_LT(painter.paint(picture, {2000, 2000}).words.size() * 4, 2000U * 2000 / 20);
}

TEST(Bands, RunsMayComeInStrips) {
  const auto drawn = [](bool in_strips) {
    std::vector<toco::Run> runs;
    for (int k = 0; k < 200; ++k) {
      const int y = in_strips ? k % 100 : k / 2;
      const int x = 50 * (in_strips ? k / 100 : k % 2);
      runs.push_back({x, y, 50, static_cast<std::uint8_t>(1 + x + y)});
    }
    DrawList list;
    Easel easel(list, {100, 100}, 0);
    Bands().add(runs, {{}, {100, 100}}, 0xffffffff, easel);
    return list.words;
  };
  EXPECT_GE(drawn(false).size(), 100 * 100 / 4);
  EXPECT_EQ(drawn(true), drawn(false));
}

TEST_F(Groups, GradientsRunBetweenTheirStops) {
  const Bitmap linear = draw("[draw.gradient(v(0, 0), v(100, 100), [R, G, B])]");
  EXPECT_LE(distance(pixel(linear, 7, 24), 0x827d00ff), 1);
  EXPECT_LE(distance(pixel(linear, 70, 99), 0x0003fcff), 1);
  const Bitmap radial = draw(
      "[draw.rect(v(-50, -50), v(100, 100), W)] |> draw.painted(draw.radial(v(0, 0), 40, [R, R, B], [0, 0.5, "
      "0.5]))"
      "|> draw.transformed(v(50, 50))");
  EXPECT_EQ(pixel(radial, 50, 68), red);
  EXPECT_EQ(pixel(radial, 28, 50), blue);
}

TEST_F(Groups, TransformsNest) {
  const Bitmap bitmap = draw(
      "[draw.rect(v(0, 0), v(10, 5), W)] |> draw.transformed(v(5, 0)) |> draw.transformed(v(50, 20), pi / 2, "
      "v(2, 2))");
  EXPECT_EQ(inked(bitmap), (Box{{40, 30}, {50, 50}}));
  EXPECT_NEAR(ink(bitmap), 200, 0.1);
}

TEST_F(Groups, ShapesKeepTheirAreaUnderAnyTransform) {
  const auto skewed = [&](const std::string& command) {
    return ink(draw("[" + command +
                    "] |> draw.transformed(angle: 0.6) |> draw.transformed(v(50, 50), 0.2, v(-2, 0.75))"));
  };
  EXPECT_NEAR(skewed("draw.rect(v(-10, -10), v(20, 20), W)"), 1.5 * 400, 2);
  EXPECT_NEAR(skewed("draw.circle(v(0, 0), 20, W, outline: 5)"), 1.5 * pi * 175, 4);
  EXPECT_NEAR(skewed("draw.line(v(-10, 0), v(10, 0), W, 6)"), 1.5 * (120 + pi * 9), 3);
  EXPECT_NEAR(skewed("draw.image(grid(2, 1, (x, y) => W), v(-10, -10), v(20, 20))"), 1.5 * 400, 2);
  EXPECT_NEAR(skewed("draw.shade(shader(pixel => W), v(-10, -10), v(20, 20))"), 1.5 * 400, 2);
  EXPECT_NEAR(skewed("draw.text(\"Hi\", v(-10, -10), 20, W)"),
              1.5 * ink(draw("[draw.text(\"Hi\", v(9, 9), 20, W)]")), 4);
}

TEST_F(Groups, ClipsMeet) {
  const std::string all = "[draw.rect(v(-200, -200), v(400, 400), W)]";
  EXPECT_EQ(inked(draw(all + "|> draw.clipped(v(10, 10), v(50, 50)) |> draw.clipped(v(30, 0), v(70, 40))")),
            (Box{{30, 10}, {60, 40}}));
  EXPECT_EQ(ink(draw(all + "|> draw.clipped(v(0, 0), v(9, 9)) |> draw.clipped(v(30, 30), v(9, 9))")), 0);
  EXPECT_NEAR(ink(draw(all + "|> draw.clipped(v(10, 10), v(60, 60), radius: 30)")), pi * 900, 6);
  EXPECT_NEAR(ink(draw(all + "|> draw.clipped(v(0, 0), v(30, 30)) |> draw.transformed(v(50, 20), 0.5)")), 900,
              2);
}

TEST_F(Groups, BlendModesDoTheirSums) {
  const std::pair<const char*, Rgba> modes[] = {{"normal", 0x408000ff},   {"add", 0xc0ffc0ff},
                                                {"multiply", 0x204000ff}, {"screen", 0xa0c0c0ff},
                                                {"subtract", 0x4000c0ff}, {"erase", black}};
  for (const auto& [mode, color] : modes) {
    const Bitmap bitmap =
        draw(std::string("[draw.rect(v(0, 0), v(9, 9), draw.hex(0x8080c0))] ++ ") +
             "draw.blended([draw.rect(v(0, 0), v(9, 9), draw.hex(0x408000))], draw.Blend." + mode + ")");
    EXPECT_LE(distance(pixel(bitmap, 4, 4), color), 1) << mode;
  }
}

TEST_F(Groups, LayersOverrideTheOrderOfScreen) {
  const Bitmap bitmap =
      draw("draw.transformed(draw.layer([box(30, R)], 2)) ++ [box(60, G)] ++ draw.layer([box(90, B)], -1)",
           "fn box(side, color) = draw.rect(v(0, 0), v(side, side), color)");
  EXPECT_EQ(pixel(bitmap, 20, 20), red);
  EXPECT_EQ(pixel(bitmap, 50, 50), green);
  EXPECT_EQ(pixel(bitmap, 80, 80), blue);
}

TEST_F(Groups, AMergedGroupFadesAsOnePictureAndATintedOneDoesNot) {
  const std::string two = "let two = [draw.rect(v(0, 0), v(60, 9), W), draw.rect(v(40, 0), v(60, 9), W)]";
  EXPECT_LE(distance(pixel(draw("draw.merged(two, 0.5)", two), 50, 4), 0x808080ff), 1);
  EXPECT_LE(distance(pixel(draw("draw.tinted(two, draw.fade(R, 0.5))", two), 50, 4), 0xc00000ff), 1);
}

TEST_F(Groups, AMaskKeepsWhatItCovers) {
  const Bitmap bitmap = draw(
      "[draw.rect(v(0, 0), v(100, 100), B)] ++ "
      "draw.masked([draw.rect(v(0, 0), v(50, 100), R)], [draw.circle(v(50, 50), 30, G)])");
  EXPECT_NEAR(ink(bitmap), pi * 450, 2);
  EXPECT_EQ(pixel(bitmap, 5, 5), blue);
  EXPECT_EQ(pixel(bitmap, 60, 50), blue);
}

TEST_F(Groups, EachViewShowsItsOwnPartOfTheWorld) {
  const Bitmap bitmap = draw(
      "draw.view(world, left) ++ draw.view(world, right) ++ "
      "[draw.circle(draw.to_screen(right, v(1005, 0)), 2, B)]",
      "let world = [draw.rect(v(-500, -5), v(1000, 10), R), draw.circle(v(1005, 0), 2, G)]\n"
      "let left = draw.camera(v(0, 0), v(50, 100))\n"
      "let right = draw.camera(v(1000, 0), v(50, 100), 4, pi / 2, v(50, 0))");
  EXPECT_EQ(ink(bitmap), 500);
  EXPECT_EQ(pixel(bitmap, 75, 30), blue);
  EXPECT_EQ(pixel(bitmap, 75, 24), green);
}

TEST_F(Groups, ATextureIsDrawnWhereverItIsShown) {
  const Bitmap bitmap = draw(
      "[draw.sprite(draw.texture(\"a\"), v(50, 50), scale: v(10, 10))] ++ "
      "draw.into([draw.fill(shader(pixel => B)), draw.rect(v(0, 0), v(2, 1), R)], \"a\", v(4, 2))");
  EXPECT_EQ(inked(bitmap), (Box{{30, 40}, {70, 60}}));
  EXPECT_EQ(ink(bitmap), 200);

  draw("draw.into([itself], \"a\", v(4, 4)) ++ [itself]",
       "let itself = draw.sprite(draw.texture(\"a\"), v(2, 2))");
  EXPECT_EQ(pixel(draw("[draw.sprite(draw.texture(\"b\"), v(16, 16))]"), 4, 4), magenta);
  ASSERT_EQ(complaints.size(), 1U);
  EXPECT_NE(complaints[0].find("'b'"), std::string::npos);
}

TEST_F(Groups, UnbalancedAndFaultyBracketsAreHarmless) {
  const std::string parts =
      "let box = [draw.rect(v(0, 0), v(10, 10), W)]\nlet moved = draw.transformed(box, v(20, 20))";
  EXPECT_EQ(inked(draw("slice(moved, 1, 3) ++ slice(moved, 2, 3) ++ slice(moved, 0, 2)", parts)),
            (Box{{0, 0}, {30, 30}}));
  EXPECT_EQ(inked(draw("draw.transformed(draw.merged(box), v(0.0 / 0.0, 0)) ++ draw.transformed(box, scale: "
                       "v(0, 1)) ++ moved",
                       parts)),
            (Box{{20, 20}, {30, 30}}));
  EXPECT_THROW(draw("loop(100, box, (inner, i) => draw.merged(inner))", parts), Error);
}

TEST_F(Groups, PixelArtIsScaledByWholeNumbers) {
  const auto scaled = [&](const std::string& scaling) {
    return render(picture_of("[draw.canvas(v(10, 10), B, draw.Scaling." + scaling +
                             "), draw.rect(v(0, 0), v(1.5, 1), R)]"),
                  {49, 45});
  };
  const Bitmap whole = scaled("whole");
  EXPECT_EQ(ink(whole), 24);
  EXPECT_EQ(pixel(whole, 9, 2), red);
  EXPECT_EQ(pixel(whole, 10, 2), blue);
  const Bitmap pixels = scaled("pixels");
  EXPECT_EQ(pixel(pixels, 7, 5), red);
  EXPECT_LE(distance(pixel(pixels, 8, 2), 0x800080ff), 1);
  EXPECT_EQ(pixel(pixels, 11, 5), pixel(pixels, 8, 2));
}

}  // namespace
}  // namespace toco
