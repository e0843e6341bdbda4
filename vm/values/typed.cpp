#include "vm/values/typed.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "vm/json.h"
#include "vm/leaves.h"
#include "vm/values/json.h"

namespace toco::values {
namespace {

constexpr std::string_view only_case = "(value)";

double as_printed(float number) {
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), number, std::chars_format::scientific).ptr;
  double wide = 0;
  std::from_chars(digits.data(), end, wide);
  // Rounding twice moves a few floats to their neighbours.
  return static_cast<float>(wide) == number ? wide : number;
}

bool is_bytes(const Type& type) { return type.rank == 1 && type.item->kind == TypeKind::U8; }

class Encoder {
 public:
  Encoder(Writer& out, Floats floats) : out_(out), floats_(floats) {}

  void value(const Type& type, const Leaves& leaves, std::size_t first) {
    switch (type.kind) {
      case TypeKind::Bool: out_.boolean(leaves[first] != 0); break;
      case TypeKind::U8:
      case TypeKind::U32:
      case TypeKind::U64: out_.natural(leaves[first]); break;
      case TypeKind::I32: out_.integer(from_word<std::int32_t>(leaves[first])); break;
      case TypeKind::I64: out_.integer(from_word<std::int64_t>(leaves[first])); break;
      case TypeKind::F32: single(from_word<float>(leaves[first])); break;
      case TypeKind::F64: out_.real(from_word<double>(leaves[first])); break;
      case TypeKind::Text: out_.text(as_text(as_array(leaves[first]))); break;
      case TypeKind::Record: object(type.fields, leaves, first); break;
      case TypeKind::Enum: chosen_case(type, leaves, first); break;
      case TypeKind::Array: array(type, as_array(leaves[first])); break;
    }
  }

 private:
  void single(float number) { out_.real(floats_ == Floats::AsPrinted ? as_printed(number) : number); }

  void object(std::span<const Field> fields, const Leaves& leaves, std::size_t first) {
    out_.open_object();
    for (const Field& field : fields) {
      out_.key(field.name);
      value(*field.type, leaves, first + field.first_leaf);
    }
    out_.close();
  }

  void chosen_case(const Type& type, const Leaves& leaves, std::size_t first) {
    const Field& chosen = type.fields.at(leaves[first]);
    if (is_value_type(type)) {
      out_.value(View(as_text(as_array(leaves[first + 1]))));
    } else if (chosen.type != nullptr) {
      object({&chosen, 1}, leaves, first);
    } else {
      out_.symbol(chosen.name);
    }
  }

  void array(const Type& type, const Array* items) {
    if (is_bytes(type)) {
      out_.blob(as_text(items));
    } else {
      rows(*type.item, {.array = items}, type.rank - 1);
    }
  }

  /// Writes one cell along `axis`, from the item at `next`, and gives the index of the item after it.
  std::size_t rows(const Type& item, Leaves next, int axis) {
    out_.open_list();
    for (std::int32_t left = used_sizes(next.array)[axis]; left > 0; --left) {
      if (axis > 0) {
        next.item = rows(item, next, axis - 1);
      } else {
        value(item, next, 0);
        ++next.item;
      }
    }
    out_.close();
    return next.item;
  }

  Writer& out_;
  Floats floats_;
};

std::string describe(const View& value) {
  switch (value.kind()) {
    case Kind::None: return "none";
    case Kind::Bool:
    case Kind::Number: return to_json(value);
    case Kind::Text: return "the text " + quote(value.as_text());
    case Kind::Blob: return "a blob";
    case Kind::Symbol: return "the symbol " + quote(value.as_text());
    case Kind::Cell: break;
  }
  return value.has_keys() ? "a cell with keys" : "a list";
}

bool is_string(const View& value) { return value.kind() == Kind::Text || value.kind() == Kind::Symbol; }
bool is_list(const View& value) { return value.kind() == Kind::Cell && !value.has_keys(); }

template <class T>
std::optional<T> to_integer(const View& value) {
  if (value.kind() != Kind::Number) return std::nullopt;
  const auto narrowed = [](auto wide) {
    return std::in_range<T>(wide) ? std::optional(static_cast<T>(wide)) : std::nullopt;
  };
  if (const std::optional<std::uint64_t> natural = value.as_natural()) return narrowed(*natural);
  const Number number = value.as_number();
  if (const auto* negative = std::get_if<std::int64_t>(&number)) return narrowed(*negative);
  const double real = std::get<double>(number);
  if (real < 0 && real >= -0x1p63 && real == std::trunc(real))
    return narrowed(static_cast<std::int64_t>(real));
  return std::nullopt;
}

template <class T>
std::optional<T> to_float(const View& value) {
  if (value.kind() == Kind::Text) {
    if (value.as_text() == "nan") return std::numeric_limits<T>::quiet_NaN();
    if (value.as_text() == "inf") return std::numeric_limits<T>::infinity();
    if (value.as_text() == "-inf") return -std::numeric_limits<T>::infinity();
  }
  if (value.kind() != Kind::Number) return std::nullopt;
  return std::visit(
      [](auto wide) {
        const auto narrow = static_cast<T>(wide);
        return std::isinf(narrow) && !std::isinf(wide) ? std::nullopt : std::optional(narrow);
      },
      value.as_number());
}

/// Each call gives false if the value does not fit, with whatever it has read left in the leaves. Misfits are
/// common in a program that tries one type after another, so nothing is thrown.
class Decoder {
 public:
  explicit Decoder(Heap& heap) : heap_(heap) {}

  bool value(const View& from, const Type& type, Word* leaves) {
    switch (type.kind) {
      case TypeKind::Bool:
        *leaves = to_word(from.as_bool());
        return from.kind() == Kind::Bool || expected("true or false", from);
      case TypeKind::U8: return integer<std::uint8_t>(from, type, leaves);
      case TypeKind::I32: return integer<std::int32_t>(from, type, leaves);
      case TypeKind::U32: return integer<std::uint32_t>(from, type, leaves);
      case TypeKind::I64: return integer<std::int64_t>(from, type, leaves);
      case TypeKind::U64: return integer<std::uint64_t>(from, type, leaves);
      case TypeKind::F32: return real<float>(from, type, leaves);
      case TypeKind::F64: return real<double>(from, type, leaves);
      case TypeKind::Text: return is_string(from) ? bytes(from.as_text(), leaves) : expected("a text", from);
      case TypeKind::Record: return record(from, type, leaves);
      case TypeKind::Enum: return chosen_case(from, type, leaves);
      case TypeKind::Array: break;
    }
    return is_bytes(type) && from.kind() == Kind::Blob ? bytes(from.as_text(), leaves)
                                                       : array(from, type, leaves);
  }

  [[nodiscard]] std::string message(std::string_view name) const {
    std::string path = std::string(name) + path_;
    if (path.starts_with('.')) path.erase(0, 1);
    return path.empty() ? "the value " + problem_ : fmt::format("`{}` {}", path, problem_);
  }

 private:
  bool fail(std::string problem) {
    problem_ = std::move(problem);
    return false;
  }
  bool expected(std::string_view wanted, const View& found) {
    return fail(fmt::format("should be {}, but is {}", wanted, describe(found)));
  }
  bool failed_in(const std::string& step) {
    path_.insert(0, step);
    return false;
  }

  bool bytes(std::string_view content, Word* leaf) {
    if (!content.empty()) *leaf = to_word(heap_.text(content));
    return true;
  }

  template <class T>
  bool integer(const View& from, const Type& type, Word* leaf) {
    const std::optional<T> number = to_integer<T>(from);
    *leaf = to_word(number.value_or(0));
    return number || expected(fmt::format("a whole number ({})", to_string(type)), from);
  }

  template <class T>
  bool real(const View& from, const Type& type, Word* leaf) {
    const std::optional<T> number = to_float<T>(from);
    *leaf = to_word(number.value_or(0));
    return number || expected(fmt::format("a number ({})", to_string(type)), from);
  }

  bool field(const View& from, const Field& field, Word* leaves) {
    return value(from, *field.type, leaves + field.first_leaf) || failed_in("." + field.name);
  }

  bool record(const View& from, const Type& type, Word* leaves) {
    const bool empty = from.kind() == Kind::Cell && from.count() == 0;
    if (!from.has_keys() && !empty) return expected("a cell with the keys of " + to_string(type), from);
    for (const Field& each : type.fields) {
      const std::optional<View> item = from.find(each.name);
      if (!item) return fail(fmt::format("lacks the key `{}` ({})", each.name, to_string(*each.type)));
      if (!field(*item, each, leaves)) return false;
    }
    return true;
  }

  bool chosen_case(const View& from, const Type& type, Word* leaves) {
    if (is_value_type(type)) return bytes(from.bytes(), leaves + 1);
    const std::optional<Entry> only =
        from.has_keys() && from.count() == 1 ? View::Cursor(from).next() : std::nullopt;
    const Field* chosen = only ? type.find(only->key) : is_string(from) ? type.find(from.as_text()) : nullptr;
    if (chosen == nullptr || only.has_value() != (chosen->type != nullptr))
      return expected("a case of " + type.name, from);
    *leaves = chosen - type.fields.data();
    return !only || field(only->item, *chosen, leaves);
  }

  bool array(const View& from, const Type& type, Word* leaf) {
    if (from.kind() == Kind::Blob && type.rank == 1) return numbers_of_blob(from, type, leaf);
    Extent extent{unused_size, unused_size, unused_size};
    if (!measure(from, type.rank - 1, extent)) return false;
    for (int axis = 0; axis < type.rank; ++axis) extent[axis] = std::max(extent[axis], 0);
    if (extent == extent_1d(0)) return true;
    Array* items = heap_.allocate(heap_.layout(type.item->leaves), extent);
    *leaf = to_word(items);
    std::vector<Word> row(type.item->leaves.size());
    std::size_t next = 0;
    return fill(from, *type.item, type.rank - 1, *items, row, next);
  }

  bool numbers_of_blob(const View& from, const Type& type, Word* leaf) {
    Writer list;
    list.open_list();
    for (const char byte : from.as_text()) list.natural(static_cast<unsigned char>(byte));
    return array(View(list.close().finish()), type, leaf);
  }

  bool measure(const View& from, int axis, Extent& extent) {
    if (!is_list(from) && (from.kind() != Kind::Cell || from.count() != 0))
      return expected(axis > 0 ? "a list of lists" : "a list", from);
    std::int32_t count = 0;
    for (View::Cursor cursor(from); const std::optional<Entry> entry = cursor.next(); ++count) {
      if (axis > 0 && !measure(entry->item, axis - 1, extent)) return failed_in(fmt::format("[{}]", count));
    }
    if (extent[axis] != unused_size && extent[axis] != count)
      return fail(fmt::format("has {} items, but the grid's first row has {}", count, extent[axis]));
    extent[axis] = count;
    return true;
  }

  bool fill(const View& from, const Type& item, int axis, Array& into, std::vector<Word>& row,
            std::size_t& next) {
    std::size_t index = 0;
    for (View::Cursor cursor(from); const std::optional<Entry> entry = cursor.next(); ++index) {
      const bool fits = axis > 0 ? fill(entry->item, item, axis - 1, into, row, next)
                                 : value(entry->item, item, row.data());
      if (axis == 0) {
        for (std::size_t c = 0; c < row.size(); ++c) into.put(c, next, std::exchange(row[c], 0));
        ++next;
      }
      if (!fits) return failed_in(fmt::format("[{}]", index));
    }
    return true;
  }

  Heap& heap_;
  std::string path_;
  std::string problem_;
};

}  // namespace

const Type* make_value_type(TypeTable& types) {
  return types.enumeration(std::string(type_name), {{std::string(only_case), types.text()}});
}

bool is_value_type(const Type& type) {
  return type.kind == TypeKind::Enum && type.fields.size() == 1 && type.fields[0].name == only_case &&
         type.fields[0].type != nullptr && type.fields[0].type->kind == TypeKind::Text;
}

bool holds_value(const Type& type) {
  if (type.kind == TypeKind::Array) return holds_value(*type.item);
  return is_value_type(type) || std::ranges::any_of(type.fields, [](const Field& field) {
           return field.type != nullptr && holds_value(*field.type);
         });
}

View view_of(const Word* leaves) { return View(as_text(as_array(leaves[1]))); }

void write_typed(Writer& out, const Type& type, const Word* leaves, Floats floats) {
  Encoder(out, floats).value(type, {.words = leaves}, 0);
}

std::string read_typed(const View& value, const Type& type, Heap& heap, Word* leaves, std::string_view name) {
  Decoder decoder(heap);
  if (decoder.value(value, type, leaves)) return {};
  release(type.leaves, leaves);
  std::fill_n(leaves, type.leaves.size(), 0);
  return decoder.message(name);
}

}  // namespace toco::values
