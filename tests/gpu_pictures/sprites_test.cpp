#include "tests/gpu_pictures/support.h"

namespace toco::testing {
namespace {

using SpriteArrays = GpuTest;

TEST_F(SpriteArrays, AreDrawnFromTheDeviceAsFromTheHost) {
  const std::string source = R"(
    let SHEET = draw.texture("frames", vec2(2, 2))
    let frames = map(range(3), i => draw.rect(vec2(f32(i) * 2, 0), vec2(2, 2), draw.rgb(f32(i) / 2, 1, 0)))
    out screen = draw.into(frames, "frames", vec2(6, 2)) ++ [
      CANVAS,
      draw.tiles(SHEET, grid(32, 12, (x, y) => (x + y + tick) % 4 - 1)),
      draw.sprites(SHEET, map(range(29), i => draw.stamp(vec2(f32(i * 2 + tick), 36), i % 3, vec2(1, 4)))),
    ])";
  Show host(gpu, source, compiled);
  Show device(gpu, source, on_device);
  const Bitmap drawn = device.frame();
  EXPECT_EQ(difference(drawn, host.frame()), 0);
  EXPECT_EQ(color_at(drawn, 2, 0), 0x00ff00);
  EXPECT_EQ(color_at(drawn, 4, 36), 0xffff00);
  for (const Picture::Batch& batch : device.game.picture().batches) EXPECT_NE(batch.block.lease, nullptr);
}

}  // namespace
}  // namespace toco::testing
