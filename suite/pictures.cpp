#include "suite/pictures.h"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "compiler/build/make_folder.h"
#include "runtime/draw/painter.h"
#include "runtime/draw/viewport.h"
#include "runtime/screen.h"
#include "runtime/vulkan/offscreen.h"
#include "suite/failure.h"
#include "suite/files.h"
#include "vm/text_file.h"

namespace toco::suite {
namespace {

namespace fs = std::filesystem;

constexpr int channels = 4;

fs::path failure_file(const fs::path& golden, const char* extension) {
  return (golden.parent_path() / "failed" / golden.filename()).replace_extension(extension);
}

/// The size is checked first, so that no file can ask for more memory than the picture has.
Bitmap read_golden(const fs::path& file, PixelSize wanted) {
  const std::string bytes = read_file(file);
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(bytes.size());
  const auto damaged = [&] { return Failure(fmt::format("'{}' is damaged, or no PNG file", file.string())); };
  PixelSize size;
  if (!bytes.starts_with("\x89PNG") ||
      stbi_info_from_memory(data, length, &size.width, &size.height, nullptr) == 0)
    throw damaged();
  if (size != wanted) {
    throw Failure(fmt::format("the picture is {} by {} pixels, but '{}' is {} by {}", wanted.width,
                              wanted.height, file.string(), size.width, size.height));
  }
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(data, length, &size.width, &size.height, nullptr, channels), stbi_image_free);
  if (pixels == nullptr) throw damaged();
  return {size,
          {pixels.get(), pixels.get() + static_cast<std::ptrdiff_t>(size.width) * size.height * channels}};
}

std::string colour_at(const Bitmap& bitmap, std::size_t offset) {
  return fmt::format("#{:02x}{:02x}{:02x}", bitmap.bytes[offset], bitmap.bytes[offset + 1],
                     bitmap.bytes[offset + 2]);
}

void compare(const Bitmap& picture, const fs::path& file, int tolerance) {
  const Bitmap golden = read_golden(file, picture.size);
  Bitmap difference = golden;  // Red where they differ, on a dim grey copy.
  std::size_t count = 0;
  std::size_t first = 0;
  int furthest = 0;
  for (std::size_t at = 0; at < golden.bytes.size(); at += channels) {
    int distance = 0;
    for (int k = 0; k < channels; ++k)
      distance = std::max(distance, std::abs(picture.bytes[at + k] - golden.bytes[at + k]));
    const bool differs = distance > tolerance;
    if (differs && count++ == 0) first = at;
    furthest = std::max(furthest, distance);
    const auto grey =
        static_cast<std::uint8_t>((golden.bytes[at] + golden.bytes[at + 1] + golden.bytes[at + 2]) / 8);
    difference.bytes[at] = differs ? 255 : grey;
    difference.bytes[at + 1] = difference.bytes[at + 2] = differs ? 0 : grey;
    difference.bytes[at + 3] = 255;
  }
  if (count == 0) return;
  const fs::path shown = failure_file(file, ".diff.png");
  make_folder_for(shown);
  write_png(difference, shown);
  const std::size_t pixel = first / channels;
  throw Failure(
      fmt::format("{} pixel{} from '{}', by up to {} where the tolerance is {}\n"
                  "the first is at {}, {}: expected {}, got {}\nthe difference is in '{}'",
                  count, count == 1 ? " differs" : "s differ", file.string(), furthest, tolerance,
                  pixel % picture.size.width, pixel / picture.size.width, colour_at(golden, first),
                  colour_at(picture, first), shown.string()));
}

}  // namespace

struct Camera::Devices {
  vulkan::Instance instance;
  vulkan::Device device{instance};
  Painter painter;
};

Camera::Camera() = default;
Camera::~Camera() = default;

Bitmap Camera::shoot(const Machine& machine) {
  const OutputSlot* screen = machine.find_output("screen");
  if (screen == nullptr) throw Error("there is no picture to compare: the program has no `out screen`");
  Picture picture;
  if (!read_screen(machine, *screen, ScreenPort(*screen->type, machine.info().shaders, machine.info().assets),
                   device_of(machine), picture))
    throw Error("there is no picture to compare: `screen` is absent on the test's last tick");
  if (const vulkan::Device* own = device_of(machine))
    return vulkan::draw_offscreen(*own, Painter().paint(picture, natural_size(picture.canvas)));
  if (devices_ == nullptr) devices_ = std::make_unique<Devices>();
  return vulkan::draw_offscreen(devices_->device,
                                devices_->painter.paint(picture, natural_size(picture.canvas)));
}

void check_picture(const Bitmap& picture, const fs::path& golden, int tolerance) {
  forget_failure(golden);
  try {
    compare(picture, golden, tolerance);
  } catch (const Failure& failure) {
    const fs::path kept = failure_file(golden, ".new.png");
    make_folder_for(kept);
    write_png(picture, kept);
    throw Failure(fmt::format("{}\nthe new picture is in '{}'", failure.what(), kept.string()));
  }
}

void forget_failure(const fs::path& golden) {
  std::error_code ignored;
  const bool had_failed = fs::remove(failure_file(golden, ".new.png"), ignored);
  fs::remove(failure_file(golden, ".diff.png"), ignored);
  if (had_failed) fs::remove(golden.parent_path() / "failed", ignored);  // Only if it is empty.
}

}  // namespace toco::suite
