#include "compiler/quote/source_of.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <span>

#include "compiler/graph/stored_graph.h"
#include "compiler/graph/walk.h"
#include "compiler/text/closing_section.h"
#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "compiler/text/print.h"
#include "vm/error.h"
#include "vm/json.h"

namespace toco::quoting {
namespace {

using namespace graph;
using values::Tree;

struct Sort {
  NodeKind kind{};
  bool flag = false;
};

Sort sort_of(const Tree& tree) {
  if (tree.kind == "pipe") return {NodeKind::Call, true};
  if (tree.kind == "event") return {NodeKind::Input, true};
  if (tree.kind == "local-state") return {NodeKind::State, true};
  if (tree.kind == "use-file") return {NodeKind::Use, true};
  for (int k = 0; k <= static_cast<int>(NodeKind::EnumCase); ++k) {
    if (name_of(static_cast<NodeKind>(k)) == tree.kind) return {static_cast<NodeKind>(k)};
  }
  throw Error(fmt::format("the graph has a node of the unknown kind {}", quote(tree.kind)));
}

bool is_type(NodeKind kind) { return kind >= NodeKind::TypeName && kind != NodeKind::EnumCase; }

[[noreturn]] void refuse_name(const Tree& tree, std::string_view name) {
  throw Error(
      fmt::format("the graph has a `{}` node with {}, which cannot be written", tree.kind, quote(name)));
}

/// Words, or with `points` several of them joined so.
const std::string& checked(const Tree& tree, const std::string& name, bool points = false) {
  const auto fits = [&](unsigned char c) {
    return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || (points && c == '.');
  };
  if (name.empty() || (name[0] >= '0' && name[0] <= '9') || !std::ranges::all_of(name, fits))
    refuse_name(tree, name);
  return name;
}

std::uint64_t count_in(const Tree& tree, const std::string& digits) {
  std::uint64_t count = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, count);
  if (error != std::errc{} || stop != end) refuse_name(tree, digits);
  return count;
}

void check_number(const Tree& tree) {
  Diagnostics faults;
  const std::vector<syntax::Token> tokens = syntax::lex(tree.name, ModuleId{}, faults).tokens;
  const bool number =
      tokens[0].kind == syntax::TokenKind::Integer || tokens[0].kind == syntax::TokenKind::Float;
  if (!faults.empty() || !number || tokens[0].text != tree.name) refuse_name(tree, tree.name);
}

Op operator_of(const Tree& tree) {
  for (const OpInfo& row : op_table) {
    const bool fits = (row.notation == Notation::Infix && tree.inputs.size() == 2) ||
                      (row.notation == Notation::Prefix && tree.inputs.size() == 1);
    if (fits && row.spelling == tree.name) return row.op;
  }
  throw Error(fmt::format("there is no operator {} with {} inputs", quote(tree.name), tree.inputs.size()));
}

/// Makes a graph that is good for printing: its names are not resolved.
class Builder {
 public:
  Graph run(const Tree& module) && {
    add(module);
    // Reading a stored graph checks that each node has the wires that its kind needs.
    Graph whole = from_value(to_value(graph_));
    syntax::assign_ids(whole, {});
    return whole;
  }

 private:
  NodeIndex add(const Tree& tree) {
    const auto index = static_cast<NodeIndex>(graph_.nodes.size());
    graph_.nodes.emplace_back();
    const auto [kind, flag] = sort_of(tree);
    if (kind == NodeKind::Module && index != Graph::root) throw Error("the graph has a module inside it");
    Node node{.kind = kind, .flag = flag, .id = StableId{slot(index)}};
    for (const Tree& input : spell(node, tree)) attach(node, tree, input);
    if (kind == NodeKind::Next) node.inputs.push_back({name_node(checked(tree, tree.name))});
    if (kind == NodeKind::Call && !tree.name.empty())
      node.inputs.insert(node.inputs.begin(), Wire{name_node(checked(tree, tree.name, true))});
    graph_[index] = std::move(node);
    return index;
  }

  NodeIndex name_node(const std::string& name) {
    const std::size_t index = graph_.nodes.size();
    graph_.nodes.push_back({.kind = NodeKind::Name, .id = StableId{index}, .name = name});
    return static_cast<NodeIndex>(index);
  }

  /// Gives the inputs that are not used up by that.
  static std::span<const Tree> spell(Node& node, const Tree& tree) {
    const std::span<const Tree> inputs = tree.inputs;
    const NodeKind kind = node.kind;
    if (kind == NodeKind::Use) {
      node.text = node.flag ? tree.name : checked(tree, tree.name, true);
      node.name = inputs.empty() ? syntax::default_binding(node) : checked(tree, inputs[0].name);
      return {};
    }
    if (kind == NodeKind::Test) {
      node.text = tree.name;
      node.number = inputs.size() == 2 ? count_in(tree, inputs[0].name) : 1;
      return inputs.subspan(inputs.size() == 2 ? 1 : 0);
    }
    if (kind == NodeKind::Integer || kind == NodeKind::Float) check_number(tree);
    if (kind == NodeKind::Integer || kind == NodeKind::Float || kind == NodeKind::Text) node.text = tree.name;
    if (kind == NodeKind::Bool) node.flag = tree.name == "true";
    if (kind == NodeKind::Operator) node.op = operator_of(tree);
    if (kind == NodeKind::ArrayType) node.number = tree.name.empty() ? 1 : count_in(tree, tree.name);
    if (kind == NodeKind::Name || kind == NodeKind::TypeName) node.name = checked(tree, tree.name, true);
    const bool named_member = is_member(kind) && kind != NodeKind::Module && kind != NodeKind::Next &&
                              kind != NodeKind::Return && kind != NodeKind::Expect;
    if (named_member || kind == NodeKind::Field) node.name = checked(tree, tree.name);
    return inputs;
  }

  void attach(Node& node, const Tree& tree, const Tree& input) {
    const NodeIndex child = add(input);
    const NodeKind kind = graph_[child].kind;
    if (is_member(kind)) {
      graph_[child].gap.line_break = node.kind == NodeKind::Block;
      node.members.push_back(child);
    } else if (is_type(kind) && is_member(node.kind)) {
      node.type = Wire{child};
    } else {
      node.inputs.push_back({child, label_of(node, tree, input)});
    }
  }

  static std::string label_of(const Node& node, const Tree& tree, const Tree& input) {
    if (node.kind == NodeKind::Record || node.kind == NodeKind::RecordType) return checked(tree, input.label);
    if (node.kind == NodeKind::With && !node.inputs.empty()) return checked(tree, input.label, true);
    if (input.label.empty()) return {};
    if (node.kind == NodeKind::Template) return std::to_string(count_in(tree, input.label));
    return node.kind == NodeKind::Call ? checked(tree, input.label) : "";
  }

  Graph graph_;
};

struct Names {
  std::set<std::string> defined;
  std::set<std::string> qualifiers;

  void gather(const Tree& tree) {
    const NodeKind kind = sort_of(tree).kind;
    if (kind == NodeKind::Use) {
      defined.insert(tree.inputs.empty() ? tree.name.substr(tree.name.rfind('.') + 1) : tree.inputs[0].name);
    } else if (is_member(kind) && kind != NodeKind::Output && kind != NodeKind::EnumCase) {
      defined.insert(tree.name);
    } else if (kind == NodeKind::Field && !tree.inputs.empty() && tree.inputs[0].kind == "name") {
      qualifiers.insert(tree.inputs[0].name);
    } else if (const std::size_t point = tree.name.find('.');
               point != std::string::npos && kind != NodeKind::Text) {
      qualifiers.insert(tree.name.substr(0, point));
    }
    for (const Tree& input : tree.inputs) gather(input);
  }
};

Tree as_definition(Tree tree) {
  if (is_member(sort_of(tree).kind)) return tree;
  if (tree.kind == "lambda") return {"fn", "main", std::move(tree.inputs)};
  return {"fn", "main", {std::move(tree)}};
}

}  // namespace

std::string source_of(const Tree& tree) try {
  const NodeKind kind = sort_of(tree).kind;
  if (kind == NodeKind::Module) return syntax::print(Builder().run(tree));
  if (is_member(kind)) return source_of({"module", "", {tree}});
  const std::string text = source_of(is_type(kind) ? Tree{"type", "_", {tree}} : Tree{"let", "_", {tree}});
  const std::size_t start = text.find_first_not_of(" \n", text.find('=') + 1);
  return text.substr(start, text.find_last_not_of('\n') + 1 - start);
} catch (const store::Damaged& damage) {
  throw Error(fmt::format("the graph is not whole: {}", damage.what()));
}

Tree as_module(Tree tree) {
  Tree module = tree.kind == "module" ? std::move(tree) : Tree{"module", "", {std::move(tree)}};
  if (!module.inputs.empty()) module.inputs.back() = as_definition(std::move(module.inputs.back()));
  Names names;
  names.gather(module);
  for (const std::string& name : names.qualifiers) {
    if (!names.defined.contains(name) && standard_source("std." + name))
      module.inputs.push_back({"use", "std." + name});
  }
  return module;
}

}  // namespace toco::quoting
