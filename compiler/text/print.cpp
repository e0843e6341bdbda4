#include "compiler/text/print.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <unordered_set>

#include "compiler/graph/walk.h"
#include "compiler/text/closing_section.h"
#include "compiler/text/layout.h"
#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "vm/error.h"

namespace toco::syntax {
namespace {

using namespace graph;
using When = Break::When;
using Blanks = Break::Blanks;

bool is_pipe(const Node& node) { return node.kind == NodeKind::Call && node.flag; }
bool is_infix(const Node& node) {
  return node.kind == NodeKind::Operator && info(node.op).notation == Notation::Infix;
}
bool is_number(const Node& node) { return node.kind == NodeKind::Integer || node.kind == NodeKind::Float; }

bool is_bracketed(const Node& node) {
  return node.kind == NodeKind::Array || node.kind == NodeKind::Record || node.kind == NodeKind::With ||
         node.kind == NodeKind::Block;
}

Precedence precedence_of(const Node& node) {
  if (node.kind == NodeKind::Operator) return info(node.op).precedence;
  if (node.kind == NodeKind::Lambda) return Precedence::Lambda;
  return is_pipe(node) ? Precedence::Pipe : Precedence::Postfix;
}

/// The operand that the node's text starts with, if there is one.
const Wire* left_of(const Node& node) {
  if (is_pipe(node)) return &node.inputs[1];
  const bool postfix =
      node.kind == NodeKind::Call || node.kind == NodeKind::Index || node.kind == NodeKind::Field;
  return postfix || is_infix(node) ? &node.inputs[0] : nullptr;
}

std::span<const Wire> arguments_of(const Node& node) {
  return std::span(node.inputs).subspan(is_pipe(node) ? 2 : 1);
}

std::string in_quotes(std::string_view bytes) { return "\"" + escape(bytes) + "\""; }

class Printer {
 public:
  explicit Printer(const Graph& graph) : graph_(graph) {}

  std::string run() && {
    const Node& module = graph_[Graph::root];
    std::string code;
    begin(Group::Loose, true);
    for (const NodeIndex item : module.members) {
      // Only a comment at the end of a line ties an item's layout to the one before. A layout of the whole
      // module would be many times the size of its text.
      if (!graph_[item].gap.trailing) {
        add({.forced = true});
        end();
        layout_.flush(code);
        begin(Group::Loose, true);
      }
      add({.forced = true, .blanks = Blanks::Keep, .gap = &graph_[item].gap});
      member(graph_[item]);
    }
    add({.forced = true, .blanks = Blanks::DropTrailing, .gap = &module.closing});
    end();
    layout_.flush(code);
    return code;
  }

 private:
  /// A call whose last argument ends in `tail`, a function or bracket that may break by itself.
  struct Hug {
    const Node* tail;
    std::size_t group;
  };

  struct ListStyle {
    std::string_view closer;
    bool comma = true;    ///< After the last item, when that ends a line.
    bool table = false;   ///< Rows that the author made are kept wherever the first one starts.
    bool fill = false;    ///< The items are short: several share a line.
    bool spaced = false;  ///< A space stands before the first item.
  };

  void text(std::string_view text) { layout_.text(text); }
  std::size_t begin(Group group, bool flush = false) { return layout_.begin(group, flush); }
  void end() { layout_.end(); }

  void add(const Break& where) {
    if (open_texts_ > 0) {
      text(where.flat);
    } else {
      layout_.add(where);
    }
  }

  const Gap& gap_of(const Wire& wire) const { return wire.gap; }
  const Gap& gap_of(NodeIndex index) const { return graph_[index].gap; }

  /// The items of an open group, and its end. A list that its author spread over lines stays so.
  template <class Items, class PrintItem>
  void items(const Node& node, const Items& all, const ListStyle& style, const PrintItem& print_item) {
    const bool spread = std::ranges::any_of(all, [&](const auto& item) { return gap_of(item).line_break; });
    const bool rows = spread && (style.table || gap_of(all.front()).line_break);
    for (const auto& item : all) {
      const Gap& gap = gap_of(item);
      if (&item == &all.front()) {
        add({.flat = style.spaced ? " " : "", .forced = spread, .blanks = Blanks::DropLeading, .gap = &gap});
      } else {
        text(",");
        add({.when = rows || style.fill ? When::Fill : When::WithGroup,
             .forced = gap.line_break,
             .blanks = Blanks::Keep,
             .gap = &gap});
      }
      print_item(item);
    }
    close(node, !all.empty(), style.comma, "");
    text(style.closer);
    end();
  }

  void close(const Node& node, bool has_items, bool comma, std::string_view flat) {
    if (!has_items && !has_comments(node.closing)) return;
    // After a function whose body has lines of its own, the author may keep the `)` on another.
    const Node* tail = tail_of(node);
    const bool alone = node.closing.line_break && !has_comments(node.closing) && tail != nullptr &&
                       tail->kind == NodeKind::Lambda && tail->inputs[0].gap.line_break;
    add({.flat = flat,
         .forced = alone,
         .alone = alone,
         .closes = true,
         .comma = comma && has_items,
         .blanks = has_items ? Blanks::DropTrailing : Blanks::Drop,
         .gap = &node.closing});
  }

  void members(const Node& node, std::string_view opener, std::string_view closer) {
    begin(Group::List);
    text(opener);
    items(node, node.members, {closer}, [&](NodeIndex index) { member(graph_[index]); });
  }

  void annotation(const Node& node) {
    if (!node.type) return;
    text(node.kind == NodeKind::Input && node.flag ? ": event " : ": ");
    expression(*node.type);
  }

  /// What follows `=`, `=>`, `return` or `expect`.
  void body(const Node& node) {
    const Wire& wire = node.inputs[0];
    const Node& value = graph_[wire.from];
    const bool after_word = node.kind == NodeKind::Return || node.kind == NodeKind::Expect;
    const bool moves_down = node.kind == NodeKind::Lambda || is_infix(value) || is_pipe(value);
    begin(Group::Loose);
    if (wire.gap.line_break || has_comments(wire.gap) || !(after_word || is_bracketed(value))) {
      add({.when = moves_down ? When::Overflow : When::Helps,
           .forced = wire.gap.line_break,
           .gap = &wire.gap});
    } else {
      text(" ");
    }
    expression(wire, false, true);
    end();
  }

  void value(const Node& node) {
    if (node.inputs.empty()) return;
    text(" =");
    body(node);
  }

  /// Whether `name: value` can be written as the name alone.
  bool is_short(const Wire& wire, std::string_view name) const {
    const Node& source = graph_[wire.from];
    return !wire.spelled_out && (is_member(source.kind) || source.kind == NodeKind::Name) &&
           written_name(source) == name;
  }

  void member(const Node& node) {
    if (node.kind == NodeKind::State && node.flag) text("local ");
    if (node.kind != NodeKind::Parameter && node.kind != NodeKind::EnumCase) text(name_of(node.kind));
    if (node.kind == NodeKind::Return || node.kind == NodeKind::Expect) return body(node);
    if (node.kind != NodeKind::Parameter && node.kind != NodeKind::EnumCase) text(" ");
    if (node.kind == NodeKind::Use) {
      text(node.flag ? in_quotes(node.text) : node.text);
      if (node.name != default_binding(node)) text(" as " + node.name);
    } else if (node.kind == NodeKind::Test) {
      text(in_quotes(node.text) + (node.number == 1 ? " " : fmt::format(" for {} ", node.number)));
      expression(node.inputs[0]);
    } else if (node.kind == NodeKind::Next) {
      expression(node.inputs[1]);
      value(node);
    } else {
      text(written_name(node));
      after_name(node);
    }
  }

  void after_name(const Node& node) {
    if (node.kind == NodeKind::TypeAlias && node.type) {
      text(" = ");
      return expression(*node.type);
    }
    if (node.kind == NodeKind::Function) members(node, "(", ")");
    annotation(node);
    if (node.kind == NodeKind::Function && graph_[node.inputs[0].from].kind == NodeKind::Block &&
        !node.inputs[0].spelled_out) {
      text(" ");
      expression(node.inputs[0]);
    } else if (node.kind != NodeKind::Output || !is_short(node.inputs[0], node.name)) {
      value(node);
    }
  }

  bool needs_parentheses(const Node& node, const Wire& left) const {
    const Precedence outer = precedence_of(node);
    const Precedence inner = precedence_of(graph_[left.from]);
    return inner < outer || (inner == outer && outer == Precedence::Compare) ||
           (node.kind == NodeKind::Field && is_number(graph_[left.from]));
  }

  /// Goes down the chain of left operands in a loop, since it may be very long, and prints on the way back.
  void expression(const Wire& wire, bool enclose = false, bool flush = false) {
    if (++depth_ > 2 * max_nesting) throw Error("the graph is nested too deeply to be written as text");
    enclose |= wire.parenthesized;
    if (enclose) text("(");
    std::vector<const Node*> chain;
    const Node* first = &graph_[wire.from];
    const auto starts_group = [&](std::size_t i) {
      const Precedence precedence = precedence_of(*chain[i]);
      return precedence != Precedence::Postfix && (i == 0 || precedence_of(*chain[i - 1]) != precedence);
    };
    while (first != nullptr && left_of(*first) != nullptr) {
      const Node& node = *chain.emplace_back(first);
      const bool arms = is_pipe(node) || precedence_of(node) == Precedence::Else;
      if (starts_group(chain.size() - 1))
        begin(arms ? Group::Arms : Group::Loose, flush && chain.size() == 1);
      const Wire& left = *left_of(node);
      first = left.parenthesized || needs_parentheses(node, left) ? nullptr : &graph_[left.from];
    }
    if (first != nullptr) {
      atom(*first);
    } else {
      expression(*left_of(*chain.back()), true);
    }
    for (std::size_t i = chain.size(); i-- > 0;) {
      after_left(*chain[i]);
      if (starts_group(i)) end();
    }
    if (enclose) text(")");
    --depth_;
  }

  void after_left(const Node& node) {
    if (node.kind == NodeKind::Field) return text("." + node.name);
    if (is_infix(node) || is_pipe(node)) {
      const Wire& right = node.inputs[is_pipe(node) ? 0 : 1];
      const Precedence inner = precedence_of(graph_[right.from]);
      add({.when = When::Fill, .forced = right.gap.line_break, .gap = &right.gap});
      text(is_pipe(node) ? "|>" : info(node.op).spelling);
      text(" ");
      expression(right, is_pipe(node) ? inner != Precedence::Postfix : inner <= precedence_of(node));
      if (is_infix(node)) return;
    }
    const bool call = node.kind == NodeKind::Call;
    const std::size_t group = begin(Group::List);
    if (const Node* tail = tail_of(node)) hugs_.push_back({tail, group});
    text(call ? "(" : "[");
    items(node, arguments_of(node), {.closer = call ? ")" : "]", .comma = call}, [&](const Wire& wire) {
      if (!wire.label.empty()) text(wire.label + ": ");
      expression(wire);
    });
  }

  /// The function or bracket in which a call's last argument ends, if any.
  const Node* tail_of(const Node& call) const {
    const Node* node = &call;
    for (int depth = 0; depth < 4 && node->kind == NodeKind::Call && !arguments_of(*node).empty(); ++depth) {
      node = &graph_[node->inputs.back().from];
      if (node->kind == NodeKind::Lambda || is_bracketed(*node)) return node;
    }
    return nullptr;
  }

  void end_hugs(const Node& tail) {
    for (; !hugs_.empty() && hugs_.back().tail == &tail; hugs_.pop_back()) layout_.hug(hugs_.back().group);
  }

  void atom(const Node& node) {
    if (is_bracketed(node)) end_hugs(node);
    switch (node.kind) {
      case NodeKind::Integer:
      case NodeKind::Float: return text(node.text);
      case NodeKind::Bool: return text(node.flag ? "true" : "false");
      case NodeKind::Text: return text(in_quotes(node.text));
      case NodeKind::Template: return pieces(node);
      case NodeKind::Hole: return text("?");
      case NodeKind::Operator: return prefix(node);
      case NodeKind::Array: return array(node);
      case NodeKind::Record:
      case NodeKind::RecordType:
      case NodeKind::With: return fields(node);
      case NodeKind::Block: return block(node);
      case NodeKind::Lambda: return lambda(node);
      case NodeKind::EnumType: return members(node, "enum {", "}");
      case NodeKind::ArrayType:
        text("[");
        expression(node.inputs[0]);
        return text(node.number > 1 ? fmt::format(", {}]", node.number) : "]");
      case NodeKind::TypeName:
        if (!node.inputs.empty()) text(graph_[node.inputs[0].from].name + ".");
        return text(node.name);
      default: return text(written_name(node));  // A `Name`, or a wire from a definition.
    }
  }

  void prefix(const Node& node) {
    const Wire& operand = node.inputs[0];
    const Node& inner = graph_[operand.from];
    const bool twice = node.op == Op::Negate && inner.kind == NodeKind::Operator && inner.op == Op::Negate;
    text(info(node.op).spelling);
    if (node.op == Op::Not || (twice && !operand.parenthesized)) text(" ");
    expression(operand, precedence_of(inner) < precedence_of(node));
  }

  void pieces(const Node& node) {
    ++open_texts_;
    text("\"");
    for (const Wire& piece : node.inputs) {
      if (graph_[piece.from].kind == NodeKind::Text && !piece.spelled_out && piece.label.empty()) {
        text(escape(graph_[piece.from].text));
        continue;
      }
      text("{");
      expression(piece);
      text(piece.label.empty() ? "}" : ":." + piece.label + "}");
    }
    text("\"");
    --open_texts_;
  }

  void array(const Node& node) {
    const bool numbers = std::ranges::all_of(node.inputs, [&](const Wire& wire) {
      const Node& item = graph_[wire.from];
      const bool negated = item.kind == NodeKind::Operator && item.op == Op::Negate;
      return is_number(negated ? graph_[item.inputs[0].from] : item);
    });
    begin(Group::List);
    text("[");
    items(node, node.inputs, {.closer = "]", .table = true, .fill = numbers},
          [&](const Wire& wire) { expression(wire); });
  }

  void fields(const Node& node) {
    const bool with = node.kind == NodeKind::With;
    begin(Group::List);
    text("{");
    if (with) {
      if (has_comments(node.inputs[0].gap)) add({.gap = &node.inputs[0].gap});
      expression(node.inputs[0]);
      text(" with");
    }
    items(node, std::span(node.inputs).subspan(with ? 1 : 0), {.closer = "}", .spaced = with},
          [&](const Wire& wire) {
            if (node.kind == NodeKind::RecordType || !is_short(wire, wire.label)) text(wire.label + ": ");
            expression(wire);
          });
  }

  void block(const Node& node) {
    begin(Group::List);
    text("{");
    for (const NodeIndex& index : node.members) {
      const bool first = &index == &node.members.front();
      const Gap& gap = graph_[index].gap;
      add({.flat = first ? " " : "  ",
           .forced = gap.line_break,
           .blanks = first ? Blanks::DropLeading : Blanks::Keep,
           .gap = &gap});
      member(graph_[index]);
    }
    close(node, !node.members.empty(), false, " ");
    text("}");
    end();
  }

  void lambda(const Node& node) {
    if (node.members.size() == 1 && !has_comments(gap_of(node.members[0])) && !has_comments(node.closing)) {
      member(graph_[node.members[0]]);
    } else {
      members(node, "(", ")");
    }
    text(" =>");
    end_hugs(node);
    body(node);
  }

  const Graph& graph_;
  Layout layout_;
  std::vector<Hug> hugs_;
  int open_texts_ = 0;  ///< A text ends on its line, so nothing breaks inside one.
  int depth_ = 0;
};

bool lacks_spelling(const Node& node) { return node.kind == NodeKind::Let && written_name(node).empty(); }

Graph with_placeholders(Graph graph) {
  std::unordered_set<std::string> used;
  for (const Node& node : graph.nodes) used.insert(written_name(node));
  std::size_t count = 0;
  for (Node& node : graph.nodes) {
    if (!lacks_spelling(node)) continue;
    do {
      node.text = fmt::format("_{}", ++count);
    } while (used.contains(node.text));
  }
  return graph;
}

}  // namespace

std::string print(const Graph& graph) {
  if (std::ranges::any_of(graph.nodes, lacks_spelling)) return print(with_placeholders(graph));
  std::string text = Printer(graph).run();
  const std::string section = closing_section(graph);
  if (!text.empty() && !section.empty()) text += '\n';
  return text + section;
}

std::string print_verified(const Graph& graph) {
  std::string text = print(graph);
  Diagnostics diagnostics;
  const Graph again = parse(text, ModuleId{}, diagnostics);
  if (is_incomplete(diagnostics) || !same_graph(graph, again)) {
    throw Error(
        "the formatted text would not be the same program; this is a fault in Toco, and nothing was written");
  }
  return text;
}

}  // namespace toco::syntax
