#include "vm/values/json.h"

#include <algorithm>
#include <charconv>

#include "vm/format.h"

namespace toco::values {
namespace {

void append_number(std::string& out, const Number& number) {
  static const Type f64{.kind = TypeKind::F64, .leaves = {Scalar::F64}};
  if (const double* real = std::get_if<double>(&number)) {
    const Word bits = to_word(*real);
    append_json(out, f64, &bits);
  } else if (const auto* negative = std::get_if<std::int64_t>(&number)) {
    out += std::to_string(*negative);
  } else {
    out += std::to_string(std::get<std::uint64_t>(number));
  }
}

void append_blob(std::string& out, std::string_view bytes) {
  out += '[';
  for (const char& byte : bytes) {
    if (&byte != bytes.data()) out += ", ";
    out += std::to_string(static_cast<unsigned char>(byte));
  }
  out += ']';
}

void append_value(std::string& out, const View& value);

void append_cell(std::string& out, const View& cell) {
  out += cell.has_keys() ? '{' : '[';
  std::string_view separator;
  for (View::Cursor cursor(cell); const std::optional<Entry> entry = cursor.next(); separator = ", ") {
    out += separator;
    if (cell.has_keys()) {
      append_json_string(out, entry->key);
      out += ": ";
    }
    append_value(out, entry->item);
  }
  out += cell.has_keys() ? '}' : ']';
}

void append_value(std::string& out, const View& value) {
  switch (value.kind()) {
    case Kind::None: out += "null"; break;
    case Kind::Bool: out += value.as_bool() ? "true" : "false"; break;
    case Kind::Number: append_number(out, value.as_number()); break;
    case Kind::Text:
    case Kind::Symbol: append_json_string(out, value.as_text()); break;
    case Kind::Blob: append_blob(out, value.as_text()); break;
    case Kind::Cell: append_cell(out, value); break;
  }
}

template <class T>
bool read_all(std::string_view digits, T& number) {
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return error == std::errc() && end == digits.data() + digits.size();
}

void write_number(Writer& out, std::string digits) {
  std::ranges::replace(digits, ',', '.');  // The parser puts in the decimal mark of the host's locale.
  if (std::uint64_t natural = 0; read_all(digits, natural)) {
    out.natural(natural);
  } else if (std::int64_t negative = 0; read_all(digits, negative) && negative != 0) {
    out.integer(negative);
  } else {
    // `parse_json` refuses numbers that are too large, so one that is out of range is too small.
    double real = digits.starts_with('-') ? -0.0 : 0.0;
    read_all(digits, real);
    out.real(real);
  }
}

void write_json(Writer& out, const Json& json) {
  switch (json.kind) {
    case Json::Kind::Null: out.none(); return;
    case Json::Kind::Bool: out.boolean(json.text == "true"); return;
    case Json::Kind::Number: write_number(out, json.text); return;
    case Json::Kind::String: out.text(json.text); return;
    case Json::Kind::List: out.open_list(); break;
    case Json::Kind::Object: out.open_object(); break;
  }
  for (const Json& item : json.items)
    write_json(json.kind == Json::Kind::Object ? out.key(item.key) : out, item);
  out.close();
}

}  // namespace

std::string to_json(const View& value) {
  std::string json;
  append_value(json, value);
  return json;
}

std::string from_json(const Json& json) {
  Writer out;
  write_json(out, json);
  return out.finish();
}

}  // namespace toco::values
