#pragma once

#include "runtime/draw/painter.h"
#include "runtime/game.h"
#include "runtime/vulkan/offscreen.h"
#include "tests/compiler/support.h"
#include "tests/gpu/support.h"

namespace toco::testing {

inline constexpr CompileOptions on_device{.backend = Backend::Gpu, .cache = false};
inline constexpr PixelSize target{64, 48};

/// A program that draws on a canvas of the target's size. `Backend::Gpu` computes on the device that draws.
struct Show {
  Show(const std::shared_ptr<compute::VulkanGpu>& gpu, const std::string& source,
       const CompileOptions& options)
      : device(gpu->device()),
        machine(compile(source, options), {.threads = 1,
                                           .gpu = options.backend == Backend::Gpu ? gpu : nullptr,
                                           .gpu_forced = options.backend == Backend::Gpu}),
        game(machine) {
    game.draw_on(&device);
  }

  static std::shared_ptr<Program> compile(const std::string& source, const CompileOptions& options) {
    return build("use std.draw\nlet CANVAS = draw.canvas(vec2(64, 48))\n" + source, options);
  }

  Bitmap draw(PixelSize size = target) {
    return vulkan::draw_offscreen(device, painter.paint(game.picture(), size));
  }
  Bitmap frame(PixelSize size = target) {
    game.run(1, size, true);
    return draw(size);
  }

  const vulkan::Device& device;
  Machine machine;
  Game game;
  Painter painter;
};

/// As 0xRRGGBB.
inline std::uint32_t color_at(const Bitmap& bitmap, int x, int y) {
  const std::uint8_t* pixel = &bitmap.bytes.at(std::size_t{4} * (y * bitmap.size.width + x));
  return pixel[0] << 16U | pixel[1] << 8U | pixel[2];
}

/// The most that any channel differs.
inline int difference(const Bitmap& a, const Bitmap& b) {
  int most = 0;
  for (std::size_t k = 0; k < a.bytes.size(); ++k)
    most = std::max(most, std::abs(a.bytes[k] - b.bytes.at(k)));
  return most;
}

}  // namespace toco::testing
