#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace toco::vulkan {

/// @throws Error that says what could not be done ("create a swapchain") and why, if `result` is a failure.
/// It is a `DeviceLost` or a `DeviceFull` where one of those fits.
void check(VkResult result, std::string_view action);

/// Owns an object of a device or an instance, which must outlive it.
template <class T, class Parent = VkDevice>
class Handle {
 public:
  using Destroy = void (*)(Parent, T, const VkAllocationCallbacks*);

  Handle() = default;
  Handle(Parent parent, T object, Destroy destroy) : parent_(parent), object_(object), destroy_(destroy) {}
  Handle(Handle&& other) noexcept { swap(other); }
  Handle& operator=(Handle&& other) noexcept {
    Handle(std::move(other)).swap(*this);
    return *this;
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (object_ != VK_NULL_HANDLE) destroy_(parent_, object_, nullptr);
  }

  [[nodiscard]] T get() const { return object_; }
  /// For the calls that take an array of one.
  [[nodiscard]] const T* address() const { return &object_; }

 private:
  void swap(Handle& other) noexcept {
    std::swap(parent_, other.parent_);
    std::swap(object_, other.object_);
    std::swap(destroy_, other.destroy_);
  }

  Parent parent_ = VK_NULL_HANDLE;
  T object_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

/// Calls one of the `vkCreate...` functions, and pairs the object with its `vkDestroy...`.
template <class T, class Info, class Parent>
Handle<T, Parent> make(Parent parent,
                       VkResult (*create)(Parent, const Info*, const VkAllocationCallbacks*, T*),
                       void (*destroy)(Parent, T, const VkAllocationCallbacks*), const Info& info,
                       std::string_view action) {
  T object = VK_NULL_HANDLE;
  check(create(parent, &info, nullptr, &object), action);
  return {parent, object, destroy};
}

/// Calls one of the functions that give a count and then fill an array. Empty if it fails.
template <class T, class Function, class... Arguments>
std::vector<T> list_of(Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<T> items(count);
  if (count > 0) function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

}  // namespace toco::vulkan
