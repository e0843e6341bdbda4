#pragma once

#include <memory>

#include "runtime/vulkan/presenter.h"
#include "runtime/window.h"

namespace toco {

/// The Vulkan device that draws into a window, and computes for its game.
class Graphics {
 public:
  /// `window` must outlive it.
  /// @throws Error with advice if there is no driver.
  explicit Graphics(const Window& window);

  /// It may be kept for longer than this object.
  [[nodiscard]] const std::shared_ptr<const vulkan::Device>& device() const { return device_; }
  vulkan::Presenter& presenter() { return *presenter_; }

  /// Takes a new device and presenter, in place of ones that have failed.
  void restart();

 private:
  std::shared_ptr<const vulkan::Instance> instance_;
  vulkan::Handle<VkSurfaceKHR, VkInstance> surface_;
  std::shared_ptr<const vulkan::Device> device_;
  std::unique_ptr<vulkan::Presenter> presenter_;
};

}  // namespace toco
