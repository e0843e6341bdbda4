#include <numbers>

#include "runtime/draw/viewport.h"
#include "tests/runtime/canvas.h"

namespace toco {
namespace {

using Shape = Picture::Shape;
using std::numbers::pi;
using Shapes = Canvas;

TEST_F(Shapes, ARectangleOnWholePixelsIsSharp) {
  const Bitmap bitmap = render({{.at = {10, 20}, .size = {30, 40}, .color = 0xff8040ff}});
  for (int y = 0; y < 100; ++y) {
    for (int x = 0; x < 100; ++x) {
      const bool inside = x >= 10 && x < 40 && y >= 20 && y < 60;
      ASSERT_EQ(pixel(bitmap, x, y), inside ? 0xff8040ff : black) << x << ", " << y;
    }
  }
}

TEST_F(Shapes, EdgesCoverPixelsInProportion) {
  const Bitmap bitmap = render({{.at = {10.25, 10}, .size = {5, 5}, .color = white}});
  EXPECT_NEAR(pixel(bitmap, 10, 12) >> 24U, 191, 1);
  EXPECT_NEAR(pixel(bitmap, 15, 12) >> 24U, 64, 1);
  EXPECT_NEAR(ink(render({{.at = {10.4, 0}, .size = {0.2, 100}, .color = white}})), 20, 0.5);
}

TEST_F(Shapes, RoundShapesHaveTheirArea) {
  EXPECT_NEAR(ink(render({{.at = {10.3, 10.6}, .size = {60, 60}, .color = white, .radius = 30}})), pi * 900,
              2);
  EXPECT_NEAR(ink(render({{.at = {10, 10}, .size = {60, 60}, .color = white, .radius = 30, .stroke = 5}})),
              pi * (900 - 625), 2);
  EXPECT_NEAR(ink(render({{.at = {10, 10}, .size = {80, 20}, .color = white, .radius = 1e9}})),
              1200 + pi * 100, 2);
  EXPECT_NEAR(ink(render({{.at = {10, 10}, .size = {20, 20}, .color = white, .stroke = 50}})), 400, 0.01);
}

TEST_F(Shapes, ALineIsACapsule) {
  const Bitmap bitmap =
      render({{.shape = Shape::Line, .at = {20, 20}, .size = {30, 40}, .color = white, .stroke = 8}});
  EXPECT_NEAR(ink(bitmap), 50 * 8 + pi * 16, 2);
  EXPECT_EQ(pixel(bitmap, 35, 40), white);
  EXPECT_EQ(pixel(bitmap, 50, 20), black);
  EXPECT_NEAR(ink(render({{.shape = Shape::Line, .at = {50, 50}, .color = white, .stroke = 20}})), pi * 100,
              2);
}

TEST_F(Shapes, LaterCommandsBlendOverEarlierOnes) {
  const Bitmap bitmap = render({{.size = {100, 100}, .color = 0xff0000ff},
                                {.at = {100, 100}, .size = {-50, -50}, .color = 0x0000ff33}});
  EXPECT_EQ(pixel(bitmap, 10, 10), 0xff0000ff);
  EXPECT_EQ(pixel(bitmap, 90, 90), 0xcc0033ff);
}

TEST_F(Shapes, HugeShapesKeepTheEdgesThatShow) {
  EXPECT_NEAR(ink(render({{.at = {-1e38, -1e38}, .size = {3e38, 3e38}, .color = white}})), 10000, 0.01);
  EXPECT_NEAR(ink(render({{.at = {-1e38, -1e38}, .size = {3e38, 3e38}, .color = white, .radius = 1e38}})),
              10000, 0.01);
  EXPECT_NEAR(ink(render({{.at = {60, 10}, .size = {1e30, 5}, .color = white}})), 200, 0.01);
  EXPECT_NEAR(ink(render({{.at = {-1e9, 10}, .size = {2e9, 20}, .color = white, .stroke = 2}})), 400, 0.01);
  EXPECT_NEAR(
      ink(render(
          {{.shape = Shape::Line, .at = {-1e30, 50}, .size = {2e30, 0}, .color = white, .stroke = 4}})),
      400, 0.01);
  EXPECT_EQ(ink(render({{.at = {1e30, 1e30}, .size = {1e30, 1e30}, .color = white}})), 0);
}

TEST_F(Shapes, TheCanvasIsCentredScaledAndClipped) {
  const Picture picture{.canvas = {10, 10},
                        .background = 0x102030ff,
                        .commands = {{.at = {-5, 0}, .size = {10, 5}, .color = white}}};
  const Bitmap bitmap = render(picture, {300, 100});
  EXPECT_EQ(pixel(bitmap, 99, 10), 0x102030ff);
  EXPECT_EQ(pixel(bitmap, 100, 0), white);
  EXPECT_EQ(pixel(bitmap, 149, 49), white);
  EXPECT_EQ(pixel(bitmap, 150, 50), 0x102030ff);
}

TEST_F(Shapes, AnImageHasSharpCellsAndCanBeMirroredAndTinted) {
  Picture picture{.canvas = {100, 100},
                  .commands = {{.shape = Shape::Image, .size = {100, 100}, .color = white}},
                  .images = {{.size = {2, 2}, .first = 1}},
                  .pixels = {0, 0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xffffff00}};
  const Bitmap plain = render(picture);
  EXPECT_EQ(pixel(plain, 0, 0), 0xff0000ff);
  EXPECT_EQ(pixel(plain, 49, 49), 0xff0000ff);
  EXPECT_EQ(pixel(plain, 50, 49), 0x00ff00ff);
  EXPECT_EQ(pixel(plain, 49, 50), 0x0000ffff);
  EXPECT_EQ(pixel(plain, 99, 99), black);

  picture.commands = {{.shape = Shape::Image, .at = {1050, 0}, .size = {-2000, 100}, .color = 0x3366ffff}};
  const Bitmap mirrored = render(picture);
  EXPECT_EQ(pixel(mirrored, 49, 0), 0x006600ff);
  EXPECT_EQ(pixel(mirrored, 50, 0), 0x330000ff);
}

TEST_F(Shapes, BuffersGrowForLargePictures) {
  Picture picture{.canvas = {100, 100},
                  .commands = {{.shape = Shape::Image, .at = {0, 50}, .size = {100, 50}, .color = white}},
                  .images = {{.size = {1000, 1000}}},
                  .pixels = std::vector<Rgba>(1'000'000, white)};
  for (double y = 0; y < 50; ++y) {
    for (double x = 0; x < 100; ++x)
      picture.commands.push_back({.at = {x, y}, .size = {1, 1}, .color = white});
  }
  EXPECT_NEAR(ink(render(picture)), 10000, 0.01);
}

TEST(Viewport, MapsPixelsBackToTheCanvas) {
  const Viewport viewport(Vec2{320, 180}, {640, 1000});
  EXPECT_EQ(viewport.to_pixels({0, 0}), (Vec2{0, 320}));
  EXPECT_EQ(viewport.to_canvas({640, 680}), (Vec2{320, 180}));
}

TEST(Viewport, NaturalSizesAreWholeMultiplesWithinLimits) {
  EXPECT_EQ(natural_size({320, 200}), (PixelSize{960, 600}));
  EXPECT_EQ(natural_size({800, 600}), (PixelSize{800, 600}));
  EXPECT_EQ(natural_size({1920, 1080}), (PixelSize{1920, 1080}));
  EXPECT_EQ(natural_size({1e38, 1e-38}), (PixelSize{4096, 1}));
  EXPECT_EQ(natural_size({1e-38, 1e-38}), (PixelSize{720, 720}));
}

}  // namespace
}  // namespace toco
