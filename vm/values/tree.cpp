#include "vm/values/tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "vm/error.h"
#include "vm/values/json.h"

namespace toco::values {
namespace {

void write(Writer& out, const Tree& tree) {
  // In the order of a record's fields, so that a node that a program makes of one is equal.
  out.open_object().key("inputs").open_list();
  for (const Tree& input : tree.inputs) write(out, input);
  out.close().key("kind").text(tree.kind).key("label").text(tree.label).key("name").text(tree.name).close();
}

Tree labelled(Tree tree, std::string_view label) {
  tree.label = label;
  return tree;
}

Tree number_literal(const View& value) {
  const Number number = value.as_number();
  const double* real = std::get_if<double>(&number);
  if (real != nullptr && !std::isfinite(*real)) {
    const double above = std::isnan(*real) ? 0 : std::copysign(1.0, *real);
    return {"op", "/", {number_literal(View(Writer().real(above).finish())), {"float", "0.0"}}};
  }
  const std::string digits = to_json(value);
  const bool negative = digits.starts_with('-');
  const Tree size{real != nullptr ? "float" : "integer", digits.substr(negative ? 1 : 0)};
  return negative ? Tree{"op", "-", {size}} : size;
}

bool is_call(const Tree& tree) { return tree.kind == "call" || tree.kind == "pipe"; }

bool defines_name(const Tree& tree) {
  return tree.kind == "parameter" || tree.kind == "let" || tree.kind == "fn" || tree.kind == "state" ||
         tree.kind == "local-state";
}

std::size_t size_of(const Tree& tree) {
  std::size_t size = 1;
  for (const Tree& input : tree.inputs) size += size_of(input);
  return size;
}

/// A pattern's body, and the place of each of its parameters.
struct Pattern {
  using Places = std::map<std::string_view, std::size_t>;

  explicit Pattern(const Tree& graph) : body(&graph) {
    const Tree* function = function_of(graph);
    if (function == nullptr) return;
    body = &function->inputs.back();
    for (const Tree& input : function->inputs) {
      if (input.kind == "parameter") places.emplace(input.name, count++);
    }
  }

  const Tree* body;
  Places places;
  std::size_t count = 0;
};

/// Those that no definition in `scope` hides.
Pattern::Places visible_in(const Tree& scope, Pattern::Places places) {
  for (const Tree& input : scope.inputs) {
    if (defines_name(input)) places.erase(input.name);
  }
  return places;
}

class Filler {
 public:
  explicit Filler(std::span<const Tree> parts) : parts_(parts) {}

  Tree copy(const Tree& node, const Pattern::Places& outer) {
    const auto place = outer.find(node.name);
    const Tree* part =
        place != outer.end() && place->second < parts_.size() ? &parts_[place->second] : nullptr;
    if (part != nullptr && node.kind == "name") return taken(*part, node.label);
    count(1);
    Tree made{.kind = node.kind, .name = node.name, .label = node.label};
    if (part != nullptr && is_call(node)) {
      made.name = part->kind == "name" ? part->name : "";
      if (made.name.empty()) made.inputs.push_back(taken(*part, ""));
    }
    const Pattern::Places inner = visible_in(node, outer);
    for (const Tree& input : node.inputs) made.inputs.push_back(copy(input, inner));
    return made;
  }

 private:
  Tree taken(const Tree& part, std::string_view label) {
    count(size_of(part));
    return labelled(part, label);
  }

  void count(std::size_t nodes) {
    if ((nodes_ += nodes) > max_tree_nodes)
      throw LimitError(fmt::format("a graph is past the limit of {} nodes", max_tree_nodes));
  }

  std::span<const Tree> parts_;
  std::size_t nodes_ = 0;
};

bool unify(const Tree& graph, const Tree& wanted, const Pattern::Places& outer,
           std::vector<std::optional<Tree>>& found) {
  if (const auto place = outer.find(wanted.name); wanted.kind == "name" && place != outer.end()) {
    std::optional<Tree>& known = found[place->second];
    Tree part = labelled(graph, "");
    if (known) return *known == part;
    known = std::move(part);
    return true;
  }
  const bool same_kind = graph.kind == wanted.kind || (is_call(graph) && is_call(wanted));
  if (!same_kind || graph.name != wanted.name) return false;
  const Pattern::Places inner = visible_in(wanted, outer);
  return std::ranges::equal(graph.inputs, wanted.inputs, [&](const Tree& a, const Tree& b) {
    return a.label == b.label && unify(a, b, inner, found);
  });
}

}  // namespace

std::optional<Tree> read_tree(const View& value) {
  Tree tree;
  for (View::Cursor cursor(value); const std::optional<Entry> entry = cursor.next();) {
    if (entry->key == "kind") tree.kind = entry->item.as_text();
    if (entry->key == "name") tree.name = entry->item.as_text();
    if (entry->key == "label") tree.label = entry->item.as_text();
    if (entry->key != "inputs") continue;
    for (View::Cursor inputs(entry->item); const std::optional<Entry> input = inputs.next();) {
      std::optional<Tree> part = read_tree(input->item);
      if (!part) return std::nullopt;
      tree.inputs.push_back(std::move(*part));
    }
  }
  if (tree.kind.empty()) return std::nullopt;
  return tree;
}

std::string write_tree(const Tree& tree) {
  Writer out;
  write(out, tree);
  return out.finish();
}

Tree literal(const View& value) {
  switch (value.kind()) {
    case Kind::None: return {"hole"};
    case Kind::Bool: return {"bool", value.as_bool() ? "true" : "false"};
    case Kind::Number: return number_literal(value);
    case Kind::Text:
    case Kind::Symbol: return {"text", std::string(value.as_text())};
    case Kind::Blob:
    case Kind::Cell: break;
  }
  Tree whole{value.has_keys() ? "record" : "array"};
  for (const char byte : value.as_text())
    whole.inputs.push_back({"integer", std::to_string(static_cast<unsigned char>(byte))});
  for (const Entry& entry : value.entries()) whole.inputs.push_back(labelled(literal(entry.item), entry.key));
  return whole;
}

const Tree* function_of(const Tree& graph) {
  const auto is_function = [](const Tree& node) {
    return (node.kind == "fn" || node.kind == "lambda") && !node.inputs.empty();
  };
  if (is_function(graph)) return &graph;
  if (graph.kind != "module") return nullptr;
  const auto last = std::find_if(graph.inputs.rbegin(), graph.inputs.rend(), is_function);
  return last != graph.inputs.rend() ? &*last : nullptr;
}

Tree fill(const Tree& pattern, std::span<const Tree> parts) {
  const Pattern shape(pattern);
  return Filler(parts).copy(*shape.body, shape.places);
}

std::optional<std::vector<Tree>> match(const Tree& graph, const Tree& pattern) {
  const Pattern shape(pattern);
  std::vector<std::optional<Tree>> found(shape.count);
  if (!unify(graph, *shape.body, shape.places, found)) return std::nullopt;
  std::vector<Tree> parts;
  parts.reserve(found.size());
  for (std::optional<Tree>& part : found) parts.push_back(std::move(part).value_or(Tree{"hole"}));
  return parts;
}

}  // namespace toco::values
