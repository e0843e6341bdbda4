// Golden pictures.
#pragma once

#include <filesystem>
#include <memory>

#include "runtime/draw/png.h"
#include "vm/machine.h"

namespace toco::suite {

/// Takes screenshots. It opens a Vulkan device for the first, and needs no display.
class Camera {
 public:
  Camera();
  ~Camera();
  Camera(const Camera&) = delete;
  Camera& operator=(const Camera&) = delete;

  /// The `screen` of the machine's last tick, which must have been wanted.
  /// @throws Error if there is no such picture, or no driver.
  Bitmap shoot(const Machine& machine);

 private:
  struct Devices;
  std::unique_ptr<Devices> devices_;
};

/// Compares a picture with the PNG file `golden`. No channel of a pixel may be further off than `tolerance`.
/// @throws Failure, having written the picture and the difference into the folder `failed` beside `golden`.
void check_picture(const Bitmap& picture, const std::filesystem::path& golden, int tolerance);

/// Removes what `check_picture` wrote when it last failed.
void forget_failure(const std::filesystem::path& golden);

}  // namespace toco::suite
