// The runtime's entry points. A headless run needs nothing from here but `save_screenshot`: the ports of
// `std.input` start as "nothing held", and no display or Vulkan driver is touched until one of these is
// called.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "runtime/compute/choice.h"
#include "runtime/transport.h"
#include "vm/machine.h"

namespace toco {

struct PlayOptions {
  std::string title = "Toco";
  /// Where to save the last picture, as a PNG of the window's size and without the timeline.
  std::optional<std::filesystem::path> screenshot;
  /// The frames a second of a program that draws between its ticks; without it, those of the display.
  std::optional<std::int32_t> frame_rate;
  /// Pauses after the first tick. It needs history.
  bool paused = false;
  /// Asked on each frame; true ends the run as closing the window does. May be empty.
  std::function<bool()> interrupted;
  TransportOptions transport;
  GpuWish gpu;  ///< Kernels run on the window's own device.
};

/// Runs the session in a window, a tick every `dt` seconds. It decides when `screen` is wanted. With history,
/// a tick that is cancelled is tried again, unless the run is `interrupted`.
/// @throws Error with advice if there is no display or Vulkan driver, or if `screen` has the wrong type.
void play(Session& session, const PlayOptions& options);

/// Draws the `screen` of the machine's last tick, which must have been wanted, into a PNG file.
/// It needs a Vulkan driver but no display.
/// @throws Error if there is no such picture or no driver, or the file cannot be written.
void save_screenshot(const Machine& machine, const std::filesystem::path& path);

}  // namespace toco
