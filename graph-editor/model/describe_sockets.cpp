#include <algorithm>
#include <cmath>

#include "compiler/graph/walk.h"
#include "graph-editor/model/describe.h"
#include "graph-editor/model/forms.h"

namespace toco::editor {
namespace {

using namespace graph;
using Shows = Socket::Shows;

bool has_only(const Type& record, std::string_view letters) {
  return record.fields.size() >= 2 && std::ranges::all_of(record.fields, [&](const Field& field) {
           return field.name.size() == 1 && letters.find(field.name[0]) != std::string_view::npos &&
                  field.type->is_number();
         });
}

WireLook look_of(const WireFact& fact) {
  const Tint tint =
      fact.function ? Tint::Function : (fact.type != nullptr ? tint_of(*fact.type) : Tint::Unknown);
  return {tint, fact.can_be_absent, fact.type};
}

Tint tint_by_form(const Node& node) {
  switch (node.kind) {
    case NodeKind::Integer: return Tint::Integer;
    case NodeKind::Float: return Tint::Float;
    case NodeKind::Bool: return Tint::Bool;
    case NodeKind::Text:
    case NodeKind::Template: return Tint::Text;
    case NodeKind::Array: return Tint::Array;
    case NodeKind::Record: return Tint::Record;
    case NodeKind::Function:
    case NodeKind::Lambda: return Tint::Function;
    case NodeKind::Operator:
      return node.op >= Op::Or && node.op <= Op::GreaterEqual ? Tint::Bool : Tint::Unknown;
    default: return Tint::Unknown;
  }
}

std::uint32_t pack_color(const std::vector<forms::Number>& parts) {
  if (parts.size() == 1)
    return static_cast<std::uint32_t>(std::fmod(parts[0].value, 0x1000000)) << 8U | 0xffU;
  std::uint32_t color = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    const double part = i < parts.size() ? std::clamp(parts[i].value, 0.0, 1.0) : 1;
    color = color << 8U | static_cast<std::uint32_t>(std::lround(part * 255));
  }
  return color;
}

}  // namespace

Tint tint_of(const Type& type) {
  switch (type.kind) {
    case TypeKind::Bool: return Tint::Bool;
    case TypeKind::F32:
    case TypeKind::F64: return Tint::Float;
    case TypeKind::Text: return Tint::Text;
    case TypeKind::Enum: return Tint::Enum;
    case TypeKind::Array:
      if (type.rank > 1) return Tint::Grid;
      return type.item->kind == TypeKind::Record && tint_of(*type.item) == Tint::Drawing ? Tint::Drawing
                                                                                         : Tint::Array;
    case TypeKind::Record:
      if (has_only(type, "xyzw")) return Tint::Vector;
      if (type.fields.size() >= 3 && has_only(type, "rgba")) return Tint::Color;
      return type.find("shape") != nullptr && type.find("stroke") != nullptr ? Tint::Drawing : Tint::Record;
    default: return Tint::Integer;
  }
}

SocketFiller::SocketFiller(const Project& project, ModuleId module, const Survey* survey,
                           Signatures& signatures)
    : module_(module),
      graph_(project[module].graph),
      survey_(survey),
      signatures_(signatures),
      cards_(signatures.cards(module)) {}

WireLook SocketFiller::look(NodeRef node, std::string_view out) const {
  const WireFact* fact = survey_ != nullptr ? survey_->find(node) : nullptr;
  if (fact == nullptr) return {};
  if (out.empty()) return look_of(*fact);
  for (const auto& [name, part] : fact->outs) {
    if (name == out) return look_of(part);
  }
  return {};
}

WireLook SocketFiller::look(NodeIndex node) const {
  const Node& own = graph_[node];
  const WireLook known = look(NodeRef{module_, own.id});
  if (known.tint != Tint::Unknown) return known;
  const bool names_value = own.kind == NodeKind::Let || own.kind == NodeKind::Output;
  const Node& value = names_value ? graph_[own.inputs[0].from] : own;
  if (const WireLook inner = look(NodeRef{module_, value.id}); inner.tint != Tint::Unknown) return inner;
  const bool event = value.kind == NodeKind::Input && value.flag;
  return {tint_by_form(value), event || forms::is_operator(value, Op::When)};
}

std::vector<NumberBox> SocketFiller::numbers(const Cards::Formula& formula) const {
  std::vector<NumberBox> all;
  for (const auto& [node, start, length] : formula.numbers) {
    const NodeIndex parent = cards_.parent_of(node);
    const bool negated =
        start > 0 && formula.text[start - 1] == '-' && forms::is_operator(graph_[parent], Op::Negate);
    const forms::Number number = forms::number(graph_, negated ? parent : node).value_or(forms::Number{});
    const std::size_t first = negated ? start - 1 : start;
    all.push_back({graph_[node].id,
                   number.value,
                   number.integer,
                   {{static_cast<float>(first), 0}, {static_cast<float>(start + length), 0}},
                   formula.text.substr(first, start + length - first)});
  }
  return all;
}

void SocketFiller::show_wire(Socket& socket, NodeIndex source, const std::string& field) {
  const Node& node = graph_[source];
  socket.shows = Shows::Wire;
  socket.source = {node.id, field};
  socket.text = field;
  socket.shown = (is_member(node.kind) ? node.name : "") + (field.empty() ? "" : "." + field);
  if (node.kind == NodeKind::Let && field.empty()) {
    const auto color = forms::color(graph_, node.inputs[0].from);
    if (!color.empty()) socket.color = pack_color(color);
  }
}

bool SocketFiller::show_literal(Socket& socket, NodeIndex value) {
  const auto show = [&](Shows shows, Tint tint, const std::vector<forms::Number>& parts) {
    for (const forms::Number& part : parts) {
      const Node& literal = graph_[part.literal];
      socket.numbers.push_back(
          {literal.id, part.value, part.integer, {}, (std::signbit(part.value) ? "-" : "") + literal.text});
    }
    if (parts.empty()) return false;
    socket.shows = shows;
    if (socket.look.tint == Tint::Unknown) socket.look.tint = tint;
    return true;
  };
  if (const auto one = forms::number(graph_, value)) {
    return show(Shows::Numbers, one->integer ? Tint::Integer : Tint::Float, {*one});
  }
  if (const auto color = forms::color(graph_, value); show(Shows::Color, Tint::Color, color)) {
    socket.color = pack_color(color);
    return true;
  }
  if (show(Shows::Grid, Tint::Grid, forms::grid(graph_, value))) {
    socket.columns = static_cast<int>(socket.numbers.size() / graph_[value].inputs.size());
    return true;
  }
  // A row of bare numbers would hide the names of a record's fields.
  const auto is_axis = [](const Wire& part) {
    return part.label.empty() || (part.label.size() == 1 && part.label[0] >= 'w');
  };
  if (!std::ranges::all_of(graph_[value].inputs, is_axis)) return false;
  return (cards_.is_curve(value) && show(Shows::Curve, Tint::Array, forms::points(graph_, value))) ||
         show(Shows::Numbers, Tint::Vector, forms::vector(graph_, value));
}

Socket SocketFiller::filled(Inlet inlet, std::string label, NodeIndex value, bool own) {
  Socket socket{.inlet = std::move(inlet), .label = std::move(label), .look = look(value)};
  const auto is_outside = [&](NodeIndex node) { return !(own && node == value) && cards_.is_outside(node); };
  std::vector<std::string_view> path;
  NodeIndex base = value;
  for (; !is_outside(base) && graph_[base].kind == NodeKind::Field; base = graph_[base].inputs[0].from) {
    path.push_back(graph_[base].name);
  }
  const bool is_case = !is_outside(value) && signatures_.is_case(value);
  if (is_outside(base) && !is_case && graph_[base].kind != NodeKind::TypeAlias) {
    std::string field;
    std::for_each(path.rbegin(), path.rend(),
                  [&](auto name) { field.append(field.empty() ? "" : ".") += name; });
    show_wire(socket, base, field);
    return socket;
  }
  const Node& node = graph_[value];
  socket.missing = node.kind == NodeKind::Hole;
  if (socket.missing) return socket;
  socket.value = node.id;
  const Cards::Formula formula = cards_.formula(value);
  socket.text = node.kind == NodeKind::Text ? node.text : formula.text;
  if (node.kind == NodeKind::Text || node.kind == NodeKind::Bool) {
    socket.shows = node.kind == NodeKind::Text ? Shows::Text : Shows::Bool;
  } else if (is_case) {
    socket.shows = Shows::Case;
    socket.look.tint = Tint::Enum;
  } else if (!show_literal(socket, value)) {
    socket.shows = Shows::Expression;
    socket.numbers = numbers(formula);
  }
  return socket;
}

Socket SocketFiller::input(NodeIndex node, std::size_t index, std::string label) {
  return filled({Inlet::Kind::Input, graph_[node].id, static_cast<int>(index)}, std::move(label),
                graph_[node].inputs[index].from);
}

}  // namespace toco::editor
