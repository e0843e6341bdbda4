// Whether a run gets a GPU, and which.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "vm/gpu.h"

namespace toco {

class Session;
namespace vulkan {
class Device;
}

/// False if this computer surely has no real GPU. It loads no driver, so it is quick enough to ask before
/// compiling any program: it is what `CompileOptions::gpu` should be.
bool may_have_gpu();

struct GpuWish {
  /// As `--backend gpu` asks: a software device will do, and having none is an error.
  bool forced = false;
  /// Hears why a GPU that seems to be there is not used. May be empty.
  std::function<void(const std::string&)> warn;
  /// The device that draws. If it is null, one is opened for the purpose.
  std::shared_ptr<const vulkan::Device> device;
};

/// Unless it is forced, null if there is no real GPU.
/// @throws Error with advice if it is forced and there is no device.
std::shared_ptr<Gpu> open_gpu(const GpuWish& wish);

/// Lets a session compute on the GPU that `open_gpu` gives. Unless that is forced, it is opened only once the
/// session has a program with a kernel for it, which a reload may bring.
void choose_gpu(Session& session, const GpuWish& wish);

}  // namespace toco
