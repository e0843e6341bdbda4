// A card's expression as one line of text.
#include <algorithm>
#include <variant>

#include "compiler/graph/walk.h"
#include "compiler/text/lexer.h"
#include "graph-editor/model/cards.h"
#include "graph-editor/model/forms.h"

namespace toco::editor {

using namespace graph;

/// Works through a stack of what is still to be written, so that no chain is too long.
class FormulaWriter {
 public:
  FormulaWriter(const Cards& cards, NodeIndex top) : cards_(cards), graph_(*cards.graph_), top_(top) {}

  Cards::Formula run() && {
    reserve_unknown_names();
    pending_.emplace_back(top_);
    while (!pending_.empty()) {
      const Piece piece = std::move(pending_.back());
      pending_.pop_back();
      if (const auto* text = std::get_if<std::string>(&piece)) {
        formula_.text += *text;
        continue;
      }
      const auto start = static_cast<std::ptrdiff_t>(pending_.size());
      write(std::get<NodeIndex>(piece));
      std::reverse(pending_.begin() + start, pending_.end());
    }
    return std::move(formula_);
  }

 private:
  using Piece = std::variant<std::string, NodeIndex>;

  bool is_wire(NodeIndex node) const {
    const NodeKind kind = graph_[node].kind;
    if (is_member(kind) || kind == NodeKind::Lambda || kind == NodeKind::Block) return true;
    return node != top_ && cards_.is_head(node);
  }

  void reserve_unknown_names() {
    letters_ = cards_.facts(top_).letters;
    for (std::vector<NodeIndex> stack{top_}; !stack.empty();) {
      const NodeIndex index = stack.back();
      stack.pop_back();
      if (is_wire(index)) continue;
      const Node& node = graph_[index];
      if (node.kind == NodeKind::Name && node.name.size() == 1 && node.name[0] >= 'a' &&
          node.name[0] <= 'z') {
        letters_ |= 1U << (node.name[0] - 'a');
      }
      for (const Wire& wire : node.inputs) stack.push_back(wire.from);
    }
  }

  std::string fresh_name() {
    while (true) {
      const unsigned letter = names_tried_ % 26;
      const unsigned round = names_tried_++ / 26;
      std::string name(1, static_cast<char>('a' + letter));
      if (round > 0) name += std::to_string(round);
      if (round == 0 ? (letters_ >> letter & 1U) == 0 : !cards_.names_.contains(name)) return name;
    }
  }

  void then(std::string_view text) { pending_.emplace_back(std::string(text)); }

  void then(const Wire& wire, bool enclose = false) {
    enclose |= wire.parenthesized && precedence_of(wire) != Precedence::Postfix;
    if (enclose) then("(");
    pending_.emplace_back(wire.from);
    if (enclose) then(")");
  }

  Precedence precedence_of(const Wire& wire) const {
    const Node& node = graph_[wire.from];
    if (is_wire(wire.from)) return Precedence::Postfix;
    if (node.kind == NodeKind::Operator) return info(node.op).precedence;
    return node.kind == NodeKind::Call && node.flag ? Precedence::Pipe : Precedence::Postfix;
  }

  void then_left(const Wire& wire, Precedence outer) {
    const Precedence inner = precedence_of(wire);
    then(wire, inner < outer || (inner == outer && outer == Precedence::Compare));
  }

  void then_list(const Node& node, std::size_t first, std::string_view opener, std::string_view closer) {
    then(opener);
    for (std::size_t i = first; i < node.inputs.size(); ++i) {
      if (i > first) then(", ");
      if (!node.inputs[i].label.empty()) then(node.inputs[i].label + ": ");
      then(node.inputs[i]);
    }
    then(closer);
  }

  void write_wire(NodeIndex index) {
    const Node& node = graph_[index];
    if (node.kind == NodeKind::Use || node.kind == NodeKind::TypeAlias) return then(node.name);
    const auto [found, fresh] = variable_of_.emplace(index, formula_.variables.size());
    if (fresh) {
      formula_.variables.push_back(
          {is_member(node.kind) && !node.name.empty() ? node.name : fresh_name(), index});
    }
    then(formula_.variables[found->second].name);
  }

  void write_name(const Node& node) {
    const bool known = find_builtin(node.name, true) || cards_.prelude_names_.contains(node.name);
    if (!known && unknown_.insert(node.name).second) formula_.variables.push_back({node.name, std::nullopt});
    then(node.name);
  }

  void write_operator(const Node& node) {
    const OpInfo& op = info(node.op);
    const Wire& last = node.inputs.back();
    if (op.notation == Notation::Infix) {
      then_left(node.inputs[0], op.precedence);
      then(" " + std::string(op.spelling) + " ");
      return then(last, precedence_of(last) <= op.precedence);
    }
    const bool twice =
        node.op == Op::Negate && !is_wire(last.from) && forms::is_operator(graph_[last.from], Op::Negate);
    then(node.op == Op::Not ? "not " : op.spelling);
    then(last, twice || precedence_of(last) < op.precedence);
  }

  void write_call(const Node& node) {
    if (node.flag) {
      then_left(node.inputs[1], Precedence::Pipe);
      then(" |> ");
    }
    const Node& callee = graph_[node.inputs[0].from];
    if (callee.kind == NodeKind::Function ||
        (callee.kind == NodeKind::Name && !is_wire(node.inputs[0].from))) {
      then(callee.name);
    } else {
      then_left(node.inputs[0], Precedence::Postfix);
    }
    then_list(node, node.flag ? 2 : 1, "(", ")");
  }

  void write_field(const Node& node) {
    const Wire& record = node.inputs[0];
    const bool number = !is_wire(record.from) && forms::number(graph_, record.from);
    then(record, number || precedence_of(record) < Precedence::Postfix);
    then("." + node.name);
  }

  void write_template(const Node& node) {
    then("\"");
    for (const Wire& piece : node.inputs) {
      const Node& source = graph_[piece.from];
      if (source.kind == NodeKind::Text && !is_wire(piece.from) && !piece.spelled_out &&
          piece.label.empty()) {
        then(syntax::escape(source.text));
        continue;
      }
      then("{");
      then(piece);
      then(piece.label.empty() ? "}" : ":." + piece.label + "}");
    }
    then("\"");
  }

  void write(NodeIndex index) {
    if (is_wire(index)) return write_wire(index);
    const Node& node = graph_[index];
    switch (node.kind) {
      case NodeKind::Integer:
      case NodeKind::Float:
        formula_.numbers.push_back({index, formula_.text.size(), node.text.size()});
        return then(node.text);
      case NodeKind::Bool: return then(node.flag ? "true" : "false");
      case NodeKind::Text: return then("\"" + syntax::escape(node.text) + "\"");
      case NodeKind::Template: return write_template(node);
      case NodeKind::Name: return write_name(node);
      case NodeKind::Operator: return write_operator(node);
      case NodeKind::Call: return write_call(node);
      case NodeKind::Field: return write_field(node);
      case NodeKind::Array: return then_list(node, 0, "[", "]");
      case NodeKind::Record: return then_list(node, 0, "{", "}");
      case NodeKind::Index:
        then_left(node.inputs[0], Precedence::Postfix);
        return then_list(node, 1, "[", "]");
      case NodeKind::With:
        then("{");
        then(node.inputs[0]);
        return then_list(node, 1, " with ", "}");
      default: formula_.holes.push_back(index); return then("?");
    }
  }

  const Cards& cards_;
  const Graph& graph_;
  NodeIndex top_;
  Cards::Formula formula_;
  std::vector<Piece> pending_;
  std::unordered_map<NodeIndex, std::size_t> variable_of_;
  std::unordered_set<std::string_view> unknown_;
  std::uint32_t letters_ = 0;
  unsigned names_tried_ = 0;
};

Cards::Formula Cards::formula(NodeIndex top) const { return FormulaWriter(*this, top).run(); }

}  // namespace toco::editor
