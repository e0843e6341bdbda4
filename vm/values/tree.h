// A graph that a program holds as a `value`: a tree of nodes, in which a wire from a definition is its name.
// docs/values.md lists the kinds.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vm/values/encoding.h"

namespace toco::values {

/// How deep a tree may be. A node and its inputs are two cells, and a few more may hold the whole.
constexpr int max_tree_depth = 250;
/// `fill` makes no larger tree.
constexpr std::size_t max_tree_nodes = 100'000;

struct Tree {
  std::string kind;
  std::string name;
  std::vector<Tree> inputs;
  std::string label;  ///< What its user calls it: a record's field, or a named argument.

  friend bool operator==(const Tree&, const Tree&) = default;
};

/// None unless the value is a graph. Any key but `kind` may be missing.
std::optional<Tree> read_tree(const View& value);
/// The bytes of its value.
/// @throws LimitError
std::string write_tree(const Tree& tree);

/// An expression that gives the value. None is a hole, and a symbol a text.
Tree literal(const View& value);

/// The function that a graph stands for: itself, or the last of a module. Null if there is none.
const Tree* function_of(const Tree& graph);

/// The body of the pattern's function, with `parts` in the place of its parameters. A pattern that is no
/// function gives itself.
/// @throws LimitError past `max_tree_nodes`.
Tree fill(const Tree& pattern, std::span<const Tree> parts);

/// The parts with which `fill` would make `graph` of the pattern, if there are any. Where the body does not
/// use a parameter, that is a hole.
std::optional<std::vector<Tree>> match(const Tree& graph, const Tree& pattern);

}  // namespace toco::values
