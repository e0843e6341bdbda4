#include "runtime/screen.h"

#include "runtime/compute/vulkan_gpu.h"
#include "vm/residence.h"

namespace toco {

const vulkan::Device* device_of(const Machine& machine) {
  const auto* gpu = dynamic_cast<const compute::VulkanGpu*>(machine.gpu());
  return gpu != nullptr ? &gpu->device() : nullptr;
}

bool read_screen(const Machine& machine, const OutputSlot& screen, const ScreenPort& port,
                 const vulkan::Device* drawer, Picture& picture) {
  const auto read = [&](const Word* commands, const ScreenPort::Lender& lend) {
    if (commands != nullptr) port.read(as_array(*commands), picture, lend);
    return commands != nullptr;
  };
  if (drawer != nullptr && drawer == device_of(machine)) {
    auto& gpu = dynamic_cast<compute::VulkanGpu&>(*machine.gpu());
    try {
      return read(machine.read_in_place(screen), [&](const Array& array) {
        if (is_on_device(&array) && array.data_bytes() <= gpu.features().max_binding_bytes)
          return gpu.lend(to_device(gpu, &array));
        to_host(&array);
        return std::shared_ptr<const compute::Lease>();
      });
    } catch (const DeviceFailure& failure) {
      machine.lose_gpu(failure);
    }
  }
  return read(machine.read(screen), {});
}

}  // namespace toco
