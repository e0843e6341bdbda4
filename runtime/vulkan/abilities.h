#pragma once

#include "runtime/vulkan/device.h"
#include "vm/shader.h"

namespace toco::vulkan {

/// @throws Error, naming what the device lacks, if it cannot run the shader.
void require_abilities(const Device& device, const Shader& shader);

}  // namespace toco::vulkan
