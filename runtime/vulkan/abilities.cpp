#include "runtime/vulkan/abilities.h"

#include <fmt/core.h>

#include <string_view>

#include "vm/error.h"

namespace toco::vulkan {

void require_abilities(const Device& device, const Shader& shader) {
  const auto refuse = [&](std::string_view need) {
    throw Error(
        fmt::format("a shader needs {}, which this GPU ({}) lacks", need, device.properties().deviceName));
  };
  if ((shader.code().needs & kernels::NeedInt64) != 0 && !device.abilities().int64)
    refuse("64-bit integers (as `sin`, `cos` and `tan` do)");
  if ((shader.code().needs & kernels::NeedFloat64) != 0 && !device.abilities().float64)
    refuse("64-bit floats");
  if (shader.signature().arrays > device.properties().limits.maxPerStageDescriptorStorageBuffers)
    refuse(fmt::format("room for {} arrays", shader.signature().arrays));
}

}  // namespace toco::vulkan
