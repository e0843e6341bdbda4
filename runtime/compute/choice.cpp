#include "runtime/compute/choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "runtime/compute/vulkan_gpu.h"
#include "runtime/session.h"

namespace toco {
namespace {

std::shared_ptr<Gpu> open_on(const std::shared_ptr<const vulkan::Device>& device, bool accept_software) {
  if (device == nullptr) return compute::open_headless_gpu(accept_software);
  if (device->is_software() && !accept_software) return nullptr;
  struct Parts {
    std::shared_ptr<const vulkan::Device> device;
    std::optional<compute::VulkanGpu> gpu;
  };
  const auto parts = std::make_shared<Parts>();
  parts->device = device;
  return {parts, &parts->gpu.emplace(*device)};
}

std::shared_ptr<Gpu> do_without(const GpuWish& wish, const std::string& cause) {
  if (wish.forced) throw Error(fmt::format("--backend gpu needs a Vulkan device, but {}", cause));
  if (wish.warn) wish.warn(fmt::format("all runs on the CPU, since {}", cause));
  return nullptr;
}

}  // namespace

bool may_have_gpu() {
  // What the kernel's drivers offer: DRM for most, NVIDIA's own, WSL's, and two of ARM boards.
  constexpr const char* nodes[] = {"/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0", "/dev/kgsl-3d0"};
  std::error_code ignored;
  return std::ranges::any_of(nodes, [&](const char* node) { return std::filesystem::exists(node, ignored); });
}

std::shared_ptr<Gpu> open_gpu(const GpuWish& wish) {
  try {
    return open_on(wish.device, wish.forced);
  } catch (const vulkan::NoDriver& error) {
    return do_without(wish, "there is " + error.diagnosis());
  } catch (const Error& error) {
    return do_without(wish, fmt::format("the GPU did not start: {}", error.what()));
  }
}

void choose_gpu(Session& session, const GpuWish& wish) {
  session.offer_gpu([wish] { return open_gpu(wish); }, wish.forced);
}

}  // namespace toco
