// From the inlets and outlets that views speak of to the wires of a draft.
#pragma once

#include <string_view>

#include "graph-editor/edit/edit.h"

namespace toco::editor::edit {

/// An `Outlet`, once its card is a definition.
struct Source {
  NodeIndex definition{};
  std::string field;
};

/// The label of an output's `Append` inlet that takes a whole array, and not one more item.
inline constexpr std::string_view whole_array = "++";

/// The wires that an inlet has: none, one, or for a variable several.
Ends find_ends(Edit& edit, const Inlet& inlet);
/// The same, but an inlet that has no wire gets one, from a hole.
Ends open_ends(Edit& edit, const Inlet& inlet);
/// The wire of a state's `next`, or of a room's result. It is made if need be.
End open_next(Draft& draft, NodeIndex state);
End open_result(Draft& draft, NodeIndex room);
/// A state's `Next`s. A graph with errors may have several.
Nodes nexts_of(const Draft& draft, NodeIndex state);

/// A label for a further input of `node`: `wanted`, or if that is empty a made-up one.
std::string label_for(const Node& node, const std::string& wanted);

/// The Select card that `node` heads or is a part of. Null if there is none.
const Cards::Card* select_at(const Draft& draft, NodeIndex node);
/// Where a whole row of a Select stands in its chain. The Select must be a definition by now.
End row_end(const Draft& draft, const Cards::Arm& arm);

/// The end under the fields that a socket takes of its wire.
End under_fields(const Draft& draft, End end);
Source source_at(Draft& draft, End end);
Source source_of(Edit& edit, const Outlet& outlet);
/// The definition, with `Field`s around it.
NodeIndex spell(Draft& draft, const Source& source);
/// Where a wire goes that is dropped on these definitions: their first hole, unknown name or operand.
Ends entry_of(Draft& draft, const Nodes& definitions);

/// Cards that the source cannot reach move into its frame.
void connect(Draft& draft, const Source& source, const Ends& ends);

}  // namespace toco::editor::edit
