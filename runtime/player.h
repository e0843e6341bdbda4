// The runtime's entry points. A headless run needs nothing from here but `save_screenshot`: the ports of
// `std.input` start as "nothing held", and no display or Vulkan driver is touched until one of these is
// called.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "vm/machine.h"

namespace toco {

struct PlayOptions {
  std::string title = "Toco";
  /// Stops after this many ticks; without it, when the window is closed.
  std::optional<std::int64_t> ticks;
  /// Where to save the last picture, as a PNG of the window's size.
  std::optional<std::filesystem::path> screenshot;
  /// Called before each `step`, after the devices have set their ports, so what it sets wins. May be empty.
  std::function<void()> before_tick;
  /// Called after each `step`. May be empty.
  std::function<void()> after_tick;
};

/// Runs the machine in a window, a tick every `machine.dt()` seconds. It decides when `screen` is wanted.
/// @throws Error with advice if there is no display or Vulkan driver, or if `screen` has the wrong type.
void play(Machine& machine, const PlayOptions& options);

/// Draws the `screen` of the machine's last tick, which must have been wanted, into a PNG file.
/// It needs a Vulkan driver but no display.
/// @throws Error if there is no such picture or no driver, or the file cannot be written.
void save_screenshot(const Machine& machine, const std::filesystem::path& path);

}  // namespace toco
