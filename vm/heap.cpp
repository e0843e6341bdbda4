#include "vm/heap.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "vm/blocks.h"
#include "vm/error.h"
#include "vm/residence.h"
#include "vm/watch.h"

namespace toco {
namespace {

/// More than any machine can map, and small enough that sums of sizes cannot overflow.
constexpr std::size_t largest_limit = std::size_t{1} << 56;

std::string describe_bytes(double bytes) {
  constexpr std::string_view units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < std::size(units); ++unit) bytes /= 1024;
  return fmt::format("{:.4g} {}", bytes, units[unit]);
}

[[noreturn]] void refuse_items(const std::string& count) {
  throw LimitError(fmt::format("an array of {} items is past the limit of {} items", count, max_array_items));
}

[[noreturn]] void refuse_bytes(double wanted, std::size_t live, std::size_t limit) {
  throw LimitError(fmt::format(
      "an array of {}, with {} in use, is past the memory limit of {}; raise it with --memory-limit",
      describe_bytes(wanted), describe_bytes(static_cast<double>(live)),
      describe_bytes(static_cast<double>(limit))));
}

std::int32_t count_items(const Extent& extent) {
  if (extent[1] == unused_size) return extent[0];
  const std::int64_t depth = extent[2] == unused_size ? 1 : extent[2];
  const std::int64_t area = std::int64_t{extent[0]} * extent[1];
  if (depth == 0) return 0;
  if (area <= max_array_items && area * depth <= max_array_items)
    return static_cast<std::int32_t>(area * depth);
  refuse_items(fmt::format("{} x {}", extent[0], extent[1]) + (depth > 1 ? fmt::format(" x {}", depth) : ""));
}

/// A multiple of 64 items starts every column on a cache line. An odd multiple puts up to 16 four-byte
/// columns in different cache sets, and 5 x 64 more than a multiple of 1024 also keeps neighbours far apart
/// in a page.
std::int64_t choose_capacity(const Layout& layout, std::int64_t items) {
  if (items < 256 || layout.columns.size() < 2) return (items + 7) & ~std::int64_t{7};
  if (items < 16384) return ((items + 63) & ~std::int64_t{63}) | 64;
  return items + ((320 - items) & 1023);
}

}  // namespace

/// The limit stands with the watches, which are given up when it is reached.
struct Budget : Watches {
  std::size_t limit = 0;
};

struct Heap::Pools {
  /// Freed small blocks serve only their own size, so more may be mapped than is alive.
  explicit Pools(std::size_t bytes) : blocks(2 * bytes + (std::size_t{64} << 20)) { budget.limit = bytes; }

  /// Arrays that only history still holds are no reason to end a run.
  bool has_room_for(std::size_t bytes) {
    if (live + bytes > budget.limit) [[unlikely]]
      budget.drop_unused();
    return live + bytes <= budget.limit;
  }

  std::size_t live = 0;
  Blocks blocks;
  Budget budget;
  Residents residents;
  std::map<std::vector<Scalar>, Layout> layouts;
  std::array<const Layout*, 9> single_columns{};
};

Heap::Heap(std::size_t limit) : pools_(std::make_unique<Pools>(std::min(limit, largest_limit))) {}

Heap::~Heap() = default;

const Layout* Heap::layout(std::span<const Scalar> columns) {
  const Layout** quick =
      columns.size() == 1 ? &pools_->single_columns[static_cast<std::size_t>(columns[0])] : nullptr;
  if (quick != nullptr && *quick != nullptr) return *quick;
  const auto [found, is_new] = pools_->layouts.try_emplace({columns.begin(), columns.end()});
  Layout& layout = found->second;
  if (is_new) {
    layout.columns = found->first;
    for (const Scalar column : columns) {
      layout.offsets.push_back(layout.item_bytes);
      layout.item_bytes += size_of(column);
      layout.has_refs |= column == Scalar::Ref;
    }
  }
  if (quick != nullptr) *quick = &layout;
  return &layout;
}

Array* Heap::allocate(const Layout* layout, Extent extent, std::int64_t capacity) {
  Pools& pools = *pools_;
  const std::int32_t length = count_items(extent);
  if (capacity > max_array_items) refuse_items(std::to_string(capacity));
  capacity = choose_capacity(*layout, std::max<std::int64_t>(capacity, length));

  std::size_t bytes = 0;
  if (__builtin_mul_overflow(layout->item_bytes, capacity, &bytes) || bytes > pools.budget.limit ||
      !pools.has_room_for(bytes = Blocks::round_up(sizeof(Array) + bytes))) {
    refuse_bytes(static_cast<double>(layout->item_bytes) * static_cast<double>(capacity), pools.live,
                 pools.budget.limit);
  }
  auto* array = new (pools.blocks.take(bytes)) Array{1, length, extent, capacity, layout, this};
  pools.live += bytes;
  if (layout->has_refs) {
    for (std::size_t c = 0; c < layout->columns.size(); ++c) {
      if (layout->columns[c] == Scalar::Ref) std::ranges::fill(array->items<Array*>(c), nullptr);
    }
  }
  return array;
}

Array* Heap::text(std::string_view bytes) {
  if (bytes.size() > max_array_items) refuse_items(std::to_string(bytes.size()));
  Array* text = allocate(layout(Scalar::U8), extent_1d(static_cast<std::int32_t>(bytes.size())));
  std::ranges::copy(bytes, text->items<char>(0).data());
  return text;
}

Watches& Heap::watches() { return pools_->budget; }

std::size_t Heap::limit() const { return pools_->budget.limit; }

Residents& Heap::residents() { return pools_->residents; }

void Heap::clear() {
  auto fresh = std::make_unique<Pools>(pools_->budget.limit);
  fresh->layouts.swap(pools_->layouts);
  pools_ = std::move(fresh);
}

std::size_t Heap::live_bytes() const { return pools_->live; }

std::size_t Heap::system_allocations() const { return pools_->blocks.system_allocations(); }

std::size_t Array::block_bytes() const { return Blocks::round_up(sizeof(Array) + data_bytes()); }

void destroy(Array* array) {
  const Layout& layout = *array->layout;
  if (layout.has_refs) {
    for (std::size_t c = 0; c < layout.columns.size(); ++c) {
      if (layout.columns[c] != Scalar::Ref) continue;
      for (Array* item : array->items<Array*>(c)) release(item);
    }
  }
  Heap::Pools& pools = *array->heap->pools_;
  if (array->resident != 0) [[unlikely]]
    pools.residents.remove(*array);
  const std::size_t bytes = array->block_bytes();
  pools.live -= bytes;
  pools.blocks.give_back(array, bytes);
}

}  // namespace toco
