// The values of inputs as few bytes, which hold no address and no type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "vm/heap.h"
#include "vm/type.h"

namespace toco::rollback {

/// The most bytes of one value that a player sends.
constexpr std::size_t largest_player_value = std::size_t{8} << 10;
/// The most items of its arrays in all, apart from the bytes of texts.
constexpr std::int64_t most_player_items = 512;

/// The value with these leaves. It takes at least a byte, and equal values give equal bytes.
std::string pack(const Type& type, const Word* leaves);

/// The same for one item of an array.
std::string pack_item(const Type& item, const Array& array, std::size_t index);

/// Who a value is from.
enum class Origin : std::uint8_t {
  Player,  ///< It is within the limits above, and its numbers are finite.
  Host,
};

/// Why the bytes are no value of that type from there, as a clause. Empty if they are one. It allocates no
/// array, and its time goes by their length.
std::string fault_of(std::string_view bytes, const Type& type, Origin origin);

/// Fills `leaves`, which are zeros, from bytes that have no fault. The caller owns the `Ref`s.
/// @throws LimitError
void unpack(std::string_view bytes, const Type& type, Heap& heap, std::span<Word> leaves);

}  // namespace toco::rollback
