#include "runtime/graphics.h"

namespace toco {

Graphics::Graphics(const Window& window)
    : instance_(std::make_shared<const vulkan::Instance>(window.vulkan_extensions())),
      surface_(window.create_surface(instance_->get())) {
  restart();
}

void Graphics::restart() {
  presenter_.reset();
  device_.reset();
  device_ = {new vulkan::Device(*instance_, surface_.get()),
             [instance = instance_](const vulkan::Device* device) { delete device; }};
  presenter_ = std::make_unique<vulkan::Presenter>(*device_, surface_.get());
}

}  // namespace toco
