#include "vm/heap.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "tests/vm/arrays.h"
#include "vm/error.h"

namespace toco {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Scalar four_floats[] = {Scalar::F32, Scalar::F32, Scalar::F32, Scalar::F32};

std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

TEST(Heap, ArraysOfAllSizesKeepTheirBytesAndHaveSlack) {
  Heap heap;
  std::mt19937 random(1);
  std::vector<OwnedArray> live(64);
  for (int round = 0; round < 3000; ++round) {
    const std::size_t at = random() % live.size();
    if (live[at] != nullptr) {
      ASSERT_EQ(as_text(live[at].get()).find_first_not_of(static_cast<char>(at)), std::string_view::npos);
    }
    const auto length = static_cast<std::int32_t>(random() % (2U << random() % 22));
    live[at].reset(heap.allocate(heap.layout(Scalar::U8), extent_1d(length)));
    Array& array = *live[at];
    ASSERT_EQ(address(&array) % 64, 0U);
    ASSERT_GE(array.block_bytes(), sizeof(Array) + array.capacity);
    std::memset(array.column(0), static_cast<int>(at), array.capacity);
    const volatile std::byte* data = array.column(0);
    [[maybe_unused]] const std::byte before = *(data - array_slack);
    [[maybe_unused]] const std::byte after = data[array.capacity + array_slack - 1];
  }
  live.clear();
  EXPECT_EQ(heap.live_bytes(), 0U);
}

TEST(Heap, SteadyTicksAskTheSystemForNothing) {
  Heap heap;
  const Layout* layout = heap.layout(four_floats);
  std::mt19937 random(2);
  for (const std::int32_t typical : {10, 5000, 2'000'000}) {
    OwnedArray state;
    const auto run_ticks = [&] {
      for (int tick = 0; tick < 300; ++tick) {
        state.reset(
            heap.allocate(layout, extent_1d(typical + static_cast<std::int32_t>(random() % (typical / 4)))));
      }
    };
    run_ticks();
    const std::size_t warm = heap.system_allocations();
    run_ticks();
    EXPECT_EQ(heap.system_allocations(), warm) << typical;
  }
}

TEST(Heap, ColumnsAreAlignedAndFallInDifferentCacheSets) {
  for (const std::int32_t length : {1024, 2048, 49152, 1 << 20}) {
    Heap heap;
    std::set<std::uintptr_t> sets;
    for (int copy = 0; copy < 3; ++copy) {
      const Array* array = heap.allocate(heap.layout(four_floats), extent_1d(length));
      for (std::size_t c = 0; c < 4; ++c) {
        EXPECT_EQ(address(array->column(c)) % 64, 0U);
        sets.insert(address(array->column(c)) % 4096);
      }
    }
    EXPECT_EQ(sets.size(), 12U) << length;
  }
}

TEST(Heap, RefusesTooManyItemsWithoutOverflow) {
  Heap heap;
  const Layout* layout = heap.layout(Scalar::U8);
  EXPECT_THAT([&] { heap.allocate(layout, {65536, 65536, unused_size}); },
              ThrowsMessage<LimitError>(HasSubstr("65536 x 65536 items")));
  EXPECT_THROW(heap.allocate(layout, {1 << 30, 1 << 30, 16}), LimitError);
  EXPECT_THROW(heap.allocate(layout, extent_1d(0), INT64_MAX), LimitError);
  EXPECT_EQ(heap.system_allocations(), 0U);
  const Array* flat = heap.allocate(layout, {1 << 30, 1 << 30, 0});
  EXPECT_EQ(flat->length, 0);
  EXPECT_EQ(flat->extent[1], 1 << 30);
}

TEST(Heap, TheLimitCountsOnlyLiveArrays) {
  Heap heap(std::size_t{10} << 20);
  const auto six_mebibytes = [&] { return heap.allocate(heap.layout(Scalar::U8), extent_1d(6 << 20)); };
  Array* first = six_mebibytes();
  EXPECT_THAT(six_mebibytes, ThrowsMessage<LimitError>(HasSubstr("memory limit of 10 MiB")));
  release(first);
  EXPECT_EQ(six_mebibytes(), first);
}

TEST(Heap, ReleasesNestedArrays) {
  Heap heap;
  Array* shared = heap.text("shared");
  release(make_array<Array*>(heap, Scalar::Ref, {retain(shared), nullptr, heap.text("own")}));
  EXPECT_EQ(as_text(shared), "shared");
  EXPECT_EQ(heap.live_bytes(), shared->block_bytes());
  const Array* fresh = heap.allocate(heap.layout(Scalar::Ref), extent_1d(3));
  EXPECT_THAT(fresh->items<Array*>(0).front(), nullptr);
  EXPECT_THAT(fresh->items<Array*>(0).back(), nullptr);
}

}  // namespace
}  // namespace toco
