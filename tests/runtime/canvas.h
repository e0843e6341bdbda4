#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "runtime/draw/painter.h"
#include "runtime/vulkan/offscreen.h"

namespace toco {

/// The colour of one pixel.
inline Rgba pixel(const Bitmap& bitmap, int x, int y) {
  const std::uint8_t* bytes = &bitmap.bytes.at((static_cast<std::size_t>(y) * bitmap.size.width + x) * 4);
  return Rgba{bytes[0]} << 24U | Rgba{bytes[1]} << 16U | Rgba{bytes[2]} << 8U | bytes[3];
}

/// The area, in pixels, that white shapes cover on black.
inline double ink(const Bitmap& bitmap) {
  double total = 0;
  for (std::size_t i = 0; i < bitmap.bytes.size(); i += 4) total += bitmap.bytes[i];
  return total / 255;
}

/// Draws pictures with the validation layer on, and fails the test if the layer says anything.
class Canvas : public testing::Test {
 protected:
  static constexpr Rgba black = 0x000000ff;
  static constexpr Rgba white = 0xffffffff;

  void SetUp() override { setenv("TOCO_VALIDATE", "1", 1); }
  void TearDown() override { EXPECT_EQ(vulkan::validation_messages(), 0); }

  Bitmap render(const Picture& picture, PixelSize size = {100, 100}) {
    const vulkan::Instance instance;
    const vulkan::Device device(instance);
    return vulkan::draw_offscreen(device, painter.paint(picture, size));
  }

  /// On a canvas of 100 by 100 units and pixels.
  Bitmap render(std::vector<Picture::Command> commands) {
    return render(Picture{.canvas = {100, 100}, .commands = std::move(commands)});
  }

  Painter painter;
};

}  // namespace toco
