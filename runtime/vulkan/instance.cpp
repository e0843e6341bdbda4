#include "runtime/vulkan/instance.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "vm/error.h"

namespace toco::vulkan {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

std::atomic<int>& message_count() {
  static std::atomic<int> count = 0;
  return count;
}

VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                      VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                      const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
  ++message_count();
  fmt::print(stderr, "vulkan: {}\n", data->pMessage);
  return VK_FALSE;
}

bool validation_wanted() {
  const char* setting = std::getenv("TOCO_VALIDATE");
  return setting != nullptr && *setting != '\0' && std::string_view(setting) != "0";
}

void require_validation_layer() {
  const auto layers = list_of<VkLayerProperties>(vkEnumerateInstanceLayerProperties);
  if (std::ranges::none_of(layers, [](const VkLayerProperties& layer) {
        return std::string_view(layer.layerName) == validation_layer;
      })) {
    throw Error(
        "TOCO_VALIDATE is set, but Vulkan's validation layer is not installed. Install it (on Debian and "
        "Ubuntu: "
        "`sudo apt install vulkan-validationlayers`), or unset the variable");
  }
}

template <class Function>
Function find_function(VkInstance instance, const char* name) {
  return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

std::uint32_t usable_version() {
  std::uint32_t version = VK_API_VERSION_1_0;
  if (const auto ask = find_function<PFN_vkEnumerateInstanceVersion>(nullptr, "vkEnumerateInstanceVersion"))
    ask(&version);
  return std::min(version, VK_API_VERSION_1_2);
}

}  // namespace

void throw_no_driver(std::string_view cause) {
  throw NoDriver(fmt::format(
      "no usable Vulkan driver: {}. Install the driver for your graphics card (on Debian and Ubuntu, "
      "`sudo apt install mesa-vulkan-drivers` covers AMD, Intel and machines with no GPU)",
      cause));
}

Instance::Instance(std::vector<const char*> extensions) : version_(usable_version()) {
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Toco", .apiVersion = version_};
  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType =
          VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = report};
  const VkValidationFeatureEnableEXT synchronization =
      VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  // The messenger in this chain hears about making and destroying the instance, such as leaked objects.
  const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .pNext = &messenger,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronization};

  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  const bool validate = validation_wanted();
  if (validate) {
    require_validation_layer();
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    info.pNext = &features;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &validation_layer;
  }
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();

  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw_no_driver("none was found");
  if (result == VK_ERROR_EXTENSION_NOT_PRESENT) throw_no_driver("none supports this display");
  if (result == VK_ERROR_INITIALIZATION_FAILED) throw_no_driver("it failed to start");
  check(result, "start");
  instance_.reset(instance);

  if (validate) {
    messenger_ =
        make(instance,
             find_function<PFN_vkCreateDebugUtilsMessengerEXT>(instance, "vkCreateDebugUtilsMessengerEXT"),
             find_function<PFN_vkDestroyDebugUtilsMessengerEXT>(instance, "vkDestroyDebugUtilsMessengerEXT"),
             messenger, "listen to the validation layer");
    fmt::print(stderr, "vulkan: validation is on\n");
  }
}

int validation_messages() { return message_count(); }

}  // namespace toco::vulkan
