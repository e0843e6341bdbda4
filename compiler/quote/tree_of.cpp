#include "compiler/quote/tree_of.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/graph/walk.h"
#include "compiler/quote/fault.h"
#include "compiler/text/lexer.h"
#include "compiler/text/parse.h"
#include "vm/error.h"

namespace toco::quoting {
namespace {

using namespace graph;

/// `a.b` is a field of a name.
Tree tree_of_path(const std::string& path) {
  const std::size_t point = path.rfind('.');
  if (point == std::string::npos) return {"name", path};
  return {"field", path.substr(point + 1), {tree_of_path(path.substr(0, point))}};
}

/// The reverse, or else an empty text.
std::string path_of(const Tree& tree) {
  if (tree.kind == "name") return tree.name;
  const std::string owner = tree.kind == "field" ? path_of(tree.inputs[0]) : "";
  return owner.empty() ? "" : owner + "." + tree.name;
}

std::string_view kind_of(const Node& node) {
  if (node.flag && node.kind == NodeKind::Call) return "pipe";
  if (node.flag && node.kind == NodeKind::Input) return "event";
  if (node.flag && node.kind == NodeKind::State) return "local-state";
  if (node.flag && node.kind == NodeKind::Use) return "use-file";
  return name_of(node.kind);
}

std::string name_in_tree(const Node& node) {
  if (node.kind == NodeKind::Operator) return std::string(info(node.op).spelling);
  if (node.kind == NodeKind::Bool) return node.flag ? "true" : "false";
  if (node.kind == NodeKind::ArrayType) return node.number > 1 ? std::to_string(node.number) : "";
  const bool has_text = node.kind == NodeKind::Use || node.kind == NodeKind::Test ||
                        node.kind == NodeKind::Integer || node.kind == NodeKind::Float ||
                        node.kind == NodeKind::Text;
  return has_text ? node.text : written_name(node);
}

class Copier {
 public:
  Copier(const Graph& graph, const Namer& namer) : graph_(graph), namer_(namer) {}

  Tree node(NodeIndex index, int depth) {
    if (depth >= values::max_tree_depth)
      throw Error(fmt::format("the graph nests past the limit of {} levels", values::max_tree_depth));
    const Node& from = graph_[index];
    if (const auto placed = graph_.placements.find(from.id);
        placed != graph_.placements.end() && placed->second.bypassed) {
      if (const auto input = passed_through(graph_, index)) return wire(from.inputs[*input], false, depth);
    }
    if (from.kind == NodeKind::TypeName && !from.inputs.empty())
      return {"type-name", namer_({from.inputs[0].from, from.name, true})};
    if (from.kind == NodeKind::Field && graph_[from.inputs[0].from].kind == NodeKind::Use)
      return tree_of_path(namer_({from.inputs[0].from, from.name}));
    if (from.kind == NodeKind::Next)
      return {"next", wire(from.inputs[1], false, depth).name, {wire(from.inputs[0], false, depth)}};

    Tree tree{std::string(kind_of(from)), name_in_tree(from)};
    if (from.kind == NodeKind::Use && from.name != syntax::default_binding(from))
      tree.inputs.push_back({"name", from.name});
    if (from.kind == NodeKind::Test) tree.inputs.push_back({"integer", std::to_string(from.number)});
    for (const NodeIndex member : from.members) tree.inputs.push_back(node(member, depth + 1));
    if (from.type) tree.inputs.push_back(wire(*from.type, true, depth));
    for (const Wire& input : from.inputs) {
      tree.inputs.push_back(wire(input, from.kind >= NodeKind::TypeName, depth));
      tree.inputs.back().label = input.label;
    }
    if (from.kind == NodeKind::Call) {
      tree.name = path_of(tree.inputs[0]);
      if (!tree.name.empty()) tree.inputs.erase(tree.inputs.begin());
    }
    return tree;
  }

 private:
  Tree wire(const Wire& wire, bool as_type, int depth) {
    if (!is_member(graph_[wire.from].kind)) return node(wire.from, depth + 1);
    const std::string name = namer_({.definition = wire.from, .as_type = as_type});
    return as_type ? Tree{"type-name", name} : tree_of_path(name);
  }

  const Graph& graph_;
  const Namer& namer_;
};

}  // namespace

std::string written(const Graph& graph, const Reference& reference) {
  const std::string& name = written_name(graph[reference.definition]);
  return reference.member.empty() ? name : fmt::format("{}.{}", name, reference.member);
}

Tree tree_of(const Graph& graph, NodeIndex top, const Namer& namer) {
  return Copier(graph, namer).node(top, 0);
}

bool is_module_text(std::string_view source) {
  constexpr std::array<std::string_view, 8> starters{"use", "type", "in",    "test",
                                                     "let", "fn",   "state", "out"};
  Diagnostics ignored;
  const std::vector<syntax::Token> tokens = syntax::lex(source, ModuleId{}, ignored).tokens;
  const syntax::Token& first = tokens.front();
  if (first.kind == syntax::TokenKind::End || first.is("next")) return true;
  return std::ranges::any_of(starters, [&](std::string_view word) { return first.is(word); }) ||
         (first.text == "local" && tokens[1].is("state"));
}

Tree parse_tree(std::string_view source) {
  const bool whole = is_module_text(source);
  Diagnostics faults;
  const Graph graph = whole ? syntax::parse(source, ModuleId{}, faults)
                            : syntax::parse_fragment(fmt::format("return\n{}", source), faults);
  if (const Diagnostic* fault = first_error(faults)) throw Error(describe(*fault, whole ? 0 : 1));
  const Namer namer = [&](const Reference& reference) { return written(graph, reference); };
  Tree module = tree_of(graph, Graph::root, namer);
  if (whole) return module;
  if (module.inputs.size() != 1)
    throw Error("definitions cannot follow an expression: put them before it, in a block");
  return std::move(module.inputs[0].inputs[0]);
}

}  // namespace toco::quoting
