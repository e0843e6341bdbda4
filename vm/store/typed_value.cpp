#include "vm/store/typed_value.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "vm/leaves.h"

namespace toco::store {
namespace {

constexpr std::string_view text_name = "text";

/// Aliases can describe a type whose spelling is exponentially long.
constexpr std::size_t most_type_parts = std::size_t{1} << 18;

Value spell(const Type& type, std::size_t& parts) {
  if (++parts > most_type_parts)
    throw Error("a type of more than " + std::to_string(most_type_parts) + " parts is too large to store");
  if (type.is_scalar()) return Value::symbol(name_of(type.scalar()));
  if (type.kind == TypeKind::Text) return Value::symbol(text_name);
  if (type.kind == TypeKind::Array)
    return Value::cell({{"array", spell(*type.item, parts)}, {"rank", Value::integer(type.rank)}});
  std::vector<Item> items;
  for (const Field& field : type.fields)
    items.push_back({field.name, field.type != nullptr ? spell(*field.type, parts) : Value()});
  const Value fields = Value::cell(std::move(items));
  if (type.kind == TypeKind::Record) return Value::cell({{"record", fields}});
  return Value::cell({{"enum", fields}, {"name", Value::text(type.name)}});
}

std::vector<Field> fields_from_value(const Value& value, bool are_cases, TypeTable& types) {
  std::vector<Field> fields;
  std::set<std::string_view> names;
  for (const Item& item : value.items()) {
    if (!names.insert(item.key).second) throw Damaged("a type has two fields of one name");
    const bool bare = are_cases && item.value.kind() == Kind::None;
    fields.push_back({item.key, bare ? nullptr : type_from_value(item.value, types)});
  }
  return fields;
}

Word canonical(Scalar scalar, Word word) {
  if (scalar == Scalar::F32 && std::isnan(from_word<float>(word))) return 0x7fc00000;
  if (scalar == Scalar::F64 && std::isnan(from_word<double>(word))) return 0x7ff8000000000000;
  return word;
}

Value scalar_to_value(Scalar scalar, Word word) {
  word = canonical(scalar, word);
  if (scalar == Scalar::Bool) return Value::boolean(word != 0);
  if (scalar == Scalar::F32) return Value::real(from_word<float>(word));
  if (scalar == Scalar::F64) return Value::real(from_word<double>(word));
  if (scalar == Scalar::I32) return Value::integer(from_word<std::int32_t>(word));
  return scalar == Scalar::I64 ? Value::integer(from_word<std::int64_t>(word)) : Value::natural(word);
}

template <class T>
T narrow(auto number) {
  if (!std::in_range<T>(number)) throw Damaged("a number does not fit its type");
  return static_cast<T>(number);
}

Word scalar_from_value(const Value& value, Scalar scalar) {
  if (scalar == Scalar::Bool) return to_word(value.as_bool());
  if (is_float(scalar)) {
    const Number number = value.as_number();
    const auto* real = std::get_if<double>(&number);
    if (real == nullptr) throw Damaged("an integer stands where a float should");
    return scalar == Scalar::F32 ? to_word(static_cast<float>(*real)) : to_word(*real);
  }
  if (scalar == Scalar::U8) return narrow<std::uint8_t>(value.as_natural());
  if (scalar == Scalar::U32) return narrow<std::uint32_t>(value.as_natural());
  if (scalar == Scalar::I32) return to_word(narrow<std::int32_t>(value.as_integer()));
  return scalar == Scalar::I64 ? to_word(value.as_integer()) : value.as_natural();
}

Value numbers_to_value(const Array& array, std::size_t column) {
  const Scalar scalar = array.layout->columns[column];
  const std::size_t size = size_of(scalar);
  std::string bytes(reinterpret_cast<const char*>(array.column(column)), array.length * size);
  for (std::size_t index = 0; is_float(scalar) && index * size < bytes.size(); ++index) {
    const Word word = array.get(column, index);
    if (const Word plain = canonical(scalar, word); plain != word)
      std::memcpy(&bytes[index * size], &plain, size);
  }
  return Value::blob(std::move(bytes));
}

void numbers_from_value(const Value& value, Array& array, std::size_t column) {
  const std::string& bytes = value.as_blob();
  if (bytes.size() != array.length * size_of(array.layout->columns[column]))
    throw Damaged("an array has a column of another length");
  std::ranges::copy(bytes, reinterpret_cast<char*>(array.column(column)));
}

/// The items of the part of type `type` whose leaves start at `column`.
Value column_to_value(const Type& type, const Array& array, std::size_t column) {
  if (type.is_scalar()) return numbers_to_value(array, column);
  std::vector<Item> items;
  if (type.kind == TypeKind::Record) {
    for (const Field& field : type.fields)
      items.push_back({field.name, column_to_value(*field.type, array, column + field.first_leaf)});
    return Value::cell(std::move(items));
  }
  std::vector<Word> leaves(type.leaves.size());
  for (std::int32_t index = 0; index < array.length; ++index) {
    for (std::size_t k = 0; k < leaves.size(); ++k) leaves[k] = array.get(column + k, index);
    items.push_back({{}, to_value(type, leaves.data())});
  }
  return Value::cell(std::move(items));
}

void column_from_value(const Value& value, const Type& type, Array& array, std::size_t column) {
  if (type.is_scalar()) {
    numbers_from_value(value, array, column);
    const auto is_bool = [](std::uint8_t byte) { return byte <= 1; };
    if (type.kind == TypeKind::Bool && !std::ranges::all_of(array.items<std::uint8_t>(column), is_bool))
      throw Damaged("a bool is neither true nor false");
  } else if (type.kind == TypeKind::Record) {
    for (const Field& field : type.fields)
      column_from_value(value.at(field.name), *field.type, array, column + field.first_leaf);
  } else {
    if (std::cmp_not_equal(value.items().size(), array.length))
      throw Damaged("an array has a column of another length");
    for (std::int32_t index = 0; index < array.length; ++index) {
      const std::vector<Word> leaves = from_value(value.items()[index].value, type, *array.heap);
      for (std::size_t k = 0; k < leaves.size(); ++k) array.put(column + k, index, leaves[k]);
    }
  }
}

Value array_to_value(const Type& type, const Array* array) {
  const Extent sizes = used_sizes(array);
  std::vector<Item> items;
  for (int axis = 0; axis < type.rank; ++axis) items.push_back({{}, Value::integer(sizes[axis])});
  if (length_of(array) != 0) items.push_back({{}, column_to_value(*type.item, *array, 0)});
  return Value::cell(std::move(items));
}

Array* array_from_value(const Value& value, const Type& type, Heap& heap) {
  const std::vector<Item>& items = value.items();
  const auto rank = static_cast<std::size_t>(type.rank);
  if (items.size() < rank) throw Damaged("an array lacks its sizes");
  Extent extent = extent_1d(0);
  for (std::size_t axis = 0; axis < rank; ++axis)
    extent[axis] = narrow<std::int32_t>(items[axis].value.as_natural());
  const auto empty_axes = static_cast<std::size_t>(std::ranges::count(extent, 0));
  if (items.size() != rank + (empty_axes == 0 ? 1 : 0))
    throw Damaged("an array's sizes do not fit its items");
  if (empty_axes == rank) return nullptr;
  OwnedArray array(heap.allocate(heap.layout(type.item->leaves), extent));
  if (empty_axes == 0) column_from_value(items.back().value, *type.item, *array, 0);
  return array.release();
}

/// `out` is all zeros, and owns whatever has been written if this throws.
void read_into(const Value& value, const Type& type, Heap& heap, Word* out) {
  if (type.is_scalar()) {
    *out = scalar_from_value(value, type.scalar());
  } else if (type.kind == TypeKind::Text) {
    if (!value.as_text().empty()) *out = to_word(heap.text(value.as_text()));
  } else if (type.kind == TypeKind::Array) {
    *out = to_word(array_from_value(value, type, heap));
  } else if (type.kind == TypeKind::Record) {
    for (const Field& field : type.fields)
      read_into(value.at(field.name), *field.type, heap, out + field.first_leaf);
  } else {
    const bool bare = value.kind() == Kind::Symbol;
    if (!bare && value.items().size() != 1) throw Damaged("an enum is not in one case");
    const Field* field = type.find(bare ? value.as_symbol() : value.items()[0].key);
    if (field == nullptr || bare != (field->type == nullptr))
      throw Damaged("an enum is in none of its cases");
    *out = static_cast<Word>(field - type.fields.data());
    if (!bare) read_into(value.items()[0].value, *field->type, heap, out + field->first_leaf);
  }
}

}  // namespace

Value type_to_value(const Type& type) {
  std::size_t parts = 0;
  return spell(type, parts);
}

const Type* type_from_value(const Value& value, TypeTable& types) {
  if (value.kind() == Kind::Symbol) {
    if (value.as_symbol() == text_name) return types.text();
    for (int kind = 0; kind < static_cast<int>(Scalar::Ref); ++kind) {
      if (value.as_symbol() == name_of(static_cast<Scalar>(kind)))
        return types.scalar(static_cast<Scalar>(kind));
    }
  } else if (const Value* item = value.find("array")) {
    const std::uint64_t rank = value.at("rank").as_natural();
    if (rank >= 1 && rank <= 3) return types.array(type_from_value(*item, types), static_cast<int>(rank));
  } else if (const Value* fields = value.find("record")) {
    return types.record(fields_from_value(*fields, false, types));
  } else if (const Value* cases = value.find("enum"); cases != nullptr && !cases->items().empty()) {
    return types.enumeration(value.at("name").as_text(), fields_from_value(*cases, true, types));
  }
  throw Damaged("a type is of no known kind");
}

Value to_value(const Type& type, const Word* leaves) {
  if (type.is_scalar()) return scalar_to_value(type.scalar(), *leaves);
  if (type.kind == TypeKind::Text) return Value::text(std::string(as_text(as_array(*leaves))));
  if (type.kind == TypeKind::Array) return array_to_value(type, as_array(*leaves));
  const auto item = [&](const Field& field) {
    return Item{field.name, to_value(*field.type, leaves + field.first_leaf)};
  };
  if (type.kind == TypeKind::Enum) {
    const Field& field = type.fields.at(*leaves);
    return field.type == nullptr ? Value::symbol(field.name) : Value::cell({item(field)});
  }
  std::vector<Item> items;
  for (const Field& field : type.fields) items.push_back(item(field));
  return Value::cell(std::move(items));
}

std::vector<Word> from_value(const Value& value, const Type& type, Heap& heap) {
  return make_leaves(type.leaves, [&](Word* leaves) { read_into(value, type, heap, leaves); });
}

}  // namespace toco::store
