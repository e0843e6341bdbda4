#include "runtime/files/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "runtime/files/cell.h"
#include "runtime/files/csv.h"
#include "runtime/files/csv_writer.h"
#include "vm/error.h"
#include "vm/format.h"
#include "vm/read_value.h"
#include "vm/text_file.h"

namespace toco::files {
namespace {

using Kind = Json::Kind;

std::string extension_of(std::string_view path) {
  return plain_name(std::filesystem::path(path).extension().native());
}

/// `Text` stands for a lone value in any file that is not JSON.
Format choose(Format format, std::string_view path, bool lone) {
  if (format != Format::Auto) return format;
  const std::string extension = extension_of(path);
  if (extension == "json") return Format::Json;
  if (lone) return Format::Text;
  return extension == "csv" || extension == "tsv" ? Format::Csv : Format::Json;
}

/// Drops the members that the type has no field for, and with `fill` adds those that are missing.
void fit(Json& json, const Type& type, bool fill, const Json* defaults) {
  if (type.kind == TypeKind::Array) {
    const auto each = [&](const auto& self, Json& list, int rank) -> void {
      if (rank == 0) return fit(list, *type.item, fill, nullptr);
      for (Json& item : list.items) self(self, item, rank - 1);
    };
    return each(each, json, type.rank);
  }
  if (json.kind != Kind::Object) return;
  if (type.kind == TypeKind::Record)
    std::erase_if(json.items, [&](const Json& member) { return type.find(member.key) == nullptr; });
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const Field& field = type.fields[i];
    const Json* given = defaults != nullptr && type.kind == TypeKind::Record ? &defaults->items[i] : nullptr;
    if (const auto member = std::ranges::find(json.items, field.name, &Json::key);
        member != json.items.end()) {
      if (field.type != nullptr) fit(*member, *field.type, fill, given);
    } else if (fill && type.kind == TypeKind::Record) {
      json.items.push_back(given != nullptr ? *given : zero_json(*field.type));
      json.items.back().key = field.name;
    }
  }
}

Json read_json(std::string_view text, const Reading& reading) {
  if (trim(text).empty()) throw Error("it is empty");
  Json json = parse_json(text);
  Json defaults;
  const bool has_defaults = reading.defaults != nullptr && reading.type->kind == TypeKind::Record;
  if (has_defaults) {
    std::string spelled;
    append_json(spelled, *reading.type, reading.defaults);
    defaults = parse_json(spelled);
  }
  fit(json, *reading.type, reading.fill, has_defaults ? &defaults : nullptr);
  return json;
}

std::string bytes_of(const Json& list) {
  if (list.kind == Kind::String) return list.text;
  std::string bytes;
  bool fits = list.kind == Kind::List;
  for (const Json& item : list.items) {
    unsigned char byte = 0;
    const char* end = item.text.data() + item.text.size();
    const auto [stop, error] = std::from_chars(item.text.data(), end, byte);
    fits = fits && item.kind == Kind::Number && error == std::errc() && stop == end;
    bytes += static_cast<char>(byte);
  }
  if (!fits) throw Error("the format `bytes` is for a [u8]");
  return bytes;
}

}  // namespace

std::vector<Word> decode(std::string_view bytes, const Reading& reading, Heap& heap) {
  const Type& type = *reading.type;
  const Format format =
      choose(reading.format, reading.path, type.kind != TypeKind::Record && type.kind != TypeKind::Array);
  if (format == Format::Bytes) {
    if (type.kind != TypeKind::Text && to_string(type) != "[u8]")
      throw Error(fmt::format("the format `bytes` needs an input that is [u8], and not {}", to_string(type)));
    return {to_word(heap.text(bytes))};
  }
  const std::string text = from_windows_1252_unless_utf8(decode_text(bytes));
  const Json json = format == Format::Csv ? read_csv(text, type, heap, reading.fill)
                    : format == Format::Json
                        ? read_json(text, reading)
                        : cell_json(text, type, DecimalMark::Unknown, DecimalMark::Point);
  return read_value(json, type, heap, reading.name);
}

std::string encode(const std::string& json, std::string_view path, Format format) {
  format = choose(format, path, !json.starts_with('[') && !json.starts_with('{'));
  if (format == Format::Json || (format == Format::Text && !json.starts_with('"'))) return json + '\n';
  const Json value = parse_json(json);
  if (format == Format::Csv) return write_csv(value, extension_of(path) == "tsv" ? '\t' : ',');
  return bytes_of(value);
}

}  // namespace toco::files
