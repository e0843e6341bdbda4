// Sprites, tiles and fonts.
#include <gmock/gmock.h>

#include <array>
#include <random>

#include "compiler/assets/compile_asset.h"
#include "tests/draw/drawing.h"
#include "vm/text_file.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Its sheet has four frames of 8 by 8: red, green, blue, and white with a red top right quarter.
class Sprites : public Drawing {
 protected:
  Sprites() {
    write_image("four.png", 16, 16, [](int x, int y) {
      return std::array{red, green, blue, x >= 12 && y < 12 ? red : white}[x / 8 + y / 8 * 2];
    });
  }

  Bitmap show(const std::string& commands) { return draw(commands, sheet); }

  const std::string sheet = "let S = draw.sheet(asset(\"four.png\"), v(8, 8))";
};

TEST_F(Sprites, AFrameIsPlacedScaledMirroredAndTurned) {
  const Bitmap plain = show(
      "[draw.sprite(S, v(50, 50), 3, v(4, 2)), draw.sprite(S, v(9, 9), 4), draw.sprite(S, v(9, 9), -1)]");
  EXPECT_EQ(inked(plain), (Box{{34, 42}, {66, 58}}));
  EXPECT_EQ(pixel(plain, 49, 49), white);
  EXPECT_EQ(pixel(plain, 50, 49), red);
  EXPECT_EQ(pixel(show("[draw.sprite(S, v(50, 50), 3, v(-4, 4))]"), 40, 40), red);
  EXPECT_EQ(pixel(show("[draw.sprite(S, v(50, 50), 3, v(4, 4), pi / 2, G)]"), 60, 60), black);
  EXPECT_EQ(inked(show("[draw.picture(asset(\"four.png\"), v(10, 10), v(0, 40))]")),
            (Box{{10, 10}, {50, 50}}));
}

TEST_F(Sprites, MarginsAndRegionsPickTheirPixels) {
  const Bitmap spaced =
      show("[draw.sprite(draw.sheet(S.image, v(2, 2), margin: 5, spacing: 2), v(9, 9), 1)]");
  EXPECT_EQ(pixel(spaced, 8, 8), green);
  const Bitmap region = show(
      "[draw.sprite(draw.atlas(S.image, [{at: v(0, 0), size: v(1, 1)}, {at: v(6, 9), size: v(5, 3)}], v(0, "
      "0)), v(0, 0), 1)]");
  EXPECT_EQ(inked(region), (Box{{0, 0}, {5, 3}}));
  EXPECT_EQ(pixel(region, 1, 0), blue);
  EXPECT_EQ(pixel(region, 2, 0), white);
}

TEST_F(Sprites, ABatchLooksAsItsSpritesDo) {
  for (const std::string frames :
       {"S", "draw.atlas(S.image, map(range(4), i => {at: v(f32(i), 7), size: v(9, 6)}), v(0, 1), true)"}) {
    const auto each = [](const std::string& call) {
      return "map(range(30), i => " + call +
             "v(f32(i % 6), f32(i / 6)) * 15.3, i % 5, v(f32(i) / 9 - 1, 1.3), f32(i) * 0.7, draw.fade(W, "
             "0.8)))";
    };
    const std::string moved = "|> draw.transformed(v(20, 3), 0.2, v(0.9, 1.1))";
    const Bitmap apart = show(each("draw.sprite(" + frames + ", ") + moved);
    const Bitmap batch = show("[draw.sprites(" + frames + ", " + each("draw.stamp(") + ")]" + moved);
    EXPECT_GT(ink(apart), 300);
    for (int k = 0; k < 100 * 100; ++k)
      ASSERT_LE(distance(pixel(apart, k % 100, k / 100), pixel(batch, k % 100, k / 100)), 3) << k;
  }
}

TEST_F(Sprites, AHundredThousandAreOneCommandAndOneDrawCall) {
  const Picture picture =
      picture_of("[draw.sprites(S, map(range(100000), i => draw.stamp(v(f32(i), 50), i & 3)))]", sheet);
  EXPECT_EQ(picture.commands.size(), 1U);
  const DrawList& list = painter.paint(picture, {100, 100});
  ASSERT_EQ(list.passes.size(), 1U);
  ASSERT_EQ(list.passes[0].draws.size(), 1U);
  EXPECT_EQ(list.passes[0].draws[0].count, 100'000U);

  const Picture apart = picture_of("map(range(50), i => draw.sprite(S, v(f32(i), 50), i & 3))", sheet);
  EXPECT_EQ(painter.paint(apart, {100, 100}).passes[0].draws.size(), 1U);
}

TEST_F(Sprites, NoNeighbourBleedsInAtAnySize) {
  for (const int side : {16, 11}) {
    const std::string name = std::to_string(side) + ".png";
    write_image(name, 3 * side, 3 * side,
                [&](int x, int y) { return x / side == 1 && y / side == 1 ? blue : red; });
    const std::string middle =
        "let S = draw.sheet(asset(\"" + name + "\"), v(1, 1) * " + std::to_string(side) +
        ", smooth: true)\n"
        "fn at(i) = v(f32(i % 5), f32(i / 5)) * 19.7 + 9\nfn scale(i) = v(1, 1) * pow(0.85, f32(i) - 3)";
    for (const char* commands :
         {"map(range(25), i => draw.sprite(S, at(i), 4, scale(i), f32(i)))",
          "[draw.sprites(S, map(range(25), i => draw.stamp(at(i), 4, scale(i))))]",
          "map(range(25), i => draw.tiles(S, grid(3, 3, (x, y) => 4), at(i), scale(i) * 9))"}) {
      const Bitmap bitmap = draw(commands, middle);
      EXPECT_EQ(ink(bitmap), 0) << side << commands;
      EXPECT_EQ(pixel(bitmap, 10, 10), blue);
    }
  }
}

TEST_F(Sprites, FineDetailFadesToItsAverageWhenSmall) {
  write_image("checks.png", 128, 128, [](int x, int y) { return (x + y) % 2 == 0 ? white : black; });
  const Bitmap bitmap = draw("[draw.picture(asset(\"checks.png\"), v(0, 0), v(23, 23))]");
  for (int k = 0; k < 23 * 23; ++k)
    ASSERT_LE(distance(pixel(bitmap, k % 23, k / 23), pixel(bitmap, 0, 0)), 2);
  EXPECT_GT(ink(bitmap), 23 * 23 * 0.45);
}

TEST_F(Sprites, SmoothOnesMixTheirPixelsWithoutADarkFringe) {
  write_image("two.png", 2, 1, [](int x, int) { return x == 0 ? white : 0; });
  const std::string wall =
      "[draw.rect(v(0, 0), v(100, 100), R), draw.picture(asset(\"two.png\"), v(0, 0), v(100, 100), smooth: ";
  EXPECT_LE(distance(pixel(draw(wall + "true)]"), 49, 9), 0xff8282ff), 2);
  EXPECT_EQ(pixel(draw(wall + "false)]"), 49, 9), white);
}

TEST_F(Sprites, APatchKeepsItsBorder) {
  write_image("panel.png", 6, 6, [](int x, int y) { return x / 2 == 1 && y / 2 == 1 ? blue : red; });
  const Bitmap bitmap = draw(
      "[draw.patch(draw.sheet(asset(\"panel.png\"), anchor: v(0, 0)), v(10.3, 10), v(80, 40), border: 2, "
      "scale: 2)]");
  EXPECT_EQ(inked(bitmap), (Box{{10, 10}, {90, 50}}));
  EXPECT_EQ(ink(bitmap), 80 * 40 - 72 * 32);
}

TEST_F(Sprites, TilesFlipAndHaveNoSeams) {
  const Bitmap bitmap = show(
      "[draw.tiles(S, to_grid([[1, -1, 9], [3 + draw.FLIP_X, 3 + draw.FLIP_Y, 3 + draw.FLIP_X + "
      "draw.TRANSPOSE]]), v(10, 10))]");
  EXPECT_EQ(inked(bitmap), (Box{{10, 10}, {34, 26}}));
  EXPECT_EQ(pixel(bitmap, 17, 17), green);
  EXPECT_EQ(pixel(bitmap, 18, 17), black);
  EXPECT_EQ(pixel(bitmap, 30, 12), black);
  EXPECT_EQ(pixel(bitmap, 11, 19), red);
  EXPECT_EQ(pixel(bitmap, 24, 24), red);
  EXPECT_EQ(pixel(bitmap, 32, 24), red);
  EXPECT_NEAR(ink(show("[draw.tiles(S, grid(40, 40, (x, y) => 0), v(-99, -99), v(7.3, 7.3))] |> "
                       "draw.transformed(angle: 0.3)")),
              10000, 1);
}

TEST_F(Sprites, AFaultyImageIsNamedAndLoud) {
  write("damaged.png", "\x89PNG and then nothing");
  write("font.png", assets::compile_asset(TOCO_TEST_FONT).form);
  for (const std::string name : {"missing.png", "damaged.png", "font.png"}) {
    complaints.clear();
    const Bitmap bitmap = draw(
        "[draw.sprite(S, v(8, 8), 5), draw.sprites(S, [draw.stamp(v(28, 8), 5)]), "
        "draw.tiles(S, to_grid([[5]]), v(40, 0))]",
        "let S = draw.sheet(asset(\"" + name + "\"), v(16, 16))");
    for (const int x : {0, 20, 40}) EXPECT_EQ(pixel(bitmap, x + 2, 2), magenta) << name << x;
    EXPECT_EQ(ink(bitmap), 3 * 128);
    EXPECT_THAT(complaints, ElementsAre(HasSubstr(name)));
  }
  EXPECT_THAT(complaints[0], HasSubstr("it is a font"));
}

TEST_F(Sprites, ALoadingImageIsQuiet) {
  const Picture picture = picture_of("[draw.sprite(S, v(50, 50))]", sheet);
  const vulkan::Instance instance;
  const Bitmap first =
      vulkan::draw_offscreen(vulkan::Device(instance), Painter(Patience::Stream).paint(picture, {100, 100}));
  EXPECT_LE(distance(pixel(first, 50, 50), 0x202020ff), 1);
  EXPECT_EQ(pixel(render(picture), 50, 50), red);
  EXPECT_TRUE(complaints.empty());
}

class Fonts : public Drawing {
 protected:
  Fonts() { write("serif.ttf", serif_); }

 private:
  const std::string serif_ = assets::compile_asset(TOCO_TEST_FONT).form;
};

TEST_F(Fonts, AnImportedOneKernsAndDrawsWithinItsMeasure) {
  const std::string form = read_file(folder / "serif.ttf");
  const assets::Measures measures = assets::FontForm(form).measures();
  EXPECT_EQ(measures.units(), 2048);
  EXPECT_LT(width_of("AV", measures), width_of("A", measures) + width_of("V", measures) - 0.03);

  const std::string font = "let F = asset(\"serif.ttf\")";
  const Box box = inked(draw("[draw.rect(v(5, 20), draw.measure(\"AVA\", 40, font: F), W)]", font));
  const Bitmap letters = draw("[draw.text(\"AVA\", v(5, 20), 40, W, font: F)]", font);
  EXPECT_LE(length(inked(letters).low - box.low) + length(inked(letters).high - box.high), 3);
  EXPECT_NE(letters.bytes, draw("[draw.text(\"AVA\", v(5, 20), 40, W)]").bytes);
  EXPECT_GT(ink(draw("[draw.text(\"AVA\", v(5, 20), 40, W, true, font: F)]", font)), 1.3 * ink(letters));
}

TEST_F(Fonts, AnOutlineSurroundsTheLetters) {
  const Box plain = inked(draw("[draw.text(\"H\", v(20, 20), 60, R)]"));
  const Bitmap outlined = draw("[draw.text(\"H\", v(20, 20), 60, R, outline: 3, outline_color: B)]");
  EXPECT_EQ(inked(outlined), plain.grown(3));
  EXPECT_EQ(pixel(outlined, static_cast<int>(plain.low.x) - 1, 40), blue);
  EXPECT_EQ(pixel(outlined, static_cast<int>(plain.low.x) + 2, 40), red);
  EXPECT_EQ(inked(draw("draw.tinted([draw.text(\"H\", v(20, 20), 60, R, outline: 3, outline_color: B)], R)")),
            plain);
}

TEST_F(Fonts, ScriptsThatJoinOrRunLeftwardAreShaped) {
  const std::string form =
      assets::compile_asset(std::filesystem::path(TOCO_TEST_FONT).replace_filename("DejaVuSans.ttf")).form;
  Typeface face(assets::FontForm(form).outlines(), assets::FontForm(form).measures());
  EXPECT_EQ(face.place("\u05d0\u05d1", 0).at(0).id, face.font().glyph_of(0x5d1));
  // Lam and alef make one glyph.
  EXPECT_EQ(face.place("\u0644\u0627", 0).size(), 1U);
}

/// Each text is followed by a rectangle of its measure, and by a text for each of its lines.
TEST_F(Fonts, TheGraphAndTheRuntimeLayTextOutAlike) {
  const std::array pieces{"AV", "To",      "wave", " ",    " ",  "  ",   "-",    "\n",       "\r\n",    "\t",
                          "é",  "e\u0301", "Жук",  "漢字", "😀", "\xff", "\x80", "\xe2\x82", "mmmmmmmm"};
  std::mt19937 random(8);
  std::string texts;
  for (int k = 0; k < 90; ++k) {
    texts += "[";
    for (int count = k % 14; count > 0; --count) {
      for (const char byte : std::string(pieces[random() % pieces.size()]))
        texts += std::to_string(static_cast<unsigned char>(byte)) + ",";
    }
    texts += "],";
  }
  const Picture picture = picture_of(R"(flatten(map(texts, (all, k) => {
      let words = from_bytes(all)
      let font = [asset(""), asset("serif.ttf")][k & 1]
      let width = f32(k % 9) * 11.3
      return [draw.text(words, v(0, 0), 17, W, k % 3 == 0, font: font, width: width),
              draw.rect(v(0, 0), draw.measure(words, 17, k % 3 == 0, font, width), W)]
        ++ map(draw.lines(words, 17, width, k % 3 == 0, font), line => draw.text(line, v(0, 0), 1, W))
    })))",
                                     "let texts: [[u8]] = [" + texts + "]");

  const std::string form = read_file(folder / "serif.ttf");
  int checked = 0;
  for (auto command = picture.commands.begin(); command != picture.commands.end(); ++checked) {
    const Picture::Text& text = picture.texts.at(command->index);
    const Vec2 measured = command[1].size;
    command += 2;
    Box box = Box::nothing();
    for (const TextLine& line :
         lines_of(text, {}, 17,
                  text.font ? assets::FontForm(form).measures() : assets::built_in_measures(text.bold))) {
      ASSERT_EQ(picture.texts.at((command++)->index).content, line.content) << text.content;
      box = box.with(line.box.low).with(line.box.high);
    }
    EXPECT_LT(length(box.size() - measured), 1e-3) << text.content;
  }
  EXPECT_EQ(checked, 90);
}

TEST_F(Fonts, AMeasuredWidthHoldsItsText) {
  const Picture picture = picture_of(
      "map(range(40), i => draw.text(T, v(0, 0), f32(i) * 1.37 + 5, W, "
      "width: draw.measure(T, f32(i) * 1.37 + 5).x))",
      "let T = \"Press any key\"");
  for (const Picture::Command& command : picture.commands)
    EXPECT_EQ(
        lines_of(picture.texts[command.index], {}, command.size.y, assets::built_in_measures(false)).size(),
        1U);
}

TEST_F(Fonts, AFaultyOneIsNamedAndTheBuiltInOneStandsIn) {
  write("short.ttf", read_file(TOCO_TEST_FONT).substr(0, 30000));
  EXPECT_THAT([&] { assets::compile_asset(folder / "short.ttf"); },
              testing::ThrowsMessage<Error>(AllOf(HasSubstr("short.ttf"), HasSubstr("cut short"))));
  const Bitmap bitmap = draw("[draw.text(\"H\", v(draw.measure(\"H\", 50, font: F).x, 9), 50, W, font: F)]",
                             "let F = asset(\"short.ttf\")");
  EXPECT_EQ(bitmap.bytes,
            draw("[draw.text(\"H\", v(draw.measure(\"H\", 50).x, 9), 50, draw.rgb(1, 0, 1))]").bytes);
  EXPECT_THAT(complaints, ElementsAre(HasSubstr("short.ttf")));
}

}  // namespace
}  // namespace toco
