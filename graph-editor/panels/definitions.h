// The inspector's editors for the lists that definitions have. All are for the module on view.
#pragma once

#include <string>

#include "graph-editor/ui/workspace.h"

namespace toco::editor {

/// What the user calls a definition; a test's name is its text.
const std::string& name_of(const graph::Node& definition);
/// A node's annotation as Toco, or nothing if it has none.
std::string annotation_of(const graph::Graph& graph, const graph::Node& node);

/// Of a `Function` or `Lambda`.
void draw_parameters(Workspace& workspace, const graph::Node& function);
/// The fields or cases of a `TypeAlias`, if it has any.
void draw_type_parts(Workspace& workspace, const graph::Node& alias);
void draw_uses(Workspace& workspace);
/// The popup of that name, if it is open. It adds a `use`.
void draw_module_chooser(const char* popup, Workspace& workspace);

/// Buttons at the end of a line of a list.
enum class RowEdit : std::uint8_t { None, Up, Down, Remove };
RowEdit draw_row_buttons(const std::string& name, bool can_rise, bool can_sink);
float row_buttons_width();

}  // namespace toco::editor
