#include "compiler/ir/print.h"

#include <fmt/format.h>

#include <cmath>

#include "compiler/ir/analysis.h"
#include "vm/hex.h"

namespace toco::ir {
namespace {

std::string print_constant(Scalar type, Word bits) {
  switch (type) {
    case Scalar::Bool: return bits != 0 ? "true" : "false";
    case Scalar::Ref: return "[]";
    case Scalar::I32: return fmt::format("{}", from_word<std::int32_t>(bits));
    case Scalar::I64: return fmt::format("{}_i64", from_word<std::int64_t>(bits));
    case Scalar::F32: return fmt::format("{}_f32", from_word<float>(bits));
    case Scalar::F64: return fmt::format("{}_f64", from_word<double>(bits));
    case Scalar::U8:
    case Scalar::U32:
    case Scalar::U64: break;
  }
  return fmt::format("{}_{}", bits, name_of(type));
}

std::string print_list(const Function& function, const Nodes& nodes) {
  std::string list;
  for (const NodeId id : nodes) list += (list.empty() ? "" : ", ") + print_operand(function, id);
  return list;
}

std::string print_detail(const Module& module, const Node& node) {
  const Op op = node.op;
  if (op == Op::Read || op == Op::Take || op == Op::Write) return fmt::format(" @{}", node.imm);
  if (op == Op::Item || op == Op::Set || op == Op::Literal || op == Op::Sort)
    return fmt::format(".{} L{}", node.imm, index_of(node.layout));
  if (op == Op::Once || op == Op::Call) return " " + module.functions[static_cast<FunctionId>(node.imm)].name;
  if (op == Op::Size || op == Op::Data || op == Op::Format || op == Op::Native || op == Op::Result ||
      op == Op::Param) {
    return fmt::format(".{}", node.imm);
  }
  return "";
}

void print_body(std::string& out, const Module& module, const Function& function, const Usage& usage,
                BodyId id, const std::string& indent) {
  const Body& body = function[id];
  std::string params;
  for (const NodeId param : body.params) {
    params +=
        fmt::format("{}%{}: {}", params.empty() ? "" : ", ", index_of(param), name_of(function[param].type));
  }
  out += "(" + params + ")";
  for (const LayoutId layout : body.layouts) out += fmt::format(" L{}", index_of(layout));
  out += " {\n";
  for (const NodeId member : usage.members[id]) {
    const Node& node = function[member];
    if (node.op == Op::Const || node.op == Op::Param) continue;
    out += indent + "  " + print_node(module, function, member);
    for (const BodyId inner : node.bodies()) {
      out += " ";
      print_body(out, module, function, usage, inner, indent + "  ");
    }
    out += "\n";
  }
  out += indent + "  yield " + print_list(function, body.results) + "\n" + indent + "}";
}

template <class Slots>
void print_slots(std::string& out, std::string_view kind, const Slots& slots) {
  for (const Slot& slot : slots)
    out += fmt::format("{} {}: {} @{}\n", kind, slot.name, to_string(*slot.type), slot.offset);
}

}  // namespace

std::string print_operand(const Function& function, NodeId id) {
  const Node& node = function[id];
  return node.op == Op::Const ? print_constant(node.type, node.imm) : fmt::format("%{}", index_of(id));
}

std::string print_node(const Module& module, const Function& function, NodeId id) {
  const Node& node = function[id];
  std::string line = fmt::format("%{}", index_of(id));
  if (!is_tuple(node.op) && node.op != Op::Write) line += fmt::format(": {}", name_of(node.type));
  line += fmt::format(" = {}{}", info(node.op).name, print_detail(module, node));
  if (!node.operands.empty()) line += " " + print_list(function, node.operands);
  if (const std::int32_t site = module.site(node.origin);
      site >= 0 && info(node.op).kind >= OpClass::Library) {
    line += fmt::format(" <site {}>", site);
  }
  return line;
}

std::string print(const Module& module, const Function& function) {
  std::string out = "function " + function.name;
  if (function.cache_offset != 0) out += fmt::format(" @{} ", function.cache_offset);
  print_body(out, module, function, Usage(function), root_body, "");
  return out + "\n";
}

std::string print(const Module& module) {
  std::string out;
  print_slots(out, "in", module.info.inputs);
  print_slots(out, "state", module.info.states);
  print_slots(out, "out", module.info.outputs);
  for (std::size_t k = 0; k < module.info.layouts.size(); ++k) {
    out += fmt::format("layout L{}:", k);
    for (const Scalar column : module.info.layouts[k]) out += fmt::format(" {}", name_of(column));
    out += "\n";
  }
  for (std::size_t k = 0; k < module.data.size(); ++k) {
    const Data& data = module.data[k];
    out += fmt::format("data.{} L{} @{}: ", k, index_of(data.layout), data.cache_offset);
    out += hex_digits(data.bytes) + "\n";
  }
  for (const Function& function : module.functions) out += "\n" + print(module, function);
  return out;
}

}  // namespace toco::ir
