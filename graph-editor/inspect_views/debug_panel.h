#pragma once

#include <string>

#include "graph-editor/inspect_views/inspection.h"

namespace toco::editor::inspect {

/// The answer to the last question, and the breakpoints.
class DebugPanel {
 public:
  explicit DebugPanel(Inspection& inspection) : inspection_(&inspection) {}

  void draw();
  void draw_tools();
  /// Gives the keyboard to the field of "First tick where".
  void edit_formula() { focusing_ = true; }

 private:
  void draw_absence();
  void draw_search();
  void draw_halt();
  void draw_drawing();
  void draw_site(const std::string& lead, const Site& site);
  void draw_breakpoints();
  /// The first line of a topic. True if its button, which it has if that has a label, is clicked.
  bool headline(Icon icon, ImU32 color, const std::string& text, const std::string& button = {});

  Inspection* inspection_;
  std::string formula_;
  bool focusing_ = false;
  bool closing_ = false;  ///< The topic goes when it has been drawn.
};

}  // namespace toco::editor::inspect
