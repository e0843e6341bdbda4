// Reads the records in a program's arrays into structs, finding their fields by name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <string_view>
#include <vector>

#include "vm/array.h"
#include "vm/residence.h"
#include "vm/type.h"

namespace toco::scene {

/// Floats beyond this count as infinite, so that the product of three is still a float.
constexpr float max_number = 1e12F;

/// A value among the leaves of an array's item. Its type is null if the program's std.stage lacks it.
struct Place {
  const Type* type = nullptr;
  std::size_t leaf = 0;

  /// A field or a case's payload; several names are joined by dots.
  [[nodiscard]] Place operator[](std::string_view path) const;
  /// The items of the array that is here.
  [[nodiscard]] Place items() const;
};

/// Says which field goes into which member of a struct. A field that is missing leaves its member as it
/// starts. Each method throws `Error` if the field has another type.
class Binder {
 public:
  /// One leaf's place in the struct.
  struct Leaf {
    std::size_t column = 0;
    std::size_t offset = 0;
    Scalar type = Scalar::F32;
  };

  Binder(Place record, const void* base, std::vector<Leaf>& leaves)
      : record_(record), base_(static_cast<const std::byte*>(base)), leaves_(&leaves) {}

  void operator()(std::string_view path, float& member) { add(record_[path], "f32", &member); }
  void operator()(std::string_view path, std::uint32_t& member) { add(record_[path], "u32", &member); }
  void operator()(std::string_view path, std::int32_t& member) { add(record_[path], "i32", &member); }
  void operator()(std::string_view path, bool& member) { add(record_[path], "bool", &member); }
  void operator()(std::string_view path, glm::ivec2& member) { add_each(path, "xy", "i32", &member); }
  void operator()(std::string_view path, glm::vec2& member) { add_each(path, "xy", "f32", &member); }
  void operator()(std::string_view path, glm::vec3& member) { add_each(path, "xyz", "f32", &member); }
  void operator()(std::string_view path, glm::vec4& member) { add_each(path, "xyzw", "f32", &member); }
  void color(std::string_view path, glm::vec4& member) { add_each(path, "rgba", "f32", &member); }
  /// A text, or an array of the type that is written so.
  void array(std::string_view path, std::string_view type, const Array*& member) {
    add(record_[path], type, static_cast<const void*>(&member));
  }
  /// An array of records.
  void list(std::string_view path, const Array*& member);
  /// What an `asset` or a `shader` holds, whose type is written as `payload`.
  void handle(std::string_view path, std::string_view payload, const Array*& member);

 private:
  void add(Place place, std::string_view type, const void* member);
  void add_each(std::string_view path, std::string_view names, std::string_view type, const void* member);

  Place record_;
  const std::byte* base_;
  std::vector<Leaf>* leaves_;
};

/// Fills a struct from one item. False if one of its floats is NaN or infinite.
bool read_leaves(const std::vector<Binder::Leaf>& leaves, const Array& array, std::size_t item, void* row);

/// Reads records as `Row`s, which are plain data.
template <class Row>
class Binding {
 public:
  /// `describe` gets a `Binder` and a `Row`, and binds that row's members.
  Binding(Place record, void (*describe)(Binder&, Row&)) {
    Row sample{};
    Binder binder(record, &sample, leaves_);
    describe(binder, sample);
  }

  /// False if one of the item's floats is NaN or infinite. The host must have the array.
  bool read(const Array& array, std::size_t item, Row& row) const {
    return read_leaves(leaves_, array, item, &row);
  }

  /// Calls `visit` with each item whose floats are finite.
  template <class Visit>
  void each(const Array* array, const Visit& visit) const {
    to_host(array);
    for (std::int32_t item = 0; item < length_of(array); ++item) {
      Row row{};
      if (read(*array, static_cast<std::size_t>(item), row)) visit(row);
    }
  }

 private:
  std::vector<Binder::Leaf> leaves_;
};

}  // namespace toco::scene
