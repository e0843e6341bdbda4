#include "runtime/draw/value_view.h"

#include "vm/residence.h"

namespace toco {

ValueView ValueView::operator[](std::string_view name) const {
  const Field* field = type_ != nullptr ? type_->find(name) : nullptr;
  return field != nullptr ? ValueView(field->type, array_, item_, leaf_ + field->first_leaf) : ValueView();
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

std::string_view ValueView::asset() const {
  return type_ != nullptr && !type_->fields.empty() ? (*this)[type_->fields[0].name].text()
                                                    : std::string_view();
}

std::string_view ValueView::option() const {
  if (type_ == nullptr || type_->kind != TypeKind::Enum) return {};
  return type_->fields.at(word(TypeKind::Enum)).name;
}

ValueView ValueView::first() const {
  if (length() == 0) return {};
  to_host(array());
  return {type_->item, array(), 0};
}

}  // namespace toco
