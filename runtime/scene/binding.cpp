#include "runtime/scene/binding.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "vm/error.h"

namespace toco::scene {
namespace {

[[noreturn]] void refuse(const Type& found, std::string_view wanted) {
  throw Error(fmt::format("a scene in `screen` has {} where std.stage has {}; make its parts with std.scene",
                          to_string(found), wanted));
}

}  // namespace

Place Place::operator[](std::string_view path) const {
  if (type == nullptr) return {};
  if (type->kind != TypeKind::Record && type->kind != TypeKind::Enum) refuse(*type, "a record");
  const std::size_t dot = path.find('.');
  const Field* field = type->find(path.substr(0, dot));
  if (field == nullptr) return {};
  const Place inner{field->type, leaf + field->first_leaf};
  return dot == std::string_view::npos ? inner : inner[path.substr(dot + 1)];
}

Place Place::items() const {
  if (type == nullptr) return {};
  if (type->kind != TypeKind::Array || type->rank != 1) refuse(*type, "an array");
  return {type->item, 0};
}

void Binder::add(Place place, std::string_view type, const void* member) {
  if (place.type == nullptr) return;
  if (to_string(*place.type) != type || place.type->kind == TypeKind::Enum) refuse(*place.type, type);
  const auto offset = static_cast<std::size_t>(static_cast<const std::byte*>(member) - base_);
  leaves_->push_back({place.leaf, offset, place.type->leaves.front()});
}

void Binder::add_each(std::string_view path, std::string_view names, std::string_view type,
                      const void* member) {
  for (std::size_t k = 0; k < names.size(); ++k)
    add(record_[path][names.substr(k, 1)], type, static_cast<const std::byte*>(member) + k * sizeof(float));
}

void Binder::list(std::string_view path, const Array*& member) {
  const Place place = record_[path];
  if (place.items().type != nullptr) add(place, to_string(*place.type), static_cast<const void*>(&member));
}

void Binder::handle(std::string_view path, std::string_view payload, const Array*& member) {
  add(record_[path]["(opaque)"], payload, static_cast<const void*>(&member));
}

bool read_leaves(const std::vector<Binder::Leaf>& leaves, const Array& array, std::size_t item, void* row) {
  bool finite = true;
  for (const Binder::Leaf& leaf : leaves) {
    std::byte* member = static_cast<std::byte*>(row) + leaf.offset;
    const std::byte* column = array.column(leaf.column);
    if (leaf.type == Scalar::F32) {
      float number = 0;
      std::memcpy(&number, column + item * sizeof number, sizeof number);
      std::memcpy(member, &number, sizeof number);
      finite &= std::abs(number) <= max_number;
    } else {
      const std::size_t size = size_of(leaf.type);
      std::memcpy(member, column + item * size, size);
    }
  }
  return finite;
}

}  // namespace toco::scene
