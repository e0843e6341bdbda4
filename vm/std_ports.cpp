#include "vm/std_ports.h"

#include <algorithm>
#include <string>

#include "vm/machine.h"

namespace toco {
namespace {

const Type& request_type(const OutputSlot& output) {
  return output.type->rank == 1 ? *output.type->item : *output.type;
}

}  // namespace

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

bool RequestPort::is(const OutputSlot& output) const {
  if (output.name != name) return false;
  const Type& type = request_type(output);
  return type.kind == TypeKind::Enum && type.name == enum_name;
}

const OutputSlot* RequestPort::in(const ProgramInfo& program) const {
  const auto found = std::ranges::find_if(program.outputs, [&](const OutputSlot& each) { return is(each); });
  return found != program.outputs.end() ? &*found : nullptr;
}

bool asks_to_quit(const Machine& machine, const OutputSlot& window) {
  const Word* leaves = machine.read(window);
  if (leaves == nullptr) return false;
  const auto is_quit = [&](Word number) { return request_type(window).fields.at(number).name == "quit"; };
  if (window.type->kind == TypeKind::Enum) return is_quit(*leaves);
  const Array* all = as_array(*leaves);
  return all != nullptr && std::ranges::any_of(all->items<std::uint32_t>(0), is_quit);
}

}  // namespace toco
