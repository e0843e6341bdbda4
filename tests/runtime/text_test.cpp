#include <algorithm>

#include "tests/runtime/canvas.h"

namespace toco {
namespace {

Picture text_picture(Picture::Text text, Vec2 at, double size) {
  return {.canvas = {100, 100},
          .commands = {{.shape = Picture::Shape::Text, .at = at, .size = {0, size}, .color = 0xffffffff}},
          .texts = {std::move(text)}};
}

/// The box around the pixels that are more than half covered.
struct Bounds {
  explicit Bounds(const Bitmap& bitmap) {
    for (int y = 0; y < bitmap.size.height; ++y) {
      for (int x = 0; x < bitmap.size.width; ++x) {
        if (pixel(bitmap, x, y) >> 24U < 128) continue;
        left = std::min(left, x);
        top = std::min(top, y);
        right = std::max(right, x + 1);
        bottom = std::max(bottom, y + 1);
      }
    }
  }

  int left = 1 << 30;
  int top = 1 << 30;
  int right = 0;
  int bottom = 0;
};

class Text : public Canvas {
 protected:
  std::vector<std::uint8_t> looks(std::string content) {
    return render(text_picture({std::move(content)}, {5, 30}, 20)).bytes;
  }
};

TEST_F(Text, TheAnchorPlacesItsCapitals) {
  const Bounds corner(render(text_picture({"HH"}, {10, 20}, 30)));
  EXPECT_EQ(corner.top, 20);
  EXPECT_NEAR(corner.left, 12, 2);

  const Bounds centered(render(text_picture({"HH\nHHH", {0.5, 0.5}}, {50, 50}, 30)));
  EXPECT_NEAR(centered.left + centered.right, 100, 1);
  EXPECT_NEAR(centered.top + centered.bottom, 100, 1);

  const Bounds end(render(text_picture({"HH", {1, 1}}, {90, 80}, 30)));
  EXPECT_EQ(end.bottom, 80);
  EXPECT_NEAR(end.right, 88, 2);
}

TEST_F(Text, IsAsSharpOnALargeTargetAsOnASmallOne) {
  const Bitmap large = render(text_picture({"H"}, {10, 10}, 20), {800, 800});
  const Bounds bounds(large);
  int grey = 0;
  for (int x = 0; x < 800; ++x) {
    const Rgba color = pixel(large, x, bounds.top + 5);
    grey += color != black && color != white ? 1 : 0;
  }
  EXPECT_LE(grey, 4) << "at most one pixel on each side of each stem";
  EXPECT_NEAR(ink(large) / ink(render(text_picture({"H"}, {10, 10}, 20))), 64, 3);
}

TEST_F(Text, BoldIsHeavier) {
  EXPECT_GT(ink(render(text_picture({"Toco", {}, true}, {5, 30}, 30))),
            1.3 * ink(render(text_picture({"Toco"}, {5, 30}, 30))));
}

TEST_F(Text, TheSameTextLooksTheSameHoweverItIsWritten) {
  EXPECT_EQ(looks("Benoi\u0302t"), looks("Beno\u00eet"));
  EXPECT_NE(looks("Benoit"), looks("Beno\u00eet"));
  EXPECT_EQ(looks("a\r\nb"), looks("a\nb"));
  EXPECT_EQ(looks("a\xff!"), looks("a\ufffd!"));
  EXPECT_NE(looks("a\xff!"), looks("a!"));
}

TEST_F(Text, AbsurdSizesAndLengthsAreHarmless) {
  EXPECT_EQ(ink(render(text_picture({"H", {0.5, 0.5}}, {50, 50}, 1e38))), 0);
  EXPECT_EQ(ink(render(text_picture({"H"}, {50, 50}, -20))), 0);
  EXPECT_EQ(ink(render(text_picture({"H", {1e38, 1e38}}, {1e38, -1e38}, 20))), 0);
  // The middle of the I fills the target.
  EXPECT_NEAR(ink(render(text_picture({"I", {0.5, 0.5}}, {50, 50}, 50000))), 10000, 0.01);
  EXPECT_LT(painter.paint(text_picture({std::string(2 * max_text_bytes, 'x')}, {0, 0}, 20), {100, 100})
                .quads.size(),
            20U);
}

TEST_F(Text, SurvivesItsCacheBeingEmptied) {
  const auto before = looks("Hello");
  for (int size = 700; size < 1000; ++size) {
    ASSERT_EQ(painter.paint(text_picture({"W"}, {0, 0}, size), {100, 100}).quads.size(), 1U);
  }
  EXPECT_EQ(looks("Hello"), before);
}

TEST(Font, KernsPairs) {
  const assets::Measures measures = assets::built_in_measures(false);
  EXPECT_LT(width_of("AV", measures), width_of("A", measures) + width_of("V", measures) - 0.03);
  EXPECT_EQ(Typeface(built_in_font(false), measures).place("->", 0).size(), 2U);
}

}  // namespace
}  // namespace toco
