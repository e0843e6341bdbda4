#include "graph-editor/inspect/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "graph-editor/live/output_log.h"
#include "graph-editor/model/scene.h"
#include "vm/asset.h"
#include "vm/shader.h"
#include "vm/values/typed.h"

namespace toco::editor::inspect {
namespace {

using Status = Reading::Status;

constexpr std::size_t longest_short_text = 48;

std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return (hash ^ hash >> 31) + 1;
}

std::uint64_t fingerprint(const Array* array) {
  std::uint64_t hash = 0;
  for (const std::int32_t size : used_sizes(array)) hash = mix(hash, to_word(size));
  const auto length = static_cast<std::size_t>(length_of(array));
  for (std::size_t k = 0; length > 0 && k < array->layout->columns.size(); ++k) {
    if (const Scalar type = array->layout->columns[k]; type != Scalar::Ref) {
      const std::string_view bytes(reinterpret_cast<const char*>(array->column(k)), length * size_of(type));
      hash = mix(hash, std::hash<std::string_view>()(bytes));
    } else {
      for (const Array* inner : array->items<Array*>(k)) hash = mix(hash, fingerprint(inner));
    }
  }
  return hash;
}

/// Four digits, but all of a whole part that is short enough.
std::string short_float(double number) {
  if (std::isnan(number)) return "nan";
  const double size = std::abs(number);
  if (size >= 1000 && size < 1e6) return fmt::format("{:.0f}", number);
  if (size >= 1e6 || (size > 0 && size < 1e-3)) return fmt::format("{:.2g}", number);
  return size < 0.1 ? fmt::format("{:.2g}", number) : fmt::format("{:.{}g}", number, size < 1 ? 3 : 4);
}

std::string short_array(const Type& type, const Word* leaves) {
  const Array* array = as_array(*leaves);
  const Extent sizes = used_sizes(array);
  if (type.rank == 2) return fmt::format("{} × {}", sizes[0], sizes[1]);
  if (type.rank == 3) return fmt::format("{} × {} × {}", sizes[0], sizes[1], sizes[2]);
  if (sizes[0] > 4 || (sizes[0] > 0 && !type.item->is_scalar()))
    return fmt::format("{} item{}", sizes[0], sizes[0] == 1 ? "" : "s");
  std::string text = "[";
  for (std::size_t k = 0; k < static_cast<std::size_t>(sizes[0]); ++k)
    text += (k == 0 ? "" : ", ") + short_text(*type.item, item_of(*array, k).data());
  return text + "]";
}

std::string short_record(const Type& type, const Word* leaves) {
  const Tint tint = tint_of(type);
  if (tint == Tint::Drawing) return "command";
  std::string text;
  if (tint == Tint::Vector || tint == Tint::Color) {
    for (const char name : std::string_view("xyzwrgba")) {
      if (const Field* field = type.find({&name, 1}))
        text += (text.empty() ? "" : ", ") + short_text(*field->type, leaves + field->first_leaf);
    }
    return "(" + text + ")";
  }
  for (const Field& field : type.fields) {
    if (text.size() > longest_short_text) break;
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", field.name,
                        short_text(*field.type, leaves + field.first_leaf));
  }
  return "{" + text + "}";
}

}  // namespace

Reading read(Moment& moment, const Probe& probe) {
  Reading whole = moment.read(probe.node, probe.focus);
  if (probe.out.empty()) return whole;
  const auto out = std::ranges::find(whole.outs, probe.out, &Reading::Out::name);
  return out != whole.outs.end() ? std::move(out->reading) : Reading();
}

bool is_on(const Reading& reading) {
  if (reading.status != Status::Present) return false;
  return reading.type == nullptr || reading.type->kind != TypeKind::Bool || reading.leaves[0] != 0;
}

std::uint64_t fingerprint(const Reading& reading) {
  auto hash = static_cast<std::uint64_t>(reading.status);
  for (const Reading::Out& out : reading.outs) hash = mix(hash, fingerprint(out.reading));
  for (std::size_t k = 0; k < reading.leaves.size(); ++k) {
    const Word leaf = reading.leaves[k];
    hash = mix(hash, reading.type->leaves[k] == Scalar::Ref ? fingerprint(as_array(leaf)) : leaf);
  }
  return hash;
}

std::string full_text(const Reading& reading) {
  if (!reading.outs.empty()) {
    std::string text;
    for (const auto& [name, part] : reading.outs)
      text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", name, full_text(part));
    return "{" + text + "}";
  }
  if (reading.status == Status::Absent) return "absent";
  return reading.type != nullptr ? live::brief_text(*reading.type, reading.leaves.data()) : "";
}

std::string short_text(const Type& type, const Word* leaves) {
  switch (type.kind) {
    case TypeKind::F32:
    case TypeKind::F64: return short_float(number_of(type.scalar(), *leaves));
    case TypeKind::Text: {
      std::string text = '"' + live::brief_text(type, leaves) + '"';
      std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
      return text;
    }
    case TypeKind::Array: return short_array(type, leaves);
    case TypeKind::Record: return short_record(type, leaves);
    case TypeKind::Enum: {
      const Field& chosen = type.fields[*leaves];
      if (chosen.type == nullptr) return chosen.name;
      if (values::is_value_type(type)) return live::brief_text(type, leaves);
      if (type.name == Shader::type_name) return type.name;
      if (type.name == Asset::type_name && chosen.name.starts_with('('))
        return fmt::format("asset({})", short_text(*chosen.type, leaves + chosen.first_leaf));
      return fmt::format("{}({})", chosen.name, short_text(*chosen.type, leaves + chosen.first_leaf));
    }
    default: return live::brief_text(type, leaves);
  }
}

std::vector<Word> item_of(const Array& array, std::size_t item) {
  std::vector<Word> leaves(array.layout->columns.size());
  for (std::size_t k = 0; k < leaves.size(); ++k) leaves[k] = array.get(k, item);
  return leaves;
}

double number_of(Scalar type, Word word) {
  switch (type) {
    case Scalar::F32: return from_word<float>(word);
    case Scalar::F64: return from_word<double>(word);
    case Scalar::I32: return from_word<std::int32_t>(word);
    case Scalar::I64: return static_cast<double>(from_word<std::int64_t>(word));
    default: return static_cast<double>(word);
  }
}

std::size_t plotted_lines(const Type& type) {
  if (type.is_scalar()) return 1;
  const bool numbers = std::ranges::all_of(
      type.fields, [](const Field& field) { return field.type != nullptr && field.type->is_number(); });
  const bool fits = type.kind == TypeKind::Record && numbers && type.fields.size() <= 4;
  return fits && tint_of(type) != Tint::Color ? type.fields.size() : 0;
}

Sample sample_of(const Reading& reading) {
  if (reading.status != Status::Present || reading.type == nullptr) return {};
  Sample sample{plotted_lines(*reading.type)};
  for (std::size_t k = 0; k < sample.lines; ++k)
    sample.numbers.at(k) = number_of(reading.type->leaves[k], reading.leaves[k]);
  return sample;
}

}  // namespace toco::editor::inspect
