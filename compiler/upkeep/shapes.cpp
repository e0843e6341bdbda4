#include "compiler/upkeep/shapes.h"

#include "compiler/versions/ledger.h"

namespace toco::upkeep {

using store::Item;
using store::Kind;
using store::Value;

bool starts_with_key(const Value& value, std::string_view key) {
  return value.kind() == Kind::Cell && !value.items().empty() && value.items()[0].key == key;
}

bool is_definition(const Value& value) {
  if (value.kind() != Kind::Cell || value.items().empty()) return false;
  const Item& first = value.items()[0];
  return !first.key.empty() && first.key != "module" && starts_with_key(first.value, "id") &&
         first.value.at("id").kind() == Kind::Number;
}

Value with(const Value& cell, std::string_view key, const Value& value) {
  std::vector<Item> items = cell.items();
  for (Item& item : items) {
    if (item.key == key) item.value = value;
  }
  return Value::cell(std::move(items));
}

std::vector<Value> steps_from(Value top, const std::function<Value(const store::Hash&)>& get) {
  std::vector<Value> steps;
  while (top.kind() != Kind::None) {
    const Value below = steps.emplace_back(top).at("below");
    top = below.kind() == Kind::None ? below : get(versions::hash_in(below));
  }
  return steps;
}

}  // namespace toco::upkeep
