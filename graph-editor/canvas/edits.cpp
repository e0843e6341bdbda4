// Which editor opens for what.
#include <algorithm>

#include "compiler/text/lexer.h"
#include "graph-editor/canvas/gestures.h"
#include "graph-editor/canvas/popups.h"
#include "graph-editor/model/catalogue.h"
#include "graph-editor/model/type_name.h"

namespace toco::editor::canvas {
namespace {

using Shows = Socket::Shows;

void ask(Stage& stage, const Anchor& anchor, Prompt prompt) {
  open_prompt(stage, anchor.min, anchor.max.x - anchor.min.x, std::move(prompt));
}

Anchor anchor_of(const Stage& stage, const Socket& socket) {
  const bool has_box = socket.box.size().x > 0;
  return anchor_of(stage,
                   has_box ? socket.box : Rect{socket.pin + Spot{10, -10}, socket.pin + Spot{160, 10}});
}

/// A text is typed as it reads, but for `\n` and `\\`.
std::string to_line(std::string_view text) {
  std::string line;
  for (const char c : text) line += c == '\n' ? "\\n" : c == '\\' ? "\\\\" : std::string(1, c);
  return line;
}

std::string to_literal(std::string_view line) {
  std::string text;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool escape = line[i] == '\\' && i + 1 < line.size() && (line[i + 1] == 'n' || line[i + 1] == '\\');
    text += escape && line[++i] == 'n' ? '\n' : line[i];
  }
  return '"' + syntax::escape(text) + '"';
}

std::string formula_of(const Stage& stage, StableId node) {
  const Cards& cards = stage.workspace.cards(stage.scene().canvas.module);
  const auto index = cards.index_of(node);
  return index ? cards.formula(*index).text : "";
}

std::string expression_in(const Stage& stage, const Socket& socket) {
  if (socket.shows == Shows::Text) return '"' + syntax::escape(socket.text) + '"';
  if (socket.shows != Shows::Wire) return socket.text;
  const graph::Node* source = socket.source ? stage.node(socket.source->node) : nullptr;
  if (source == nullptr || source->name.empty() || source->kind >= graph::NodeKind::Next) return "";
  return source->name + (socket.source->field.empty() ? "" : "." + socket.source->field);
}

/// The editor for an empty socket is that of its type.
Shows editor_for(const Socket& socket) {
  const Type* type = socket.look.type;
  const bool is_enum = type != nullptr && type->kind == TypeKind::Enum;
  if (socket.shows == Shows::Case) return is_enum ? Shows::Case : Shows::Expression;
  if (socket.shows == Shows::Expression && socket.look.tint == Tint::Color && socket.numbers.empty())
    return Shows::Color;
  if (socket.shows != Shows::Nothing || type == nullptr) return socket.shows;
  if (is_enum) return Shows::Case;
  if (socket.look.tint == Tint::Color) return Shows::Color;
  if (type->kind == TypeKind::Bool && socket.inlet.kind != Inlet::Kind::Condition) return Shows::Bool;
  if (type->kind == TypeKind::Text) return Shows::Text;
  return socket.label == "points" && type->kind == TypeKind::Array ? Shows::Curve : Shows::Nothing;
}

void edit_text(Stage& stage, const SocketRef& ref, const Socket& socket, const Anchor& anchor) {
  ask(stage, anchor,
      {.title = "Edit a text",
       .text = socket.shows == Shows::Text ? to_line(socket.text) : "",
       .hint = "Text",
       .command = [inlet = ref.inlet](const std::string& line) { return SetValue{inlet, to_literal(line)}; },
       .socket = ref});
}

void flip(const Stage& stage, const Socket& socket) {
  const std::string text = socket.text == "true" ? "false" : "true";
  const bool literal = socket.shows == Shows::Bool && socket.value;
  stage.request("Toggle",
                literal ? Command(SetLiterals{{{*socket.value, text}}}) : SetValue{socket.inlet, text});
}

}  // namespace

Anchor anchor_of(const Stage& stage, const Rect& rect) {
  return {stage.camera().to_screen(rect.min), stage.camera().to_screen(rect.max)};
}

void edit_socket(Stage& stage, const SocketRef& socket, std::optional<Anchor> anchor,
                 std::optional<std::size_t> number) {
  const Socket* found = stage.find(socket).socket;
  if (found == nullptr || stage.scene().read_only) return;
  if (found->inlet.kind == Inlet::Kind::Append) return stage.request("Add a row", AddInlet{found->inlet});
  if (!anchor) anchor = anchor_of(stage, *found);
  const ImVec2 below{anchor->min.x, anchor->max.y + px(4)};
  switch (editor_for(*found)) {
    case Shows::Bool: return flip(stage, *found);
    case Shows::Text: return edit_text(stage, socket, *found, *anchor);
    case Shows::Color: return open_color_picker(stage, socket, below);
    case Shows::Case: return open_case_picker(stage, socket, below);
    case Shows::Curve: return open_curve_editor(stage, socket, below);
    case Shows::Grid: return open_grid_painter(stage, socket, below);
    case Shows::Nothing:
    case Shows::Wire:
    case Shows::Reference:
    case Shows::Numbers:
    case Shows::Expression: return type_into(stage, socket, anchor, number);
  }
}

void type_into(Stage& stage, const SocketRef& socket, std::optional<Anchor> anchor,
               std::optional<std::size_t> number) {
  const Hit at = stage.find(socket);
  if (at.socket == nullptr) return;
  const Type* type = at.socket->look.type;
  const auto command = [inlet = at.socket->inlet](const std::string& text) -> Command {
    if (text.find_first_not_of(' ') == std::string::npos) return Disconnect{inlet};
    return SetValue{inlet, text};
  };
  ask(stage, anchor.value_or(anchor_of(stage, *at.socket)),
      {"Set a value", expression_in(stage, *at.socket), type != nullptr ? type_name(*type) : "An expression",
       command, at.box->id, number, socket});
}

void edit_formula(Stage& stage, const Box& box, std::optional<std::size_t> number) {
  const bool shown = !box.formula.empty();
  ask(stage, anchor_of(stage, shown ? box.formula_box : box.header),
      {"Edit a formula", formula_of(stage, box.body), "An expression",
       [card = box.id](const std::string& text) { return SetFormula{card, text}; }, box.id, number});
}

void rename(Stage& stage, StableId node, const std::string& name, const Rect& at) {
  ask(stage, anchor_of(stage, at),
      {"Rename", name, "Name", [node](const std::string& text) { return Rename{node, text}; }});
}

void retitle_backdrop(Stage& stage, std::size_t index) {
  const Scene& scene = stage.scene();
  if (index >= scene.backdrops.size()) return;
  const auto command = [canvas = scene.canvas.id, frames = frames_of(scene), index](const std::string& text) {
    SetBackdrops set{canvas, frames};
    set.frames[index].title = text;
    return set;
  };
  const Backdrop& backdrop = scene.backdrops[index];
  open_prompt(stage, stage.camera().to_screen(backdrop.header.min + Spot{6, 6}), px(260),
              {"Title a comment frame", backdrop.title, "Title", command});
}

bool has_own_label(const Box& box, const Socket& socket) {
  if (socket.inlet.kind != Inlet::Kind::Input || socket.inlet.node != box.body) return false;
  return box.kind == CardKind::Record || (box.kind == CardKind::With && socket.inlet.index > 0);
}

void relabel(Stage& stage, const Socket& socket) {
  ask(stage, anchor_of(stage, socket.label_box),
      {"Rename a field", socket.label, "Field",
       [inlet = socket.inlet](const std::string& text) { return SetLabel{inlet, text}; }});
}

void focus_on(Stage& stage, const SocketRef& socket) {
  const Hit at = stage.find(socket);
  if (at.socket == nullptr) return;
  stage.select({at.box->id});
  stage.focus.emplace(*at.box, *at.socket);
}

}  // namespace toco::editor::canvas
