// From a machine to a picture.
#pragma once

#include "runtime/draw/screen_port.h"
#include "vm/machine.h"

namespace toco {

namespace vulkan {
class Device;
}

/// The device that a machine computes on, or null.
const vulkan::Device* device_of(const Machine& machine);

/// Reads `screen`, unless it is absent. Arrays that `drawer` has stay there, and the picture is then for that
/// device alone. Without one the picture holds all that it shows.
/// @throws what `ScreenPort::read` and `Machine::read` do.
bool read_screen(const Machine& machine, const OutputSlot& screen, const ScreenPort& port,
                 const vulkan::Device* drawer, Picture& picture);

}  // namespace toco
