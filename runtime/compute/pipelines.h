#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "runtime/vulkan/device.h"
#include "vm/gpu.h"

namespace toco::compute {

/// The compute pipelines of a device, one for each distinct SPIR-V.
class Pipelines {
 public:
  /// What all kernels with the same number of buffers share.
  struct Layout {
    std::size_t buffers = 0;
    vulkan::Handle<VkDescriptorSetLayout> set;
    vulkan::Handle<VkPipelineLayout> pipeline;
  };
  struct Pipeline {
    const Layout* layout = nullptr;
    vulkan::Handle<VkPipeline> handle;
  };

  explicit Pipelines(const vulkan::Device& device) : device_(device.get()) {}

  /// As `Gpu::kernel`.
  Gpu::Kernel find_or_make(std::span<const std::uint32_t> spirv, std::size_t buffers);
  const Pipeline& operator[](Gpu::Kernel kernel) const {
    return pipelines_[static_cast<std::size_t>(kernel)];
  }

 private:
  const Layout& layout(std::size_t buffers);

  VkDevice device_;
  std::map<std::size_t, Layout> layouts_;
  std::vector<Pipeline> pipelines_;
  std::map<std::size_t, std::map<std::string, Gpu::Kernel, std::less<>>> by_buffers_and_code_;
};

}  // namespace toco::compute
