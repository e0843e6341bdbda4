#include <gmock/gmock.h>
#include <stb_image.h>

#include <memory>

#include "runtime/geometry.h"
#include "tests/runtime/canvas.h"
#include "tests/runtime/process.h"
#include "vm/text_file.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* pong = TOCO_SOURCE_DIR "/examples/pong.toco";

Bitmap read_png(const std::filesystem::path& path) {
  Bitmap bitmap;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> bytes(
      stbi_load(path.c_str(), &bitmap.size.width, &bitmap.size.height, nullptr, 4), stbi_image_free);
  if (bytes)
    bitmap.bytes.assign(bytes.get(),
                        bytes.get() + std::ptrdiff_t{4} * bitmap.size.width * bitmap.size.height);
  return bitmap;
}

class NoDisplay : public testing::Test {
 protected:
  /// What `toco run` says, ending with `status`, when asked for a screenshot of the program's first tick.
  std::string take_screenshot(const std::string& source, int status) {
    Process run(sandbox, {TOCO_BINARY, "run", sandbox.write("a.toco", source), "--headless", "--ticks", "1",
                          "--screenshot", png});
    EXPECT_EQ(run.wait(), status) << run.errors();
    return run.errors();
  }

  Sandbox sandbox;
  std::filesystem::path png = sandbox.folder / "Benoît 日本語.png";
};

TEST_F(NoDisplay, AWindowIsRefusedWithAdvice) {
  Process run(sandbox, {TOCO_BINARY, "run", pong});
  EXPECT_EQ(run.wait(), 1);
  EXPECT_THAT(run.errors(), AllOf(HasSubstr("error: no display"), HasSubstr("--headless")));
}

TEST_F(NoDisplay, OnlyAScreenshotNeedsADriver) {
  sandbox.environment["VK_ICD_FILENAMES"] = sandbox.folder / "missing.json";
  Process run(sandbox, {TOCO_BINARY, "run", pong, "--headless", "--ticks", "1"});
  EXPECT_EQ(run.wait(), 0);
  EXPECT_EQ(run.errors(), "");
  EXPECT_THAT(take_screenshot("use std.draw\nout screen = [draw.canvas(vec2(4, 3))]", 1),
              AllOf(HasSubstr("no usable Vulkan driver"), HasSubstr("mesa-vulkan-drivers")));
}

TEST_F(NoDisplay, AScreenshotShowsEveryKindOfCommand) {
  const std::string errors = take_screenshot(R"(
    use std.draw
    let nan = sqrt(f32(tick - 1))
    out screen = [
      draw.canvas(vec2(800, 600), draw.hex(0x102030)),
      draw.rect(vec2(50, 50), vec2(40, 40), draw.rgb(1, 0, 0), outline: 5, anchor: draw.CENTER),
      draw.circle(vec2(150, 50), 20, draw.rgb(0, 1, 0)),
      draw.line(vec2(200, 0), vec2(300, 100), draw.rgb(0, 0, 1), width: 6),
      draw.text("I", vec2(400, 300), 200, draw.WHITE, bold: true, anchor: draw.CENTER),
      draw.image(grid(3, 2, (x, y) => draw.rgb(f32(x) / 2, f32(y), 0)), vec2(0, 400), vec2(300, 200)),
      draw.image(grid(0, 2, (x, y) => draw.WHITE), vec2(0, 0), vec2(800, 600)),
      draw.rect(vec2(0, 0), vec2(800, nan), draw.WHITE),
      draw.circle(vec2(0, 0), 1 / f32(tick), draw.WHITE),
      draw.text("H", vec2(0, 0), 900, draw.WHITE, anchor: vec2(nan, 0)),
    ]
  )",
                                             0);
  EXPECT_EQ(errors.substr(errors.find("vulkan:")), "vulkan: validation is on\n");
  const Bitmap bitmap = read_png(png);
  ASSERT_EQ(bitmap.size, (PixelSize{800, 600}));
  EXPECT_EQ(pixel(bitmap, 32, 50), 0xff0000ff);
  EXPECT_EQ(pixel(bitmap, 50, 50), 0x102030ff);
  EXPECT_EQ(pixel(bitmap, 150, 50), 0x00ff00ff);
  EXPECT_EQ(pixel(bitmap, 133, 33), 0x102030ff);
  EXPECT_EQ(pixel(bitmap, 250, 50), 0x0000ffff);
  EXPECT_EQ(pixel(bitmap, 400, 300), 0xffffffff);
  EXPECT_EQ(pixel(bitmap, 250, 450), 0xff0000ff);
  EXPECT_EQ(pixel(bitmap, 150, 550), 0x80ff00ff);
}

TEST_F(NoDisplay, AScreenshotOfNothingIsRefusedAndKeepsTheOldFile) {
  replace_file(png, "old");
  EXPECT_THAT(take_screenshot("out x = 1", 1), HasSubstr("has no `out screen`"));
  EXPECT_THAT(take_screenshot("out screen = [1, 2]", 1),
              AllOf(HasSubstr("but it is [i32]"), HasSubstr("use std.draw")));
  EXPECT_THAT(take_screenshot("use std.draw\nout screen = draw.canvas(vec2(4, 3))", 1),
              HasSubstr("one command"));
  EXPECT_THAT(take_screenshot("use std.draw\nout screen = [draw.canvas(vec2(4, 3))] when tick > 0", 1),
              HasSubstr("absent on the last tick"));
  EXPECT_EQ(read_file(png), "old");
}

TEST_F(NoDisplay, AScreenshotThatCannotBeWrittenNamesItsPath) {
  png = sandbox.folder / "no such folder" / "a.png";
  EXPECT_THAT(take_screenshot("use std.draw\nout screen = [draw.canvas(vec2(4, 3))]", 1),
              HasSubstr(png.string()));
}

}  // namespace
}  // namespace toco
