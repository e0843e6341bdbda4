#include <gmock/gmock.h>

#include "compiler/inspect/inspector.h"
#include "tests/gpu_pictures/support.h"
#include "tests/inspect/support.h"
#include "vm/store/snapshot.h"

namespace toco::testing {
namespace {

using ::testing::HasSubstr;

class Shaders : public GpuTest {
 protected:
  /// `source` defines `f`. The reference is an image that the interpreter makes with it.
  void compare(const std::string& source) {
    SCOPED_TRACE(source);
    Show shaded(gpu, source + "\nout screen = [CANVAS, draw.fill(shader(f))]", interpreted);
    Show reference(gpu, source + R"(
let cells = grid(64, 48, (x, y) => f(f32(ivec2(x, y)) + 0.5, vec2(64, 48)) else draw.rgb(0, 0, 0, 0))
out screen = [CANVAS, draw.image(cells, vec2(0, 0), vec2(64, 48))])",
                   interpreted);
    for (int tick = 0; tick < 2; ++tick) {
      const Bitmap picture = shaded.frame();
      EXPECT_LE(difference(picture, reference.frame()), 2);
      EXPECT_NE(color_at(picture, 3, 5), color_at(picture, 50, 40));
    }
  }
};

TEST_F(Shaders, AgreeWithTheInterpreter) {
  compare("fn f(p, s) = draw.rgb(p.x / s.x, sin(p.y + f32(tick)), exp(p.x / -20), p.y / 30) when p.x > 9");
  compare(R"(fn f(p, s) = {
  let c = p / s * 3 - 2
  let end = loop(30 + tick, {z: c, n: 0.0}, a =>
    {z: vec2(a.z.x * a.z.x - a.z.y * a.z.y, 2 * a.z.x * a.z.y) + c, n: a.n + 1} when dot(a.z, a.z) < 4)
  let near = count([vec2(9, 9), vec2(50, 30)], q => distance(p, q) < 15)
  return draw.rgb(end.n / 30, sum(map(range(5), i => f32(i) * p.x)) / 640, f32(near))
})");
}

TEST_F(Shaders, CaptureEveryKindOfNumberAndArray) {
  compare(R"(
type Cell = enum {wall, water: f32}
let board = grid(50, 40, (x, y) => {
  byte: u8(x * 5 + tick), wide: i64(-y) << 34, real: f64(x) / 50, name: "{x}", on: x % 3 == 0,
  kind: Cell.wall when y % 4 == 0 else Cell.water(f32(y) / 40),
})
let cube = grid(4, 4, 4, (x, y, z) => x - y * z)
let few = {byte: u8(200 + tick), wide: i64(tick - 3) << 40, real: f64(tick) + 0.25, on: tick == 0, minus: tick - 2}
fn f(p, s) = {
  let at = i32(p) + few.minus
  let cell = board[at]
  return draw.rgb(
    f32(cell.byte ^ few.byte) / 255 when cell.on == few.on else cell.kind.water else 1,
    f32(cell.wide + few.wide >> 34) / -300,
    f32(cell.real * few.real) + f32(cube[at.x % 5, at.y % 5, at.x / 16]) / 9,
  )
})");
}

TEST_F(Shaders, RunAtTheTargetsOwnSizeWhichTheProgramCanKnow) {
  Show show(gpu, R"(use std.window
local state seen = grid(0, 0, (x, y) => 0)
next seen = grid(window.size().x, window.size().y, (x, y) => seen[x, y] + (x & 1))
out screen = [
  CANVAS,
  draw.fill(shader((p, s) => draw.rgb(f32(seen[i32(p)]) / 5, s.x / 255, s.y / 255))),
  draw.shade(shader((p, s) => {r: floor(p.x) / 255, g: floor(p.y) / 255, b: s.x / 255}), vec2(-5, 40), vec2(15, 99)),
])",
            on_device);
  show.game.run(3, {192, 200}, true);
  const Bitmap picture = show.frame({192, 200});
  EXPECT_EQ(color_at(picture, 190, 30), 0x00c090);
  EXPECT_EQ(color_at(picture, 191, 30), 0x99c090);
  EXPECT_EQ(color_at(picture, 1, 150), 0x10022d);
  EXPECT_EQ(color_at(picture, 1, 172), 0) << "only the canvas is drawn on";
}

TEST_F(Shaders, MarkThePixelsWhoseLoopsAreTooLong) {
  const Bitmap picture = Show(gpu, R"(
fn f(p) = draw.rgb(0, f32(loop(300 when p.x < 32 else 70000, u32(p.y), n => n * 3 + 1 | 1) & 1), 0)
out screen = [CANVAS, draw.fill(shader(f))])",
                              interpreted)
                             .frame();
  EXPECT_EQ(color_at(picture, 8, 0), 0x00ff00);
  EXPECT_EQ(color_at(picture, 40, 0), 0xff00ff);
  EXPECT_EQ(color_at(picture, 48, 0), 0);
}

TEST_F(Shaders, AreKeptInStateAndHarmlessInAnotherProgram) {
  const auto keeping = [](const std::string& color) {
    return "state kept: [shader] = []\nnext kept = kept ++ [shader(p => " + color + ")]\n" +
           "out screen = [CANVAS, draw.fill(kept[1])]\n";
  };
  const std::string red = "draw.rgb(f32(tick) / 5, 0, 0 * p.x)";
  Show first(gpu, keeping(red), compiled);
  EXPECT_EQ(color_at(first.frame(), 0, 0), 0) << "a zero handle draws nothing";
  first.game.run(3, target, false);
  EXPECT_EQ(color_at(first.frame(), 0, 0), 0x330000);
  const store::Value snapshot = store::take_snapshot(first.machine);

  Show same(gpu, "out other = [u8(tick)]\n" + keeping(red), interpreted);
  store::restore_snapshot(same.machine, snapshot);
  EXPECT_EQ(color_at(same.frame(), 0, 0), 0x330000);
  Show other(gpu, keeping("draw.rgb(1, p.y, f32(tick))"), interpreted);
  store::restore_snapshot(other.machine, snapshot);
  EXPECT_EQ(color_at(other.frame(), 0, 0), 0);
}

TEST(ShaderErrors, SayWhatTheGpuCannotDo) {
  const auto gray = [](const std::string& level) {
    return complaints("let rows = [[1.0], [2.0]]\nout s = shader(p => {r: " + level + ", g: 0, b: 0})");
  };
  EXPECT_EQ(gray("rows[tick][i32(p.x)]"), "");
  for (const char* level :
       {"rows[i32(p.y)][0]", "f32(len(text(p)))", "(rows[0] when p.x > 1 else rows[1])[0]",
        "scan(rows[0], p.x, (a, x) => a * x)[i32(p.y)]"})
    EXPECT_THAT(gray(level), HasSubstr("not-for-gpu")) << level;
  EXPECT_THAT(gray("f32(counter(p.x > 1))"), HasSubstr("state-in-loop"));
  EXPECT_THAT(complaints("out s = shader(p => p)"), HasSubstr("must give a colour"));
  EXPECT_THAT(complaints("use std.window\nstate w = 0\nnext w = window.size().x\nout w"),
              HasSubstr("the local input `window.pixels`"));
}

TEST(ShaderWires, AreReadForThePixelThatWasClicked) {
  const Sample sample(R"(use std.draw
fn tile(k) = shader((p, s) => {
  let steps = loop(3, p.x, (a, i) => a + s.y)
  return draw.rgb(steps, p.y * f32(k + tick), 0)
})
out screen = [draw.fill(tile(1))] ++ map(range(4), k => draw.fill(tile(k))))");
  Machine machine(sample.build());
  machine.step();
  Moment moment(Inspector::make(sample.project));
  moment.copy(machine);
  const auto read = [&](const std::string& node, const Focus& focus) {
    const Reading reading = moment.read(sample.at(node), focus);
    return text_of(*reading.type, reading.leaves.data());
  };
  const Site site = moment.drawn_by(3, Pixel{{7, 2}, {30, 20}}).value();
  EXPECT_EQ(site.node, sample.at("§shader("));
  EXPECT_EQ(read("let §steps", site.focus), "67.5");
  EXPECT_EQ(read("p.y §*", site.focus), "7.5");
  const std::vector<Level> levels = moment.levels(sample.at("§(a, i)"), site.focus);
  ASSERT_EQ(levels.size(), 3);
  EXPECT_EQ(levels[1].count, 600);
  EXPECT_EQ(levels[1].item, 67);
  EXPECT_EQ(read("let §steps", {}), "2160.5");
  EXPECT_EQ(moment.drawn_by(0).value().node, sample.at("[§draw.fill"));
}

}  // namespace
}  // namespace toco::testing
