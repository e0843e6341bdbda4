// Reading the commands in an output by the names of their fields. A project may carry an older or an edited
// copy of a std module, so a part that is missing, or of another type, gives a fallback and is never a fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "vm/array.h"
#include "vm/type.h"

namespace toco {

/// An item of an array, or a part of one. It borrows the array.
class Item {
 public:
  Item() = default;
  Item(const Type* type, const Array* array, std::size_t index, std::size_t column = 0)
      : type_(type), array_(array), index_(index), column_(column) {}

  /// A record's field, or the payload of an enum's case if that is the chosen one.
  Item operator[](std::string_view name) const;
  [[nodiscard]] bool exists() const { return type_ != nullptr; }

  /// The name of an enum's case.
  [[nodiscard]] std::string_view chosen() const;
  [[nodiscard]] std::string_view text() const;
  /// The path in an asset's handle.
  [[nodiscard]] std::string_view asset_path() const;
  /// An `f32`, or the fallback if it is not finite.
  [[nodiscard]] float number(float fallback = 0) const;
  /// The bits of an integer or a bool.
  [[nodiscard]] Word bits() const;
  /// An `[f32]`.
  [[nodiscard]] std::span<const float> numbers() const;

 private:
  [[nodiscard]] bool is(TypeKind kind) const { return type_ != nullptr && type_->kind == kind; }
  [[nodiscard]] Word word() const { return array_->get(column_, index_); }

  const Type* type_ = nullptr;
  const Array* array_ = nullptr;
  std::size_t index_ = 0;
  std::size_t column_ = 0;
};

/// The items of an array.
class Items {
 public:
  Items() = default;
  /// `leaves` are those of a value of the array type `type`, or null for no items.
  Items(const Type& type, const Word* leaves)
      : item_(type.item), array_(leaves != nullptr ? as_array(*leaves) : nullptr) {}

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(length_of(array_)); }
  Item operator[](std::size_t index) const { return {item_, array_, index}; }

 private:
  const Type* item_ = nullptr;
  const Array* array_ = nullptr;
};

}  // namespace toco
