#include "vm/format.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <iterator>
#include <vector>

#include "vm/array.h"
#include "vm/error.h"
#include "vm/leaves.h"
#include "vm/values/json.h"
#include "vm/values/typed.h"

namespace toco {
namespace {

/// Appends a finite float's shortest digits, with an exponent only outside [1e-4, 1e16).
template <class T>
void append_shortest(std::string& out, T value) {
  char buffer[32];
  const std::string_view written(
      buffer, std::to_chars(buffer, std::end(buffer), value, std::chars_format::scientific).ptr);
  const std::size_t e = written.find('e');
  int exponent = 0;
  std::from_chars(written.data() + e + (written[e + 1] == '+' ? 2 : 1), written.data() + written.size(),
                  exponent);
  if (exponent < -4 || exponent >= 16) {
    out += written;
    return;
  }
  const std::size_t sign = std::signbit(value) ? 1 : 0;
  const char lead = written[sign];
  const std::string_view rest = e > sign + 1 ? written.substr(sign + 2, e - sign - 2) : "";
  out.append(sign, '-');
  if (exponent < 0) {
    out.append("0.").append(-exponent - 1, '0').append(1, lead).append(rest);
  } else if (const auto whole = static_cast<std::size_t>(exponent); rest.size() > whole) {
    out.append(1, lead).append(rest.substr(0, whole)).append(".").append(rest.substr(whole));
  } else {
    out.append(1, lead).append(rest).append(whole - rest.size(), '0').append(".0");
  }
}

void append_escaped(std::string& out, char ascii) {
  constexpr std::string_view special = "\"\\\n\t\r\b\f";
  constexpr std::string_view letters = "\"\\ntrbf";
  if (const std::size_t at = special.find(ascii); at != std::string_view::npos) {
    out.append(1, '\\').append(1, letters[at]);
  } else {
    fmt::format_to(std::back_inserter(out), "\\u{:04x}", static_cast<int>(ascii));
  }
}

/// A character of UTF-8, or the bytes that one U+FFFD replaces: as Unicode recommends, the longest start of a
/// valid character.
struct Character {
  std::size_t length = 1;
  bool valid = false;
};

/// `bytes` does not start with ASCII. This is table 3-7 of the Unicode Standard; utf8proc cannot go where
/// embed/ takes this file.
Character first_character(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0xc2 || lead > 0xf4) return {};
  const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  int least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  int most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (std::size_t k = 1; k < length; ++k, least = 0x80, most = 0xbf) {
    const int byte = k < bytes.size() ? static_cast<unsigned char>(bytes[k]) : 0;
    if (byte < least || byte > most) return {k, false};
  }
  return {length, true};
}

class Printer {
 public:
  Printer(std::string& out, int decimals) : out_(out), decimals_(decimals) {}

  /// A `lone` text, bare case or non-finite float has no quotes.
  void value(const Type& type, const Leaves& leaves, std::size_t first, bool lone = false) {
    switch (type.kind) {
      case TypeKind::Bool: out_ += leaves[first] != 0 ? "true" : "false"; break;
      case TypeKind::U8:
      case TypeKind::U32:
      case TypeKind::U64: integer(leaves[first]); break;
      case TypeKind::I32: integer(from_word<std::int32_t>(leaves[first])); break;
      case TypeKind::I64: integer(from_word<std::int64_t>(leaves[first])); break;
      case TypeKind::F32: real(from_word<float>(leaves[first]), lone); break;
      case TypeKind::F64: real(from_word<double>(leaves[first]), lone); break;
      case TypeKind::Text: text(as_text(as_array(leaves[first])), lone); break;
      case TypeKind::Record: object(type.fields, leaves, first); break;
      case TypeKind::Enum: chosen_case(type, leaves, first, lone); break;
      case TypeKind::Array: rows(*type.item, {.array = as_array(leaves[first])}, type.rank - 1); break;
    }
  }

 private:
  template <class T>
  void integer(T number) {
    const fmt::format_int digits(number);
    out_.append(digits.data(), digits.size());
    if (decimals_ > 0) out_.append(".").append(decimals_, '0');
  }

  template <class T>
  void real(T number, bool lone) {
    if (!std::isfinite(number)) {
      text(std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf", lone);
    } else if (decimals_ >= 0) {
      fmt::format_to(std::back_inserter(out_), "{:.{}f}", static_cast<double>(number), decimals_);
    } else {
      append_shortest(out_, number);
    }
  }

  void text(std::string_view bytes, bool lone) {
    if (lone) {
      out_ += bytes;
    } else {
      append_json_string(out_, bytes);
    }
  }

  void object(std::span<const Field> fields, const Leaves& leaves, std::size_t first) {
    out_ += '{';
    for (const Field& field : fields) {
      if (&field != fields.data()) out_ += ", ";
      append_json_string(out_, field.name);
      out_ += ": ";
      value(*field.type, leaves, first + field.first_leaf);
    }
    out_ += '}';
  }

  void chosen_case(const Type& type, const Leaves& leaves, std::size_t first, bool lone) {
    const Field& chosen = type.fields.at(leaves[first]);
    if (values::is_value_type(type)) {
      const values::View held(as_text(as_array(leaves[first + 1])));
      const bool bare = lone && (held.kind() == values::Kind::Text || held.kind() == values::Kind::Symbol);
      out_ += bare ? std::string(held.as_text()) : values::to_json(held);
    } else if (chosen.type != nullptr) {
      object({&chosen, 1}, leaves, first);
    } else {
      text(chosen.name, lone);
    }
  }

  /// Prints one list along `axis`, from the item at `next`, and gives the index of the item after it.
  std::size_t rows(const Type& item, Leaves next, int axis) {
    const std::int32_t count = used_sizes(next.array)[axis];
    out_ += '[';
    for (std::int32_t i = 0; i < count; ++i) {
      // Arrays share their items, so a small value can spell out to any length.
      if (out_.size() > max_array_items)
        throw LimitError("the text of this value is past the limit of 2 GiB");
      if (i != 0) out_ += ", ";
      if (axis > 0) {
        next.item = rows(item, next, axis - 1);
      } else {
        value(item, next, 0);
        ++next.item;
      }
    }
    out_ += ']';
    return next.item;
  }

  std::string& out_;
  int decimals_;
};

}  // namespace

void append_text(std::string& out, const Type& type, const Word* words, int decimals) {
  Printer(out, decimals).value(type, {.words = words}, 0, true);
}

void append_json(std::string& out, const Type& type, const Word* words) {
  Printer(out, -1).value(type, {.words = words}, 0);
}

void append_json_string(std::string& out, std::string_view bytes) {
  out += '"';
  while (!bytes.empty()) {
    const auto byte = static_cast<unsigned char>(bytes[0]);
    std::size_t used = 1;
    if (byte < ' ' || byte == '"' || byte == '\\') {
      append_escaped(out, bytes[0]);
    } else if (byte < 0x80) {
      out += bytes[0];
    } else {
      const Character character = first_character(bytes);
      used = character.length;
      out += character.valid ? bytes.substr(0, used) : "\xef\xbf\xbd";
    }
    bytes.remove_prefix(used);
  }
  out += '"';
}

}  // namespace toco
