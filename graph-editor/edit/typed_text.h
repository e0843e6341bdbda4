// Text that the user typed or pasted, on its way into a draft. All of this refuses text that cannot be read.
#pragma once

#include <map>
#include <string>

#include "graph-editor/edit/draft.h"

namespace toco::editor::edit {

using Names = std::map<std::string, NodeIndex, std::less<>>;

/// A whole module. Unless the text has a closing section, its nodes take ids and placements from `old`.
Graph parse_module(const std::string& text, const Graph& old);
/// Definitions; or for an expression, an unnamed `Let` of it.
Graph parse_definitions(const std::string& text);
/// A module of one `Let`, `TypeAlias` or `Function` that has the text as its value, type or parameter.
Graph parse_expression(const std::string& text);
Graph parse_type(const std::string& text);
Graph parse_parameter(const std::string& text);

/// What the names mean in a room.
class Scope {
 public:
  /// `variables` hide all else.
  Scope(Draft& draft, NodeIndex room, Names variables = {});

  [[nodiscard]] std::optional<NodeIndex> value(std::string_view name) const;
  [[nodiscard]] std::optional<NodeIndex> type(std::string_view name) const;
  /// Makes wires of the names under `top`, and adds the `use`s of standard modules that they need.
  void bind(NodeIndex top);

 private:
  std::optional<NodeIndex> module(const std::string& name);

  Draft& draft_;
  Names values_;
  Names types_;
  Names modules_;
};

/// Copies the one definition of a parsed text into the draft, in no block, and binds its names.
NodeIndex bring_in(Draft& draft, const Graph& parsed, Scope scope);
/// What one of its wires has. The definition itself goes.
NodeIndex unwrap(Draft& draft, End end);

/// Adds a definition at the place in a room where a person would write it.
void add_definition(Draft& draft, NodeIndex room, NodeIndex member);
/// Puts blank lines around a member.
void set_apart(Draft& draft, NodeIndex member);

}  // namespace toco::editor::edit
