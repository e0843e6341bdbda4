#pragma once

#include "graph-editor/inspect_views/previews.h"

namespace toco::editor::inspect {

/// The pinned wires, and below them the selected card if that is not one of them.
void draw_watches(Inspection& inspection, Previews& previews);
/// Which tick the values are of.
void draw_watch_tools(const Inspection& inspection);

/// Adds a wire's value and preview to the tooltip.
void draw_value_tooltip(Inspection& inspection, Previews& previews, const Probe& wire, bool with_name);

/// The questions that can be asked of a wire, as the items of a popup, which they close.
void draw_wire_menu(Inspection& inspection, const Probe& wire);

}  // namespace toco::editor::inspect
