#include "vm/read_value.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "vm/error.h"
#include "vm/leaves.h"
#include "vm/near_name.h"
#include "vm/values/json.h"
#include "vm/values/typed.h"

namespace toco {
namespace {

/// A JSON number as `digits` times ten to the `exponent`. The digits neither start nor end with a zero.
struct Decimal {
  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;
};

Decimal to_decimal(std::string_view number) {
  Decimal decimal{.negative = number.starts_with('-')};
  const std::size_t e = std::min(number.find_first_of("eE"), number.size());
  if (e < number.size()) {
    const std::string_view power = number.substr(number[e + 1] == '+' ? e + 2 : e + 1);
    std::int32_t exponent = power.starts_with('-') ? INT32_MIN : INT32_MAX;  // Stays so if out of range.
    std::from_chars(power.data(), power.data() + power.size(), exponent);
    decimal.exponent = exponent;
  }
  bool in_fraction = false;
  for (const char c : number.substr(0, e)) {
    if (c == '-') continue;
    if (in_fraction) --decimal.exponent;
    if (c == '.') {
      in_fraction = true;
    } else if (c != '0' || !decimal.digits.empty()) {
      decimal.digits += c;
    }
  }
  for (; decimal.digits.ends_with('0'); decimal.digits.pop_back()) ++decimal.exponent;
  return decimal;
}

/// Exact, however the number is written: `3`, `3.0` and `0.3e1` are all 3.
template <class T>
std::optional<T> to_integer(std::string_view number) {
  const Decimal decimal = to_decimal(number);
  if (decimal.digits.empty()) return 0;
  if (decimal.exponent < 0 || decimal.exponent > 20) return std::nullopt;
  const std::string plain =
      (decimal.negative ? "-" : "") + decimal.digits + std::string(decimal.exponent, '0');
  T value = 0;
  if (std::from_chars(plain.data(), plain.data() + plain.size(), value).ec != std::errc())
    return std::nullopt;
  return value;
}

template <class T>
std::optional<T> to_float(const Json& json) {
  if (json.kind == Json::Kind::String) {
    if (json.text == "nan") return std::numeric_limits<T>::quiet_NaN();
    if (json.text == "inf") return std::numeric_limits<T>::infinity();
    if (json.text == "-inf") return -std::numeric_limits<T>::infinity();
  }
  if (json.kind != Json::Kind::Number) return std::nullopt;
  T value = 0;
  if (std::from_chars(json.text.data(), json.text.data() + json.text.size(), value).ec == std::errc())
    return value;
  const Decimal decimal = to_decimal(json.text);
  if (decimal.exponent + std::ssize(decimal.digits) > 0) return std::nullopt;
  return decimal.negative ? -T{0} : T{0};  // Too small, and not too large.
}

/// The way from a port to a part of its value. It is spelled out only for a message.
struct Path {
  const Path* parent = nullptr;
  std::string_view name;  ///< Empty for an item of a list.
  std::size_t index = 0;

  [[nodiscard]] std::string spell() const {
    if (parent == nullptr) return std::string(name);
    return parent->spell() + (name.empty() ? fmt::format("[{}]", index) : fmt::format(".{}", name));
  }
  [[noreturn]] void fail(std::string_view problem) const {
    throw Error(fmt::format("`{}` {}", spell(), problem));
  }
  [[noreturn]] void expected(std::string_view wanted, const Json& found) const {
    fail(fmt::format("needs {}, but is given {}", wanted, describe(found)));
  }
};

template <class T>
Word read_integer(const Json& json, const Type& type, const Path& path) {
  const std::optional<T> value = json.kind == Json::Kind::Number ? to_integer<T>(json.text) : std::nullopt;
  if (value) return to_word(*value);
  path.expected(fmt::format("a whole number from {} to {} ({})", std::numeric_limits<T>::min(),
                            std::numeric_limits<T>::max(), to_string(type)),
                json);
}

template <class T>
Word read_float(const Json& json, const Type& type, const Path& path) {
  if (const std::optional<T> value = to_float<T>(json)) return to_word(*value);
  if (json.kind != Json::Kind::Number) {
    path.expected(fmt::format(R"(a number ({}), "nan", "inf" or "-inf")", to_string(type)), json);
  }
  path.expected(
      fmt::format("a number from -{0} to {0} ({1})", std::numeric_limits<T>::max(), to_string(type)), json);
}

const Field& find_field(const Type& type, std::string_view name, const Path& path) {
  if (const Field* field = type.find(name)) return *field;
  std::vector<std::string_view> known;
  for (const Field& field : type.fields) known.emplace_back(field.name);
  const bool is_enum = type.kind == TypeKind::Enum;
  path.fail(fmt::format("has no {} {}; {}", is_enum ? "case" : "field", quote(name),
                        suggest_name(name, known, is_enum ? "cases" : "fields")));
}

/// Fills leaves that start as zeros. If it throws, they hold whatever has been read, for the caller to
/// release.
class Reader {
 public:
  explicit Reader(Heap& heap) : heap_(heap) {}

  void value(const Json& json, const Type& type, const Path& path, Word* leaves) {
    switch (type.kind) {
      case TypeKind::Bool:
        if (json.kind != Json::Kind::Bool) path.expected("true or false (bool)", json);
        *leaves = json.text == "true" ? 1 : 0;
        break;
      case TypeKind::U8: *leaves = read_integer<std::uint8_t>(json, type, path); break;
      case TypeKind::I32: *leaves = read_integer<std::int32_t>(json, type, path); break;
      case TypeKind::U32: *leaves = read_integer<std::uint32_t>(json, type, path); break;
      case TypeKind::I64: *leaves = read_integer<std::int64_t>(json, type, path); break;
      case TypeKind::U64: *leaves = read_integer<std::uint64_t>(json, type, path); break;
      case TypeKind::F32: *leaves = read_float<float>(json, type, path); break;
      case TypeKind::F64: *leaves = read_float<double>(json, type, path); break;
      case TypeKind::Text:
        if (json.kind != Json::Kind::String) path.expected("a text in double quotes", json);
        *leaves = to_word(heap_.text(json.text));
        break;
      case TypeKind::Record: record(json, type, path, leaves); break;
      case TypeKind::Enum: chosen_case(json, type, path, leaves); break;
      case TypeKind::Array: *leaves = to_word(array(json, type, path)); break;
    }
  }

  std::vector<Word> whole(const Json& json, const Type& type, const Path& path) {
    return make_leaves(type.leaves, [&](Word* leaves) { value(json, type, path, leaves); });
  }

 private:
  void record(const Json& json, const Type& type, const Path& path, Word* leaves) {
    if (json.kind != Json::Kind::Object) path.expected(fmt::format("an object ({})", to_string(type)), json);
    std::vector<bool> given(type.fields.size());
    for (const Json& member : json.items) {
      const Field& field = find_field(type, member.key, path);
      const std::size_t index = &field - type.fields.data();
      if (given[index]) path.fail(fmt::format("is given its field `{}` twice", field.name));
      given[index] = true;
      value(member, *field.type, {&path, field.name}, leaves + field.first_leaf);
    }
    for (std::size_t i = 0; i < given.size(); ++i) {
      const Field& field = type.fields[i];
      if (!given[i]) path.fail(fmt::format("lacks its field `{}` ({})", field.name, to_string(*field.type)));
    }
  }

  void chosen_case(const Json& json, const Type& type, const Path& path, Word* leaves) {
    if (values::is_value_type(type)) {
      leaves[1] = to_word(heap_.text(values::from_json(json)));
      return;
    }
    const bool bare = json.kind == Json::Kind::String;
    if (!bare && (json.kind != Json::Kind::Object || json.items.size() != 1)) {
      path.expected(fmt::format(R"(one case of {}, as "name" or {{"name": value}})", type.name), json);
    }
    const Field& chosen = find_field(type, bare ? json.text : json.items[0].key, path);
    if (bare && chosen.type != nullptr) {
      path.fail(fmt::format(R"(needs a value with this case: write {{"{}": {}}})", chosen.name,
                            to_string(*chosen.type)));
    }
    if (!bare && chosen.type == nullptr) {
      path.fail(fmt::format(R"(takes no value with this case: write "{}")", chosen.name));
    }
    *leaves = &chosen - type.fields.data();
    if (!bare) value(json.items[0], *chosen.type, {&path, chosen.name}, leaves + chosen.first_leaf);
  }

  Array* array(const Json& json, const Type& type, const Path& path) {
    Extent extent{unused_size, unused_size, unused_size};
    measure(json, type, type.rank - 1, path, extent);
    for (int axis = 0; axis < type.rank; ++axis) extent[axis] = std::max(extent[axis], 0);
    OwnedArray result(heap_.allocate(heap_.layout(type.item->leaves), extent));
    fill(json, *type.item, type.rank - 1, path, *result, 0);
    return result.release();
  }

  static void measure(const Json& json, const Type& type, int axis, const Path& path, Extent& extent) {
    if (json.kind != Json::Kind::List) {
      path.expected(fmt::format("a list{} ({})", axis > 0 ? " of lists" : "", to_string(type)), json);
    }
    const auto count = static_cast<std::int32_t>(json.items.size());
    if (extent[axis] != unused_size && extent[axis] != count) {
      path.fail(fmt::format("has {} items, but the grid's first row has {}", count, extent[axis]));
    }
    extent[axis] = count;
    for (std::size_t i = 0; axis > 0 && i < json.items.size(); ++i) {
      measure(json.items[i], type, axis - 1, {&path, {}, i}, extent);
    }
  }

  /// Reads one list along `axis` into the items from `next` on, and gives the index after them.
  std::size_t fill(const Json& json, const Type& item, int axis, const Path& path, Array& into,
                   std::size_t next) {
    for (std::size_t i = 0; i < json.items.size(); ++i) {
      if (axis > 0) {
        next = fill(json.items[i], item, axis - 1, {&path, {}, i}, into, next);
        continue;
      }
      const std::vector<Word> leaves = whole(json.items[i], item, {&path, {}, i});
      for (std::size_t c = 0; c < leaves.size(); ++c) into.put(c, next, leaves[c]);
      ++next;
    }
    return next;
  }

  Heap& heap_;
};

}  // namespace

std::vector<Word> read_value(const Json& json, const Type& type, Heap& heap, std::string_view name) {
  return Reader(heap).whole(json, type, {.name = name});
}

std::string suggest_name(std::string_view name, std::span<const std::string_view> known,
                         std::string_view plural) {
  constexpr std::size_t most_listed = 12;
  if (known.empty()) return fmt::format("it has no {}", plural);
  if (const std::string_view near = near_name(name, known); !near.empty()) {
    return fmt::format(R"(did you mean "{}"?)", near);
  }
  return fmt::format("its {} are {}{}", plural,
                     fmt::join(known.first(std::min(known.size(), most_listed)), ", "),
                     known.size() > most_listed ? ", ..." : "");
}

}  // namespace toco
