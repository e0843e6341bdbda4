#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace toco {

/// What one wire or one column of an array holds, once records and enums are split up.
/// `Ref` points to an `Array`, which is also how texts are held.
enum class Scalar : std::uint8_t { Bool, U8, I32, U32, I64, U64, F32, F64, Ref };

/// One scalar's bits, zero-extended (an i32 of -1 is 0xffffffff). All zeros is the zero of every type.
using Word = std::uint64_t;

constexpr bool is_float(Scalar s) { return s == Scalar::F32 || s == Scalar::F64; }
constexpr bool is_integer(Scalar s) { return s >= Scalar::U8 && s <= Scalar::U64; }
constexpr bool is_signed(Scalar s) { return s == Scalar::I32 || s == Scalar::I64; }

/// Bytes in a column. A bool is one byte, 0 or 1.
constexpr std::size_t size_of(Scalar s) {
  if (s == Scalar::Bool || s == Scalar::U8) return 1;
  return s == Scalar::I32 || s == Scalar::U32 || s == Scalar::F32 ? 4 : 8;
}

constexpr std::string_view name_of(Scalar s) {
  constexpr std::string_view names[] = {"bool", "u8", "i32", "u32", "i64", "u64", "f32", "f64", "ref"};
  return names[static_cast<std::size_t>(s)];
}

template <class T>
constexpr Word to_word(T value) {
  if constexpr (sizeof(T) == 8) {
    return std::bit_cast<Word>(value);
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<std::uint32_t>(value);
  } else {
    return static_cast<std::uint8_t>(value);
  }
}

template <class T>
constexpr T from_word(Word word) {
  if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(word);
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<T>(static_cast<std::uint32_t>(word));
  } else {
    return static_cast<T>(word);
  }
}

}  // namespace toco
