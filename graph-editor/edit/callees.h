// What names lead to, across modules, in the project as it was before a command.
#pragma once

#include "graph-editor/edit/edit.h"

namespace toco::editor::edit {

struct Located {
  ModuleId module{};
  NodeIndex node{};
  friend bool operator==(Located, Located) = default;
};

inline const Node& node_at(const Project& project, Located where) {
  return project[where.module].graph[where.node];
}

/// What a node stands for, seen through `Let`s, the prelude's names and the members of modules.
Located look_through(const Project& project, Located source);
/// The `Function` or `Lambda` that a `Call` calls, if that is plain to see.
std::optional<Located> callee_of(const Project& project, Located call);
/// Every node of that kind in the user's modules.
std::vector<Located> all_nodes(const Project& project, NodeKind kind);
std::vector<Located> calls_of(const Project& project, Located function);
/// The `Field`s and `TypeName`s by which other modules name a definition.
std::vector<Located> foreign_uses(const Project& project, Located definition);

std::size_t count_positional(const Node& call);
/// The input of a call that has the argument for the parameter `name` at `position`.
std::optional<int> find_argument(const Node& call, std::size_t position, std::string_view name);
/// The parameter that an input of an old call is for.
std::optional<Located> parameter_at(const Draft& draft, End argument);
/// Takes an argument from an old call. Those after it get their names, so that they stay with their
/// parameters.
void leave_out(Draft& draft, End argument);

}  // namespace toco::editor::edit
