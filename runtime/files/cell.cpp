#include "runtime/files/cell.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "vm/error.h"
#include "vm/format.h"

namespace toco::files {
namespace {

using Kind = Json::Kind;
constexpr std::size_t npos = std::string_view::npos;

constexpr std::array<std::string_view, 5> blanks{" ", "\t", "\n", "\u00a0", "\u202f"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// A number in parts. `body` has digits, `.`, `,`, and `'` for every other mark between thousands.
struct Numeral {
  bool negative = false;
  std::string body;
  std::string_view exponent;
};

std::optional<Numeral> split_numeral(std::string_view text) {
  const auto skip = [&](std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
  };
  Numeral numeral{.negative = skip("-") || skip("\u2212")};
  if (!numeral.negative) skip("+");
  while (!text.empty() && text[0] != 'e' && text[0] != 'E') {
    if (skip(" ") || skip("\u00a0") || skip("\u202f") || skip("'") || skip("\u2019")) {
      numeral.body += '\'';
    } else if (is_digit(text[0]) || text[0] == '.' || text[0] == ',') {
      numeral.body += text[0];
      text.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  if (std::ranges::none_of(numeral.body, is_digit)) return std::nullopt;
  if (text.empty()) return numeral;
  numeral.exponent = text;
  text.remove_prefix(1);
  if (!skip("-")) skip("+");
  return !text.empty() && std::ranges::all_of(text, is_digit) ? std::optional(numeral) : std::nullopt;
}

/// The number as JSON spells it, if it is well formed with that decimal mark.
std::optional<std::string> spell(const Numeral& numeral, char mark) {
  const std::size_t at = numeral.body.find(mark);
  std::string whole = numeral.body.substr(0, at);
  const std::string decimals = at != npos ? numeral.body.substr(at + 1) : "";
  if (!std::ranges::all_of(decimals, is_digit)) return std::nullopt;
  if (!std::ranges::all_of(whole, is_digit)) {
    if (whole[0] == '0' || !is_digit(whole[0])) return std::nullopt;
    for (std::size_t i = 0; i < whole.size(); ++i) {
      if (is_digit(whole[i]) == ((whole.size() - i) % 4 == 0)) return std::nullopt;
    }
    std::erase_if(whole, [](char c) { return !is_digit(c); });
  }
  whole.erase(0, whole.find_first_not_of('0'));
  return fmt::format("{}{}{}{}{}", numeral.negative ? "-" : "", whole.empty() ? "0" : whole,
                     decimals.empty() ? "" : ".", decimals, numeral.exponent);
}

std::optional<std::string> number_in(std::string_view cell, DecimalMark mark, DecimalMark usual) {
  const std::optional<Numeral> numeral = split_numeral(cell);
  if (!numeral) return std::nullopt;
  std::optional<std::string> by_point = spell(*numeral, '.');
  std::optional<std::string> by_comma = spell(*numeral, ',');
  if (!by_point || !by_comma || by_point == by_comma) return by_point ? by_point : by_comma;
  if (mark == DecimalMark::Unknown && cell.find(usual == DecimalMark::Point ? '.' : ',') != npos)
    mark = usual;
  if (mark != DecimalMark::Unknown) return mark == DecimalMark::Point ? by_point : by_comma;
  throw Error(
      fmt::format("{} could be {} or {}; save the file without marks between thousands, or with "
                  "another number of decimals",
                  quote(cell), *by_point, *by_comma));
}

Json text_json(std::string_view text) { return {.kind = Kind::String, .text = std::string(text)}; }

/// What only a float can be: a percentage, or one of the words that other programs write.
std::optional<Json> other_float(std::string_view cell, DecimalMark known, DecimalMark usual) {
  if (cell == "NaN") return text_json("nan");
  if (cell == "Infinity" || cell == "Inf") return text_json("inf");
  if (cell == "-Infinity" || cell == "-Inf") return text_json("-inf");
  if (!cell.ends_with('%') || cell.find_first_of("eE") != npos) return std::nullopt;
  const std::optional<std::string> number = number_in(trim(cell.substr(0, cell.size() - 1)), known, usual);
  return number ? std::optional(Json{.kind = Kind::Number, .text = *number + "e-2"}) : std::nullopt;
}

}  // namespace

std::string_view trim(std::string_view text) {
  for (std::size_t before = npos; text.size() != before;) {
    before = text.size();
    for (const std::string_view blank : blanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z') plain += static_cast<char>(c - 'A' + 'a');
    if ((c >= 'a' && c <= 'z') || is_digit(c)) plain += c;
  }
  return plain;
}

DecimalMark mark_shown_by(std::string_view cell) {
  if (cell.find_first_of(".,") == npos) return DecimalMark::Unknown;
  const std::optional<Numeral> numeral = split_numeral(trim(cell.substr(0, cell.find('%'))));
  const bool point = numeral && spell(*numeral, '.');
  const bool comma = numeral && spell(*numeral, ',');
  return point == comma ? DecimalMark::Unknown : point ? DecimalMark::Point : DecimalMark::Comma;
}

Json zero_json(const Type& type) {
  std::string text;
  append_json(text, type, std::vector<Word>(type.leaves.size()).data());
  return parse_json(text);
}

Json cell_json(std::string_view cell, const Type& type, DecimalMark known, DecimalMark usual) {
  if (type.kind == TypeKind::Text) return text_json(cell);
  cell = trim(cell);
  if (cell.empty()) return zero_json(type);
  if (type.is_number()) {
    // In a column of whole numbers, `1.000` is more likely a thousand than one, so nothing is assumed.
    if (!is_float(type.scalar())) {
      usual = DecimalMark::Unknown;
    } else if (std::optional<Json> other = other_float(cell, known, usual)) {
      return std::move(*other);
    }
    std::optional<std::string> number = number_in(cell, known, usual);
    return number ? Json{.kind = Kind::Number, .text = std::move(*number)} : text_json(cell);
  }
  const std::string word = plain_name(cell);
  if (type.kind == TypeKind::Bool) {
    const bool yes = word == "true" || word == "yes" || cell == "1";
    if (!yes && word != "false" && word != "no" && cell != "0") return text_json(cell);
    return {.kind = Kind::Bool, .text = yes ? "true" : "false"};
  }
  if (type.kind != TypeKind::Enum || cell.starts_with('{') || cell.starts_with('"')) return parse_json(cell);
  if (type.find(cell) != nullptr) return text_json(cell);
  const auto found =
      std::ranges::find(type.fields, word, [](const Field& each) { return plain_name(each.name); });
  return text_json(found != type.fields.end() ? found->name : cell);
}

}  // namespace toco::files
