// Golden pictures.
#include <stb_image.h>

#include <memory>

#include "tests/testing/fixture.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

const char* const scene = R"(
  use std.draw
  in left: f32
  out screen = [draw.canvas(vec2(1280, 40)), draw.rect(vec2(left, 10), vec2(20, 10), draw.hex(0x808080))]
  test "a/box" for 3 { out left = f32(tick * 50) }
)";

class Pictures : public TocoTest {
 protected:
  void SetUp() override {
    write("g.toco", scene);
    EXPECT_THAT(toco("test g.toco --picture", 0), HasSubstr("wrote 'g.tests/a%2Fbox.png'"));
  }

  /// The red of a pixel.
  [[nodiscard]] int red(const std::string& file, int x, int y) const {
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load((folder / file).c_str(), &width, &height, nullptr, 4), stbi_image_free);
    return pixels != nullptr ? pixels.get()[static_cast<std::size_t>(y * width + x) * 4] : -1;
  }
};

TEST_F(Pictures, TheLastTickIsComparedWithinATolerance) {
  EXPECT_EQ(red("g.tests/a%2Fbox.png", 105, 15), 0x80);
  write("g.toco", replaced(scene, "0x808080", "0x888080"));
  EXPECT_EQ(toco("test g.toco", 0), "ok   g.toco: a/box\n1 passed, 0 failed\n");
  EXPECT_THAT(toco("test g.toco --tolerance 7", 1),
              AllOf(HasSubstr("200 pixels differ"), HasSubstr("at 100, 10: expected #808080, got #888080")));
}

TEST_F(Pictures, AFailureWritesTheDifferenceAndUpdateAcceptsIt) {
  write("g.toco", replaced(scene, "* 50", "* 55"));
  EXPECT_THAT(toco("test g.toco --picture", 1), HasSubstr("'g.tests/failed/a%2Fbox.diff.png'"));
  EXPECT_EQ(red("g.tests/failed/a%2Fbox.diff.png", 105, 15), 255);
  EXPECT_EQ(red("g.tests/failed/a%2Fbox.diff.png", 115, 15), 48);
  EXPECT_EQ(red("g.tests/failed/a%2Fbox.new.png", 125, 15), 0x80);
  toco("test g.toco --update", 0);
  EXPECT_FALSE(exists("g.tests/failed"));
  toco("test g.toco --tolerance 0", 0);
}

TEST_F(Pictures, RecordedPlayHasOneToo) {
  write("in.jsonl", R"({"tick": 4, "left": 300})");
  toco("run g.toco --headless --input in.jsonl --record r.tocorec", 0);
  toco("test g.toco --add r.tocorec --from 2 --picture", 0);
  EXPECT_EQ(red("g.tests/play-1.png", 305, 15), 0x80);
  write("g.toco", replaced(scene, "0x808080", "0x008080"));
  EXPECT_THAT(toco("test g.toco", 1), EndsWith("\n0 passed, 2 failed\n"));
}

TEST_F(Pictures, WhatCannotBeComparedFails) {
  write("g.toco", replaced(scene, "1280, 40", "1280, 50"));
  EXPECT_THAT(toco("test g.toco", 1), HasSubstr("is 1280 by 50 pixels"));
  write("g.toco", replaced(scene, "a/box", "renamed"));
  EXPECT_THAT(toco("test g.toco --update", 1), HasSubstr("belongs to no test"));
  write("g.toco", replaced(scene, "out screen", "out other"));
  EXPECT_THAT(toco("test g.toco --update", 1), HasSubstr("has no `out screen`"));
  write("g.toco", scene);
  write("g.tests/a%2Fbox.png", read_file(folder / "g.tests/a%2Fbox.png").substr(0, 100));
  EXPECT_THAT(toco("test g.toco", 1), HasSubstr("is damaged"));
}

}  // namespace
}  // namespace toco
