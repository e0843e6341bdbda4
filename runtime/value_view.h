// Reading the commands in an output by the names of their fields. A project may carry an older or an edited
// copy of a std module, so a part that is missing, or of another type, reads as zero and is never a fault.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "runtime/geometry.h"
#include "vm/array.h"
#include "vm/type.h"

namespace toco {

/// An item of an array, or a part of one. It borrows the array.
class ValueView {
 public:
  ValueView() = default;
  ValueView(const Type* type, const Array* array, std::size_t item, std::size_t leaf = 0)
      : type_(type), array_(array), item_(item), leaf_(leaf) {}

  [[nodiscard]] bool exists() const { return type_ != nullptr; }
  /// A record's field, or the payload of an enum's case if that is the chosen one.
  ValueView operator[](std::string_view name) const;
  /// The same part of another item of the array.
  [[nodiscard]] ValueView of_item(std::size_t item) const { return {type_, array_, item, leaf_}; }

  [[nodiscard]] bool truth() const { return word(TypeKind::Bool) != 0; }
  [[nodiscard]] std::int32_t integer() const { return from_word<std::int32_t>(word(TypeKind::I32)); }
  [[nodiscard]] std::uint32_t bits() const { return from_word<std::uint32_t>(word(TypeKind::U32)); }
  [[nodiscard]] double number() const { return from_word<float>(word(TypeKind::F32)); }
  /// The bits of a bool, or of an integer of any type.
  [[nodiscard]] Word whole() const;
  /// An `f32`, or the fallback if it is not finite.
  [[nodiscard]] float finite_or(float fallback) const;
  /// An `[f32]`.
  [[nodiscard]] std::span<const float> numbers() const;
  /// Of a `vec2`.
  [[nodiscard]] Vec2 vector() const;
  [[nodiscard]] std::string_view text() const;
  /// The path of an asset's handle.
  [[nodiscard]] std::string_view asset() const;

  /// The name of an enum's case.
  [[nodiscard]] std::string_view option() const;
  /// The position of that name among `names`, or 0.
  template <class Enum>
  [[nodiscard]] Enum option(std::initializer_list<std::string_view> names) const {
    return static_cast<Enum>(static_cast<std::size_t>(std::ranges::find(names, option()) - names.begin()) %
                             names.size());
  }

  /// An array or grid, whose items may be on a device.
  [[nodiscard]] const Array* array() const { return as_array(word(TypeKind::Array)); }
  [[nodiscard]] std::size_t length() const { return static_cast<std::size_t>(length_of(array())); }
  /// The first item of an array, which is brought to the host.
  [[nodiscard]] ValueView first() const;

 private:
  [[nodiscard]] bool is(TypeKind kind) const { return exists() && type_->kind == kind; }
  [[nodiscard]] Word word(TypeKind kind) const { return is(kind) ? array_->get(leaf_, item_) : 0; }

  const Type* type_ = nullptr;
  const Array* array_ = nullptr;
  std::size_t item_ = 0;
  std::size_t leaf_ = 0;
};

/// The items of an array that is on the host.
class Items {
 public:
  Items() = default;
  /// `leaves` are those of a value of the array type `type`, or null for no items.
  Items(const Type& type, const Word* leaves)
      : item_(type.item), array_(leaves != nullptr ? as_array(*leaves) : nullptr) {}

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(length_of(array_)); }
  ValueView operator[](std::size_t index) const { return {item_, array_, index}; }

 private:
  const Type* item_ = nullptr;
  const Array* array_ = nullptr;
};

}  // namespace toco
