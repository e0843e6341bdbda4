#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "tests/gpu/support.h"

namespace toco::testing {
namespace {

using Numbers = std::vector<std::uint32_t>;

Numbers counting(std::size_t count, std::uint32_t first = 0) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

class Device : public GpuTest {
 protected:
  Gpu::Buffer put(const Numbers& numbers) {
    const Gpu::Buffer buffer = gpu->allocate(numbers.size() * 4);
    gpu->upload(buffer, 0, std::as_bytes(std::span(numbers)));
    return buffer;
  }
  Numbers get(Gpu::Buffer buffer, std::size_t count) {
    Numbers numbers(count);
    gpu->download(buffer, 0, std::as_writable_bytes(std::span(numbers)));
    return numbers;
  }
  void free(std::initializer_list<Gpu::Buffer> buffers) {
    for (const Gpu::Buffer buffer : buffers) gpu->free(buffer);
  }
};

TEST_F(Device, RunsAChainInOneSubmissionWithBarriersOnlyBetweenItsLinks) {
  const Gpu::Buffer a = put(counting(1000));
  const Gpu::Buffer b = gpu->allocate(4000);
  const Gpu::Buffer c = gpu->allocate(4000);
  const Gpu::Buffer d = gpu->allocate(4000);
  const GpuCounts before = gpu->counts();
  add(a, b, 1000, 1);
  add(a, c, 1000, 2);
  EXPECT_EQ(gpu->counts().barriers - before.barriers, 1);
  add(c, d, 1000, 3);
  gpu->submit();
  gpu->submit();
  EXPECT_EQ(gpu->counts().barriers - before.barriers, 2);
  EXPECT_EQ(gpu->counts().submissions - before.submissions, 1);
  EXPECT_EQ(gpu->counts().dispatches - before.dispatches, 3);
  EXPECT_EQ(get(b, 1000), counting(1000, 1));
  EXPECT_EQ(get(d, 1000), counting(1000, 5));
  free({a, b, c, d});
}

TEST_F(Device, MovesMoreThanItsStagingHolds) {
  const Numbers numbers = counting((std::size_t{17} << 20) + 3);
  const Gpu::Buffer buffer = put(numbers);
  EXPECT_TRUE(get(buffer, numbers.size()) == numbers);
  free({buffer});
}

TEST_F(Device, MovesSingleBytes) {
  const Gpu::Buffer buffer = put({0, 0});
  const std::array bytes{std::byte{1}, std::byte{2}, std::byte{3}};
  gpu->upload(buffer, 1, bytes);
  gpu->copy(buffer, 2, buffer, 7, 1);
  EXPECT_EQ(get(buffer, 2), (Numbers{0x03020100, 0x02000000}));
  EXPECT_THROW(gpu->upload(buffer, std::size_t{1} << 20, bytes), std::logic_error);
  free({buffer});
}

TEST_F(Device, SubmitsAnEndlessTickInParts) {
  Gpu::Buffer from = put({0});
  Gpu::Buffer to = gpu->allocate(4);
  for (int k = 0; k < 5000; ++k) {
    add(from, to, 1, 1);
    std::swap(from, to);
  }
  EXPECT_EQ(get(from, 1), Numbers{5000});
  free({from, to});
}

TEST_F(Device, ReusesMemoryThatIsFreedWhileWorkIsUnderWay) {
  constexpr std::uint32_t count = 100'000;
  Gpu::Buffer state = put(counting(count));
  std::uint64_t reserved = 0;
  for (int tick = 0; tick < 100; ++tick) {
    const Gpu::Buffer next = gpu->allocate(std::size_t{4} * count);
    add(state, next, count, 1);
    gpu->free(std::exchange(state, next));
    gpu->submit();
    if (tick == 1) reserved = gpu->counts().bytes_reserved;
  }
  EXPECT_EQ(gpu->counts().bytes_reserved, reserved);
  EXPECT_TRUE(get(state, count) == counting(count, 100));
  free({state});
}

TEST_F(Device, AgreesWithTheHostOnRandomWork) {
  struct Both {
    Gpu::Buffer buffer;
    Numbers numbers;
  };
  std::mt19937 random(7);
  const auto fresh = [&] {
    const Numbers numbers = counting(1 + random() % (1U << random() % 17), random());
    return Both{put(numbers), numbers};
  };
  std::vector<Both> all(12);
  std::ranges::generate(all, fresh);
  for (int step = 0; step < 1500; ++step) {
    Both& a = all[random() % all.size()];
    Both& b = all[random() % all.size()];
    const auto count = static_cast<std::uint32_t>(std::min(a.numbers.size(), b.numbers.size()));
    const std::uint32_t addend = random() % 3;
    if (const auto choice = random() % 10; choice == 0) {
      ASSERT_TRUE(get(a.buffer, a.numbers.size()) == a.numbers) << step;
    } else if (choice == 1) {
      gpu->submit();
    } else if (choice < 4 || &a == &b) {
      gpu->free(a.buffer);
      a = fresh();
    } else {
      addend == 0 ? gpu->copy(a.buffer, 0, b.buffer, 0, std::size_t{4} * count)
                  : add(a.buffer, b.buffer, count, addend);
      for (std::size_t k = 0; k < count; ++k) b.numbers[k] = a.numbers[k] + addend;
    }
  }
  for (const Both& both : all) gpu->free(both.buffer);
}

TEST_F(Device, RefusesWhatCannotFitAndStaysWhole) {
  const Gpu::Buffer buffer = put(counting(10));
  EXPECT_THROW(gpu->allocate(std::size_t{1} << 50), DeviceFull);
  EXPECT_EQ(get(buffer, 10), counting(10));
  free({buffer});
}

TEST_F(Device, GivesBackBlocksThatAGrowingArrayHasLeft) {
  for (std::size_t mebibytes = 70; mebibytes < 300; mebibytes += 20)
    gpu->free(gpu->allocate(mebibytes << 20));
  EXPECT_LT(gpu->counts().bytes_reserved, std::size_t{600} << 20);
}

TEST_F(Device, SharesABufferWithLaterCommandsOnItsQueue) {
  const Gpu::Buffer a = put(counting(64));
  const Gpu::Buffer b = gpu->allocate(256);
  const vulkan::Buffer seen(gpu->device(), 256, VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                            vulkan::Buffer::Place::Download);
  for (std::uint32_t frame = 1; frame < 4; ++frame) {
    add(a, b, 64, frame);
    const compute::Range range = gpu->share(b);
    vulkan::Commands commands(gpu->device());
    VkCommandBuffer recording = commands.begin();
    const VkBufferCopy region{range.offset, 0, 256};
    vkCmdCopyBuffer(recording, range.buffer, seen.get(), 1, &region);
    const VkMemoryBarrier copied{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                 VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(recording, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &copied,
                         0, nullptr, 0, nullptr);
    commands.submit();
    add(a, b, 64, 99);
    gpu->submit();
    commands.wait();
    Numbers numbers(64);
    std::memcpy(numbers.data(), seen.data(), 256);
    EXPECT_EQ(numbers, counting(64, frame));
  }
  free({a, b});
}

}  // namespace
}  // namespace toco::testing
