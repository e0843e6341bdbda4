#include "tests/gpu_pictures/support.h"
#include "vm/history.h"

namespace toco::testing {
namespace {

using Arrays = GpuTest;

// It has no floats that a device could round otherwise.
constexpr const char* moving = R"(
local state dots = map(range(3001), i => ivec2(i * 7 % 64, i * 13 % 48))
next dots = map(dots, (at, i) => (at + ivec2(1, i % 3)) % ivec2(64, 48))
local state cells = grid(40, 30, (x, y) => x * y)
next cells = map(cells, cell => cell + 37)
fn shade(n: i32) = draw.rgb(f32(n & 255) / 256, f32(n >> 3 & 255) / 256, 0.5)
out screen = ([
  CANVAS,
  draw.image(map(cells, shade), vec2(2, 2), vec2(40, 30)),
  draw.circle(vec2(30, 30), 9, draw.WHITE),
  draw.points(map(dots, (at, i) => draw.point(f32(at), f32(i % 4) / 4, shade(i)))),
] ++ [
  draw.shade(shader(p => shade(cells[i32(p)])), vec2(44, 0), vec2(20, 20)),
  draw.text("On top", vec2(2, 30), 14, draw.WHITE),
]) when tick != 20
)";

TEST_F(Arrays, AreDrawnFromTheDeviceAsFromTheHostWithNoTransfer) {
  Show host(gpu, moving, compiled);
  Show device(gpu, moving, on_device);
  for (int tick = 0; tick < 5; ++tick) EXPECT_EQ(difference(device.frame(), host.frame()), 0);
  const GpuCounts before = gpu->counts();
  for (int tick = 0; tick < 10; ++tick) EXPECT_EQ(difference(device.frame(), host.frame()), 0);
  const GpuCounts after = gpu->counts();
  EXPECT_GT(after.dispatches, before.dispatches);
  EXPECT_EQ(after.bytes_uploaded, before.bytes_uploaded);
  EXPECT_EQ(after.bytes_downloaded, before.bytes_downloaded);
  EXPECT_EQ(after.bytes_reserved, before.bytes_reserved);
  EXPECT_TRUE(device.game.picture().pixels.empty());
}

TEST_F(Arrays, StayInThePictureWhileTheProgramGoesOn) {
  Show show(gpu, moving, on_device);
  show.game.run(19, target, false);
  const Bitmap last = show.frame();
  EXPECT_EQ(difference(show.frame(), last), 0);
  for (int tick = 0; tick < 3; ++tick) show.machine.step();
  show.machine.reset();
  EXPECT_EQ(difference(show.draw(), last), 0);
}

TEST_F(Arrays, AreReadBackForAnotherDevice) {
  Show host(gpu, moving, compiled);
  Show device(gpu, moving, on_device);
  device.game.draw_on(nullptr);
  EXPECT_EQ(difference(device.frame(), host.frame()), 0);
  const Picture& picture = device.game.picture();
  EXPECT_FALSE(picture.images.at(0).lease || picture.points.at(0).block.lease ||
               picture.shadings.at(0).arrays.at(0).lease);
}

TEST_F(Arrays, AreLeftOutOnceTheirDeviceHasEnded) {
  Show show(std::make_shared<compute::VulkanGpu>(gpu->device()), moving, on_device);
  EXPECT_NE(color_at(show.frame(), 10, 10), 0);
  show.machine.use_gpu(nullptr);
  EXPECT_EQ(color_at(show.draw(), 10, 10), 0);
  EXPECT_NE(color_at(show.frame(), 10, 10), 0);
}

TEST_F(Arrays, AreDrawnAfterARewindAndAReload) {
  Show show(gpu, moving, on_device);
  History history(show.machine);
  std::vector<Bitmap> frames;
  const auto frame = [&] {
    show.game.run(1, target, true, [&](const auto& feed) {
      feed(false);
      history.step();
    });
    return show.draw();
  };
  while (frames.size() < 6) frames.push_back(frame());
  show.game.revisit([&] { history.seek(3); });
  EXPECT_EQ(difference(show.draw(), frames[2]), 0);
  history.change_program(Show::compile(std::string(moving) + "out more = tick", on_device));
  EXPECT_EQ(difference(show.draw(), frames[2]), 0);
  EXPECT_EQ(difference(frame(), frames[3]), 0);
  EXPECT_GT(difference(frames[3], frames[2]), 0);
}

TEST_F(Arrays, OfPointsAreDiscsInOrderThatMayGlow) {
  const Bitmap picture = Show(gpu, R"(
let RED = draw.rgb(1, 0, 0)
let nan = 0.0 / f32(tick)
fn pair(x) = [draw.point(vec2(x, 10), 5, RED), draw.point(vec2(x + 4, 10), 5, draw.rgb(0, 0, 1))]
out screen = [
  CANVAS,
  draw.points(pair(10)),
  draw.points(pair(40), glow: true),
  draw.points([]),
  draw.points([draw.point(vec2(10, 30), 5, draw.WHITE)], tint: draw.rgb(0, 1, 0)),
  draw.points([draw.point(vec2(nan, 30), 99, RED), draw.point(vec2(30, 30), nan, RED), draw.point(vec2(30, 30), -3, RED)]),
])",
                              interpreted)
                             .frame({128, 96});
  EXPECT_EQ(color_at(picture, 12, 20), 0xff0000);
  EXPECT_EQ(color_at(picture, 24, 20), 0x0000ff);
  EXPECT_EQ(color_at(picture, 84, 20), 0xff00ff);
  EXPECT_EQ(color_at(picture, 20, 68), 0x00ff00);
  EXPECT_EQ(color_at(picture, 28, 68), 0);
  EXPECT_EQ(color_at(picture, 60, 60), 0);
}

}  // namespace
}  // namespace toco::testing
