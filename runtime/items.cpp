#include "runtime/items.h"

#include <cmath>

#include "vm/asset.h"

namespace toco {

Item Item::operator[](std::string_view name) const {
  const bool has_it = is(TypeKind::Record) || (is(TypeKind::Enum) && chosen() == name);
  const Field* field = has_it ? type_->find(name) : nullptr;
  return field != nullptr ? Item(field->type, array_, index_, column_ + field->first_leaf) : Item();
}

std::string_view Item::chosen() const {
  return is(TypeKind::Enum) && word() < type_->fields.size() ? type_->fields[word()].name
                                                             : std::string_view();
}

std::string_view Item::text() const { return is(TypeKind::Text) ? as_text(as_array(word())) : ""; }

std::string_view Item::asset_path() const {
  return is(TypeKind::Enum) && type_->name == Asset::type_name ? (*this)[chosen()].text() : "";
}

float Item::number(float fallback) const {
  return is(TypeKind::F32) && std::isfinite(from_word<float>(word())) ? from_word<float>(word()) : fallback;
}

Word Item::bits() const { return exists() && type_->is_scalar() && !is_float(type_->scalar()) ? word() : 0; }

std::span<const float> Item::numbers() const {
  if (!is(TypeKind::Array) || type_->item->kind != TypeKind::F32 || as_array(word()) == nullptr) return {};
  return static_cast<const Array*>(as_array(word()))->items<float>(0);
}

}  // namespace toco
