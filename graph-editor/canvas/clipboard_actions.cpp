#include "graph-editor/canvas/actions.h"
#include "graph-editor/canvas/pasted_text.h"

namespace toco::editor::canvas {
namespace {

void copy(const Stage& stage) {
  ImGui::SetClipboardText(
      copy_text(stage.project(), stage.scene().canvas.module, stage.workspace.selection).c_str());
}

void cut(const Stage& stage) {
  copy(stage);
  stage.request("Cut", Delete{stage.workspace.selection});
}

void paste(Stage& stage) {
  const char* clipboard = ImGui::GetClipboardText();
  std::string text = clean_pasted(clipboard != nullptr ? clipboard : "");
  if (text.find_first_not_of(" \t\n") == std::string::npos)
    return stage.workspace.tell("The clipboard has no text.");
  const Site site = stage.default_site();
  stage.pointing = false;
  stage.focus.reset();
  stage.request("Paste", AddText{site.where, std::move(text), stage.position_of(site)}, stage.then_show());
}

}  // namespace

void add_clipboard_actions(Stage& stage) {
  stage.actions.push_back({.menu = "Edit",
                           .title = "Cut",
                           .keys = {"Ctrl+X"},
                           .run = [&] { cut(stage); },
                           .enabled = with_cards(stage),
                           .starts_group = true});
  stage.actions.push_back({"Edit", "Copy", {"Ctrl+C"}, [&] { copy(stage); }, has_selection(stage)});
  stage.actions.push_back({"Edit", "Paste", {"Ctrl+V"}, [&] { paste(stage); }, editable(stage)});
}

}  // namespace toco::editor::canvas
