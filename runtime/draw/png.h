#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "runtime/geometry.h"

namespace toco {

/// Pixels row by row, each as the four bytes red, green, blue and alpha.
struct Bitmap {
  PixelSize size;
  std::vector<std::uint8_t> bytes;
};

/// @throws Error, naming the path and the cause, if it cannot be written. A file that was there stays whole.
void write_png(const Bitmap& bitmap, const std::filesystem::path& path);

}  // namespace toco
