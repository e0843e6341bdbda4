#include "tests/gpu/support.h"

namespace toco::testing {
namespace {

constexpr std::uint32_t add_code[] = {
#include "add.comp.inc"
};

/// Holds the device until the last test has run. Drivers and layers may be gone before a static is destroyed.
struct SharedDevice : ::testing::Environment {
  void TearDown() override { gpu.reset(); }

  std::shared_ptr<compute::VulkanGpu> gpu;
  std::string why_none;
};

SharedDevice* const shared =
    static_cast<SharedDevice*>(::testing::AddGlobalTestEnvironment(new SharedDevice));

}  // namespace

void GpuTest::SetUp() {
  messages_before_ = vulkan::validation_messages();
  if (shared->gpu == nullptr && shared->why_none.empty()) {
    try {
      shared->gpu = compute::open_headless_gpu();
    } catch (const DeviceFailure&) {
      throw;
    } catch (const Error& error) {
      shared->why_none = error.what();
    }
  }
  gpu = shared->gpu;
  if (gpu == nullptr) GTEST_SKIP() << shared->why_none;
}

void GpuTest::TearDown() {
  if (gpu != nullptr) gpu->finish();
  EXPECT_EQ(vulkan::validation_messages(), messages_before_);
}

void GpuTest::add(Gpu::Buffer from, Gpu::Buffer to, std::uint32_t count, std::uint32_t addend) const {
  const std::array given{count, addend};
  const std::size_t bytes = std::size_t{4} * count;
  const std::array<Gpu::Binding, 2> bindings{{{from, 0, bytes}, {to, 0, bytes, true}}};
  gpu->dispatch(gpu->kernel(add_code, 2), std::as_bytes(std::span(given)), bindings,
                {(count + 63) / 64, 1, 1});
}

}  // namespace toco::testing
