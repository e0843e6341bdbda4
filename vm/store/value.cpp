#include "vm/store/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

namespace toco::store {

Value Value::boolean(bool value) { return {Kind::Bool, value}; }
Value Value::natural(std::uint64_t value) { return {Kind::Number, Number(value)}; }
Value Value::real(double value) { return {Kind::Number, Number(value)}; }
Value Value::text(std::string bytes) {
  return {Kind::Text, std::make_shared<const std::string>(std::move(bytes))};
}
Value Value::blob(std::string bytes) {
  return {Kind::Blob, std::make_shared<const std::string>(std::move(bytes))};
}
Value Value::symbol(std::string_view name) {
  return {Kind::Symbol, std::make_shared<const std::string>(name)};
}

Value Value::integer(std::int64_t value) {
  return value < 0 ? Value(Kind::Number, Number(value)) : natural(static_cast<std::uint64_t>(value));
}

Value Value::cell(std::vector<Item> items) {
  int deepest = 0;
  for (const Item& item : items) deepest = std::max(deepest, item.value.depth_);
  if (deepest >= max_depth) throw Error(fmt::format("a value nests more than {} cells deep", max_depth));
  Value result(Kind::Cell, std::make_shared<const std::vector<Item>>(std::move(items)));
  result.depth_ = deepest + 1;
  return result;
}

void Value::require(Kind kind) const {
  static constexpr std::string_view names[] = {"none",   "a bool",   "a number", "a text",
                                               "a blob", "a symbol", "a cell"};
  if (kind == kind_) return;
  throw Damaged(fmt::format("{} stands where {} should", names[static_cast<int>(kind_)],
                            names[static_cast<int>(kind)]));
}

bool Value::as_bool() const {
  require(Kind::Bool);
  return std::get<bool>(data_);
}

Number Value::as_number() const {
  require(Kind::Number);
  return std::get<Number>(data_);
}

std::uint64_t Value::as_natural() const {
  const Number number = as_number();
  if (!std::holds_alternative<std::uint64_t>(number)) throw Damaged("a number is negative or not whole");
  return std::get<std::uint64_t>(number);
}

std::int64_t Value::as_integer() const {
  const Number number = as_number();
  if (const auto* negative = std::get_if<std::int64_t>(&number)) return *negative;
  if (as_natural() > std::numeric_limits<std::int64_t>::max()) throw Damaged("a number is too large");
  return static_cast<std::int64_t>(as_natural());
}

const std::string& Value::bytes(Kind kind) const {
  require(kind);
  return *std::get<Bytes>(data_);
}

const std::vector<Item>& Value::items() const {
  require(Kind::Cell);
  return *std::get<Items>(data_);
}

const Value* Value::find(std::string_view key) const {
  const auto found = std::ranges::find(items(), key, &Item::key);
  return found == items().end() ? nullptr : &found->value;
}

const Value& Value::at(std::string_view key) const {
  const Value* value = find(key);
  if (value == nullptr) throw Damaged(fmt::format("a cell lacks its `{}`", key));
  return *value;
}

bool operator==(const Value& a, const Value& b) {
  if (a.kind_ != b.kind_) return false;
  const auto bits = [](auto number) { return std::bit_cast<std::uint64_t>(number); };
  switch (a.kind_) {
    case Kind::None: return true;
    case Kind::Bool: return a.as_bool() == b.as_bool();
    case Kind::Number:
      return a.as_number().index() == b.as_number().index() &&
             std::visit(bits, a.as_number()) == std::visit(bits, b.as_number());
    case Kind::Text:
    case Kind::Blob:
    case Kind::Symbol: return a.bytes(a.kind_) == b.bytes(b.kind_);
    case Kind::Cell: return &a.items() == &b.items() || a.items() == b.items();
  }
  return false;
}

}  // namespace toco::store
