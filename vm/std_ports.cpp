#include "vm/std_ports.h"

#include <string>

namespace toco {

bool is_std_port(const OutputSlot& output, std::string_view name) {
  const Type& type = *output.type;
  if (output.name != name || type.kind != TypeKind::Array || type.item->kind != TypeKind::Record)
    return false;
  const Field* mark = type.item->find("std_" + std::string(name));
  return mark != nullptr && mark->type->kind == TypeKind::Enum;
}

const OutputSlot* find_std_port(const ProgramInfo& program, std::string_view name) {
  for (const OutputSlot& output : program.outputs) {
    if (is_std_port(output, name)) return &output;
  }
  return nullptr;
}

}  // namespace toco
