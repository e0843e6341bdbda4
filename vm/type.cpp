#include "vm/type.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace toco {
namespace {

void add_field_leaves(Type& type) {
  for (Field& field : type.fields) {
    field.first_leaf = type.leaves.size();
    if (field.type == nullptr) continue;
    type.leaves.insert(type.leaves.end(), field.type->leaves.begin(), field.type->leaves.end());
  }
}

/// A type's parts are interned already, so their addresses stand for them, and keys stay short.
std::string key_of(const Type& type) {
  std::string key =
      fmt::format("{} {} {}", static_cast<int>(type.kind), type.rank, static_cast<const void*>(type.item));
  for (const Field& field : type.fields) {
    key += fmt::format(" {}:{} {}", field.name.size(), field.name, static_cast<const void*>(field.type));
  }
  return key;
}

/// Aliases can describe a type whose spelling is exponentially long, so this stops at some length.
void append_name(std::string& out, const Type& type) {
  constexpr std::size_t longest = 2000;
  if (type.is_scalar()) {
    out += name_of(type.scalar());
  } else if (type.kind == TypeKind::Text) {
    out += "text";
  } else if (type.kind == TypeKind::Enum) {
    out += type.name;
  } else if (type.kind == TypeKind::Array) {
    out += '[';
    append_name(out, *type.item);
    out += type.rank == 1 ? "]" : fmt::format(", {}]", type.rank);
  } else {
    out += '{';
    for (const Field& field : type.fields) {
      if (&field != &type.fields.front()) out += ", ";
      if (out.size() > longest) {
        out += "...";
        break;
      }
      out += field.name + ": ";
      append_name(out, *field.type);
    }
    out += '}';
  }
}

}  // namespace

const Field* Type::find(std::string_view field) const {
  const auto found = kind == TypeKind::Record ? std::ranges::lower_bound(fields, field, {}, &Field::name)
                                              : std::ranges::find(fields, field, &Field::name);
  return found != fields.end() && found->name == field ? &*found : nullptr;
}

std::string to_string(const Type& type) {
  std::string name;
  append_name(name, type);
  return name;
}

const Type* TypeTable::scalar(Scalar scalar) {
  const Type*& known = scalars_.at(static_cast<std::size_t>(scalar));
  if (known == nullptr) known = intern({.kind = static_cast<TypeKind>(scalar), .leaves = {scalar}});
  return known;
}

const Type* TypeTable::text() { return intern({.kind = TypeKind::Text, .leaves = {Scalar::Ref}}); }

const Type* TypeTable::array(const Type* item, int rank) {
  return intern({.kind = TypeKind::Array, .item = item, .rank = rank, .leaves = {Scalar::Ref}});
}

const Type* TypeTable::record(std::vector<Field> fields) {
  std::ranges::sort(fields, {}, &Field::name);
  Type type{.kind = TypeKind::Record, .fields = std::move(fields)};
  add_field_leaves(type);
  return intern(std::move(type));
}

const Type* TypeTable::enumeration(std::string name, std::vector<Field> cases) {
  Type type{
      .kind = TypeKind::Enum, .fields = std::move(cases), .name = std::move(name), .leaves = {Scalar::I32}};
  add_field_leaves(type);
  return &types_.emplace_back(std::move(type));
}

const Type* TypeTable::intern(Type type) {
  const Type*& known = interned_[key_of(type)];
  if (known == nullptr) known = &types_.emplace_back(std::move(type));
  return known;
}

}  // namespace toco
