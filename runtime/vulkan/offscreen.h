#pragma once

#include "runtime/draw/draw_list.h"
#include "runtime/draw/png.h"
#include "runtime/vulkan/device.h"

namespace toco::vulkan {

/// Draws the list into a texture, waits, and reads the pixels back.
Bitmap draw_offscreen(const Device& device, const DrawList& list);

}  // namespace toco::vulkan
