#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/vulkan/handle.h"
#include "vm/error.h"

namespace toco::vulkan {

/// Its message says why there is no Vulkan driver, how to get one, and how to run a game without one.
class NoDriver : public Error {
 public:
  explicit NoDriver(const std::string& diagnosis)
      : Error(diagnosis + ", or run with --headless and no --screenshot, which needs none"),
        diagnosis_size_(diagnosis.size()) {}

  /// The message without the last of these.
  [[nodiscard]] std::string diagnosis() const { return {what(), diagnosis_size_}; }

 private:
  std::size_t diagnosis_size_;
};

/// @throws NoDriver that gives `cause`.
[[noreturn]] void throw_no_driver(std::string_view cause);

/// The connection to the Vulkan drivers. It asks for Vulkan 1.2, and makes do with 1.0.
///
/// With `TOCO_VALIDATE=1` in the environment it turns on Khronos's validation layer, with its synchronization
/// checks, and prints the layer's warnings and errors to standard error.
class Instance {
 public:
  /// @throws Error with advice if there is no driver, or if validation is asked for and not installed.
  explicit Instance(std::vector<const char*> extensions = {});

  [[nodiscard]] VkInstance get() const { return instance_.get(); }
  /// The latest version of Vulkan that may be used, on a device that has it.
  [[nodiscard]] std::uint32_t version() const { return version_; }

 private:
  struct Destroy {
    void operator()(VkInstance instance) const { vkDestroyInstance(instance, nullptr); }
  };

  std::uint32_t version_;
  std::unique_ptr<VkInstance_T, Destroy> instance_;
  Handle<VkDebugUtilsMessengerEXT, VkInstance> messenger_;
};

/// How many messages the validation layer has given in this process.
int validation_messages();

}  // namespace toco::vulkan
