#include "graph-editor/canvas/macro_actions.h"

#include <utility>

#include "graph-editor/canvas/actions.h"
#include "graph-editor/macros/macro.h"
#include "vm/error.h"

namespace toco::editor::canvas {
namespace {

void run(const Stage& stage, const Macro& macro) {
  Workspace& workspace = stage.workspace;
  try {
    Change change = run_macro(macro, stage.project(), workspace.canvas(), workspace.selection);
    if (change.commands.empty()) return workspace.tell("The macro found nothing to change.");
    workspace.request(std::move(change.title), std::move(change.commands));
  } catch (const Error& error) {
    workspace.tell(error.what(), LogLine::Kind::Error);
  }
}

}  // namespace

void add_macro_actions(Stage& stage) {
  bool first = true;
  for (const Macro& macro : find_macros(macro_folders(stage.workspace.document().file()))) {
    stage.actions.push_back({.menu = "Node",
                             .title = "Macro: " + macro.title,
                             .run = [&stage, macro] { run(stage, macro); },
                             .enabled = with_cards(stage),
                             .starts_group = std::exchange(first, false)});
  }
}

}  // namespace toco::editor::canvas
