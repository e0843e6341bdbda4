#include "vm/array_ops.h"

#include <gmock/gmock.h>

#include <cmath>
#include <deque>
#include <map>
#include <numeric>
#include <random>

#include "tests/vm/arrays.h"

namespace toco {
namespace {

using testing::ElementsAre;

TEST(ArrayOps, AppendingMovesTheItemsOnlyAFewTimes) {
  Heap heap;
  Array* all = nullptr;
  int moves = 0;
  for (int i = 0; i < 10000; ++i) {
    const OwnedArray one(make_array<Array*>(heap, Scalar::Ref, {heap.text(std::to_string(i))}));
    Array* const parts[] = {all, one.get()};
    all = concat(parts);
    moves += all != parts[0] ? 1 : 0;
  }
  EXPECT_LT(moves, 16);
  for (int i = 0; i < 10000; ++i) ASSERT_EQ(as_text(as_array(all->get(0, i))), std::to_string(i));
  release(all);
  EXPECT_EQ(heap.live_bytes(), 0U);
}

TEST(ArrayOps, SharedArraysAreNeverChanged) {
  Heap heap;
  const OwnedArray a(make_ints(heap, {1, 2}));
  Array* const parts[] = {retain(a.get()), nullptr, a.get()};
  const OwnedArray joined(concat(parts));
  EXPECT_THAT(ints_of(joined.get()), ElementsAre(1, 2, 1, 2));
  const OwnedArray copy(make_unique(retain(a.get())));
  EXPECT_NE(copy, a);
  EXPECT_EQ(make_unique(copy.get()), copy.get());
  EXPECT_THAT(ints_of(a.get()), ElementsAre(1, 2));
  EXPECT_EQ(a->references, 1);
}

TEST(ArrayOps, ReserveDoesWithoutSpareRoomNearTheLimit) {
  Heap heap(std::size_t{5} << 20);
  Array* bytes = heap.allocate(heap.layout(Scalar::U8), extent_1d(2 << 20));
  EXPECT_GT(reserve(bytes, (2 << 20) + 1)->capacity, 2 << 20);
}

TEST(ArrayOps, ShrinkGivesBackRoom) {
  Heap heap;
  const OwnedArray small(shrink(reserve(make_ints(heap, {1, 2, 3}), 100000)));
  EXPECT_THAT(ints_of(small.get()), ElementsAre(1, 2, 3));
  EXPECT_LT(heap.live_bytes(), 256U);
}

TEST(ArrayOps, SliceClampsAndFlattenSkipsEmptyParts) {
  Heap heap;
  Array* a = make_ints(heap, {1, 2, 3});
  EXPECT_THAT(ints_of(slice(a, INT64_MIN, 2)), ElementsAre(1, 2));
  EXPECT_THAT(ints_of(slice(a, 2, INT64_MAX)), ElementsAre(3));
  EXPECT_EQ(slice(a, 2, 1), nullptr);
  EXPECT_EQ(slice(nullptr, 0, 5), nullptr);
  const Array* parts =
      make_array<Array*>(heap, Scalar::Ref, {nullptr, a, make_ints(heap, {}), make_ints(heap, {4})});
  EXPECT_THAT(ints_of(flatten(parts)), ElementsAre(1, 2, 3, 4));
}

TEST(ArrayOps, EqualityFollowsTheLanguage) {
  Heap heap;
  const auto floats = [&](float x) {
    return make_array<Array*>(heap, Scalar::Ref, {make_array<float>(heap, Scalar::F32, {x})});
  };
  const Array* nan = floats(NAN);
  EXPECT_FALSE(equal(nan, nan));
  EXPECT_TRUE(equal(floats(0.0F), floats(-0.0F)));
  const Layout* ints = heap.layout(Scalar::I32);
  EXPECT_TRUE(equal(nullptr, heap.allocate(ints, {0, 0, unused_size})));
  EXPECT_FALSE(equal(nullptr, heap.allocate(ints, {3, 0, unused_size})));
  EXPECT_LT(compare_texts(heap.text("z"), heap.text("é")), 0);
  EXPECT_EQ(compare_texts(nullptr, heap.text("")), 0);
}

/// Sorts items with columns of every size, and compares them with what the standard library makes.
template <class T>
void expect_sorts(Scalar scalar, const std::vector<T>& keys) {
  std::vector<std::int32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int a, int b) {
    return keys[a] < keys[b] || (!std::isnan(keys[a]) && std::isnan(keys[b]));
  });

  using enum Scalar;
  constexpr Scalar columns[] = {I32, F32, U32, I32, I32, I32, I32, U8, U64, F64, I64};
  Heap heap;
  OwnedArray items(heap.allocate(heap.layout(columns), extent_1d(static_cast<std::int32_t>(keys.size()))));
  for (std::size_t c = 0; c < std::size(columns); ++c) {
    for (std::size_t i = 0; i < keys.size(); ++i) items->put(c, i, i * (c + 1));
  }
  OwnedArray sorted(sort_by(items.get(), OwnedArray(make_array(heap, scalar, keys)).get()));
  ASSERT_EQ(ints_of(sorted.get()), order) << name_of(scalar) << " " << keys.size();
  for (std::size_t c = 0; c < std::size(columns); ++c) {
    for (std::size_t i = 0; i < keys.size(); ++i) ASSERT_EQ(sorted->get(c, i), items->get(c, order[i]));
  }
  sorted.reset();
  items.reset();
  EXPECT_EQ(heap.live_bytes(), 0U);
}

template <class T>
void expect_sorts_any_range(Scalar scalar) {
  std::mt19937_64 random(3);
  for (const std::size_t count : {0, 1, 2, 48, 49, 700, 3000}) {
    for (const int bits : {1, 7, 13, 20, 31, 40, 64}) {
      const Word base = random() % 2 == 0 ? random() : -(Word{1} << (bits - 1));
      std::vector<T> keys(count);
      for (T& key : keys) key = from_word<T>(base + (random() >> (64 - bits)));
      expect_sorts(scalar, keys);
    }
  }
}

TEST(Sort, IsStableForEveryKeyTypeAndRange) {
  expect_sorts_any_range<std::uint8_t>(Scalar::U8);
  expect_sorts_any_range<std::int32_t>(Scalar::I32);
  expect_sorts_any_range<std::uint32_t>(Scalar::U32);
  expect_sorts_any_range<std::int64_t>(Scalar::I64);
  expect_sorts_any_range<std::uint64_t>(Scalar::U64);
  expect_sorts_any_range<float>(Scalar::F32);
  expect_sorts_any_range<double>(Scalar::F64);
}

TEST(Sort, ZerosTieAndNanGoesLast) {
  std::vector<float> keys;
  for (int copies = 0; copies < 20; ++copies) {
    keys.insert(keys.end(), {NAN, 0.0F, -NAN, INFINITY, -0.0F, -INFINITY, 1e-45F, -1e-45F});
    expect_sorts(Scalar::F32, keys);
  }
}

TEST(Sort, OrdersTextsAndCountsTheirReferences) {
  Heap heap;
  OwnedArray words(
      make_array<Array*>(heap, Scalar::Ref, {heap.text("b"), heap.text("ab"), nullptr, heap.text("a")}));
  OwnedArray sorted(sort_by(words.get(), words.get()));
  words.reset();
  std::vector<std::string_view> found;
  for (const Array* word : sorted->items<Array*>(0)) found.push_back(as_text(word));
  EXPECT_THAT(found, ElementsAre("", "a", "ab", "b"));
  sorted.reset();
  EXPECT_EQ(heap.live_bytes(), 0U);
}

TEST(MatchKeys, PairsEqualKeysInOrder) {
  std::mt19937 random(4);
  for (int round = 0; round < 200; ++round) {
    const std::uint32_t variety = 1U << random() % 12;
    std::vector<std::int32_t> before(random() % 700);
    for (std::int32_t& key : before) key = static_cast<std::int32_t>(random() % variety);
    std::vector<std::int32_t> after(before.begin(),
                                    before.begin() + static_cast<int>(random() % (before.size() + 1)));
    while (random() % 50 != 0) after.push_back(static_cast<std::int32_t>(random() % variety));

    std::map<std::int32_t, std::deque<std::int32_t>> waiting;
    for (std::size_t i = 0; i < before.size(); ++i)
      waiting[before[i]].push_back(static_cast<std::int32_t>(i));
    std::vector<std::int32_t> expected;
    for (const std::int32_t key : after) {
      expected.push_back(waiting[key].empty() ? -1 : waiting[key].front());
      if (!waiting[key].empty()) waiting[key].pop_front();
    }
    Heap heap;
    ASSERT_EQ(ints_of(match_keys(make_ints(heap, before), make_ints(heap, after))), expected);
  }
}

TEST(MatchKeys, ComparesValuesAndNotBits) {
  Heap heap;
  const auto floats = [&](const std::vector<float>& keys) { return make_array(heap, Scalar::F32, keys); };
  EXPECT_THAT(ints_of(match_keys(floats({1, NAN, 0.0F}), floats({-0.0F, -NAN, 2}))), ElementsAre(2, 1, -1));
  const auto refs = [&](const std::vector<Array*>& keys) { return make_array(heap, Scalar::Ref, keys); };
  EXPECT_THAT(ints_of(match_keys(refs({heap.text("a"), nullptr}), refs({heap.text(""), heap.text("a")}))),
              ElementsAre(1, 0));
  EXPECT_THAT(ints_of(match_keys(refs({floats({1}), floats({NAN, 0})}), refs({floats({-NAN, -0.0F})}))),
              ElementsAre(1));
  EXPECT_THAT(ints_of(match_keys(nullptr, floats({1}))), ElementsAre(-1));
}

}  // namespace
}  // namespace toco
