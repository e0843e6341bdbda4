// Between values of the language's other types and a `value`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "vm/heap.h"
#include "vm/type.h"
#include "vm/values/encoding.h"

namespace toco::values {

constexpr std::string_view type_name = "value";

/// A new `value` type: an enum with one case, which no program can name, that holds the bytes as a text.
const Type* make_value_type(TypeTable& types);
bool is_value_type(const Type& type);
/// Whether it or any part of it is a `value`.
bool holds_value(const Type& type);
/// The `value` with these leaves, which must stay.
View view_of(const Word* leaves);

/// What an `f32` becomes. Either way it converts back to the same one.
enum class Floats : std::uint8_t {
  AsPrinted,  ///< The double with the same shortest digits, so that 0.1 stays 0.1.
  Widened,    ///< The double that is equal to it, which is much faster.
};

/// A record is a cell with keys, an array is one without, a grid is a cell of rows, and a `[u8]` is a blob.
/// An enum's bare case is a symbol, and any other is a cell with one key.
/// @throws LimitError
void write_typed(Writer& out, const Type& type, const Word* leaves, Floats floats);

/// The reverse, into `leaves`, which are zeros. It also takes what a trip through JSON makes of such a value,
/// and passes over keys that a record lacks. Gives nothing if the value fits, and the caller then owns the
/// `Ref`s. Otherwise the leaves stay zero, and it gives a message, whose path starts with `name`.
/// @throws LimitError, after which the heap may hold arrays that nothing refers to.
[[nodiscard]] std::string read_typed(const View& value, const Type& type, Heap& heap, Word* leaves,
                                     std::string_view name = {});

}  // namespace toco::values
