#include "vm/residence.h"

#include <numeric>

#include "tests/gpu/support.h"
#include "vm/array_ops.h"
#include "vm/heap.h"
#include "vm/watch.h"

namespace toco::testing {
namespace {

class Residence : public GpuTest {
 protected:
  OwnedArray counting(std::int32_t length, std::uint32_t first = 0) {
    OwnedArray array(heap.allocate(heap.layout(Scalar::U32), extent_1d(length)));
    std::iota(array->items<std::uint32_t>(0).begin(), array->items<std::uint32_t>(0).end(), first);
    return array;
  }
  /// An array whose own columns hold other numbers than the device's, which count from `first`.
  OwnedArray made_on_device(std::int32_t length, std::uint32_t first) {
    OwnedArray made = counting(length, 555);
    const OwnedArray source = counting(length);
    add(to_device(*gpu, source.get()), write_on_device(*gpu, made.get()), length, first);
    return made;
  }

  Heap heap;
};

TEST_F(Residence, ItemsCrossOnceAndOnlyWhenAskedFor) {
  const GpuCounts before = gpu->counts();
  const OwnedArray array = made_on_device(100, 7);
  EXPECT_FALSE(is_on_host(array.get()));
  EXPECT_EQ(array->get(0, 0), 555);
  to_host(array.get());
  to_host(array.get());
  to_device(*gpu, array.get());
  EXPECT_EQ(array->get(0, 99), 106);
  EXPECT_TRUE(is_on_device(array.get()) && is_on_host(array.get()));
  EXPECT_EQ(gpu->counts().bytes_uploaded - before.bytes_uploaded, 400);
  EXPECT_EQ(gpu->counts().bytes_downloaded - before.bytes_downloaded, 400);
}

TEST_F(Residence, SpareRoomDoesNotCross) {
  const OwnedArray array(
      heap.allocate(heap.layout(std::array{Scalar::U8, Scalar::F64}), extent_1d(3), 100'000));
  for (std::size_t k = 0; k < 6; ++k) array->put(k / 3, k % 3, k);
  const GpuCounts before = gpu->counts();
  to_device(*gpu, array.get());
  write_on_device(*gpu, array.get());
  for (std::size_t k = 0; k < 6; ++k) array->put(k / 3, k % 3, 99);
  to_host(array.get());
  for (std::size_t k = 0; k < 6; ++k) EXPECT_EQ(array->get(k / 3, k % 3), k);
  EXPECT_EQ(gpu->counts().bytes_uploaded - before.bytes_uploaded, 27);
}

TEST_F(Residence, AClaimByTheHostTakesTheItemsOffTheDevice) {
  const OwnedArray array = made_on_device(100, 7);
  EXPECT_TRUE(claim_for_device(*array));
  EXPECT_FALSE(is_on_host(array.get()));
  EXPECT_TRUE(claim(*array));
  EXPECT_FALSE(is_on_device(array.get()));
  EXPECT_EQ(array->get(0, 1), 8);

  to_device(*gpu, array.get());
  Watch& watch = heap.watches().watch(*array);
  watch.dirty.resize(1);
  watch.writes_left = 1;
  EXPECT_TRUE(claim_item(*array, 3));
  EXPECT_FALSE(is_on_device(array.get()));
}

TEST_F(Residence, WholeArrayOperationsSeeTheDevicesItems) {
  EXPECT_TRUE(equal(made_on_device(9, 7).get(), counting(9, 7).get()));
  EXPECT_TRUE(equal(OwnedArray(slice(made_on_device(9, 7).get(), 2, 5)).get(), counting(3, 9).get()));
  const OwnedArray tail = made_on_device(2, 10);
  const OwnedArray joined(concat(std::array{made_on_device(3, 7).release(), tail.get()}));
  EXPECT_FALSE(is_on_device(joined.get()));
  EXPECT_TRUE(equal(joined.get(), counting(5, 7).get()));
}

TEST_F(Residence, ArraysWithinArraysComeAlongAndBuffersGoWithTheirArrays) {
  {
    const OwnedArray outer(heap.allocate(heap.layout(Scalar::Ref), extent_1d(3)));
    for (std::uint32_t k = 0; k < 2; ++k) outer->put(0, k, to_word(made_on_device(4, k).release()));
    const Word word = to_word(outer.get());
    to_host(std::array{Scalar::Ref}, &word);
    EXPECT_EQ(as_array(outer->get(0, 1))->get(0, 3), 4);
  }
  EXPECT_TRUE(heap.residents().empty());
}

}  // namespace
}  // namespace toco::testing
