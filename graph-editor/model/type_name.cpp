#include "graph-editor/model/type_name.h"

#include <fmt/format.h>

#include "compiler/graph/vector_names.h"
#include "graph-editor/model/scene.h"

namespace toco::editor {

std::string type_name(const Type& type) {
  if (type.kind == TypeKind::Record && tint_of(type) == Tint::Drawing) return "draw.Command";
  // `to_string` cuts short a type whose spelling is exponentially long.
  std::string plain = to_string(type);
  if (plain.find("...") != std::string::npos) return plain;
  if (type.kind == TypeKind::Array) {
    const std::string item = type_name(*type.item);
    return type.rank > 1 ? fmt::format("[{}, {}]", item, type.rank) : fmt::format("[{}]", item);
  }
  if (type.kind != TypeKind::Record) return plain;
  std::vector<std::string> fields;
  fields.reserve(type.fields.size());
  for (const Field& field : type.fields) fields.push_back(field.name + ": " + type_name(*field.type));
  std::string spelled = fmt::format("{{{}}}", fmt::join(fields, ", "));
  for (const auto& [form, name] : graph::vector_names) {
    if (spelled == form) return std::string(name);
  }
  return spelled == "{a: f32, b: f32, g: f32, r: f32}" ? "draw.Color" : spelled;
}

}  // namespace toco::editor
