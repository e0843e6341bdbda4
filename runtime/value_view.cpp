#include "runtime/value_view.h"

#include <cmath>

#include "vm/residence.h"

namespace toco {

ValueView ValueView::operator[](std::string_view name) const {
  const Field* field = exists() && (!is(TypeKind::Enum) || option() == name) ? type_->find(name) : nullptr;
  return field != nullptr ? ValueView(field->type, array_, item_, leaf_ + field->first_leaf) : ValueView();
}

Word ValueView::whole() const {
  return exists() && type_->is_scalar() && !is_float(type_->scalar()) ? word(type_->kind) : 0;
}

float ValueView::finite_or(float fallback) const {
  return is(TypeKind::F32) && std::isfinite(number()) ? static_cast<float>(number()) : fallback;
}

std::span<const float> ValueView::numbers() const {
  return first().is(TypeKind::F32) ? array()->items<float>(0) : std::span<const float>();
}

Vec2 ValueView::vector() const {
  if (type_ == nullptr || type_->leaves.size() != 2 || type_->leaves[0] != Scalar::F32 ||
      type_->leaves[1] != Scalar::F32)
    return {};
  return {from_word<float>(array_->get(leaf_, item_)), from_word<float>(array_->get(leaf_ + 1, item_))};
}

std::string_view ValueView::text() const {
  const Array* bytes = as_array(word(TypeKind::Text));
  to_host(bytes);
  return as_text(bytes);
}

std::string_view ValueView::asset() const { return (*this)[option()].text(); }

std::string_view ValueView::option() const {
  const Word chosen = word(TypeKind::Enum);
  return is(TypeKind::Enum) && chosen < type_->fields.size() ? type_->fields[chosen].name
                                                             : std::string_view();
}

ValueView ValueView::first() const {
  if (length() == 0) return {};
  to_host(array());
  return {type_->item, array(), 0};
}

}  // namespace toco
