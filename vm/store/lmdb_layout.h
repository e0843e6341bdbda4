// The layout of LMDB's data version 1 on a 64-bit machine, which its public header does not give.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace toco::store::lmdb {

struct PageHeader {
  std::uint64_t number;
  std::uint16_t unused, flags, lower, upper;  ///< In an overflow page, the last two count its pages.
};
struct Tree {
  std::uint32_t page_size;
  std::uint16_t flags, depth;
  std::uint64_t branch_pages, leaf_pages, overflow_pages, entries, root;
};
struct Meta {
  PageHeader header;
  std::uint32_t magic, version;
  std::uint64_t address, map_size;
  Tree free, main;
  std::uint64_t last_page, transaction;
};
struct NodeHeader {
  std::uint16_t low, high, flags, key_size;
};
static_assert(sizeof(std::size_t) == 8 && std::endian::native == std::endian::little);

inline constexpr std::uint32_t lmdb_magic = 0xbeefc0de;
inline constexpr std::uint16_t branch_page = 1, leaf_page = 2, overflow_page = 4, meta_page = 8;
inline constexpr std::uint16_t big_node = 1, tree_node = 2;
inline constexpr std::uint16_t tree_options = 0x7f, integer_keys = 8;
inline constexpr std::uint64_t no_page = ~std::uint64_t{0};

}  // namespace toco::store::lmdb
