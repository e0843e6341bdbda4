#pragma once

#include "graph-editor/inspect_views/inspection.h"

namespace toco::editor::inspect {

/// A wire of that type over time, as an ImGui item. A click goes to the tick under the pointer.
void draw_plot(Inspection& inspection, const std::string& name, const Probe& wire, const Type& type,
               float width);

}  // namespace toco::editor::inspect
