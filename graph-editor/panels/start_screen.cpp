#include "graph-editor/panels/start_screen.h"

#include <algorithm>
#include <cmath>

#include "graph-editor/panels/file_dialog.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor {
namespace {

using theme::px;

/// Two cards and a wire.
void draw_logo(ImVec2 at) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto point = [&](float x, float y) { return ImVec2(at.x + px(x), at.y + px(y)); };
  list.AddBezierCubic(point(20, 12), point(40, 12), point(22, 42), point(42, 42), theme::text, px(3));
  list.AddRectFilled(point(0, 1), point(22, 23), theme::accent, px(6));
  list.AddRectFilled(point(40, 31), point(62, 53), theme::selected, px(6));
}

/// A row of two lines. `spare` is as for `widgets::row`.
widgets::Row choice(const std::string& name, Icon icon, std::string_view heading, std::string_view text,
                    float spare = 0) {
  widgets::Row row = widgets::row(name, heading, false, px(50), spare);
  row.clicked = row.hovered && ImGui::IsItemDeactivated();
  draw_icon(*ImGui::GetWindowDrawList(), icon, {row.text.x + px(10), row.text.y + px(22)}, theme::accent);
  widgets::draw_line({row.text.x + px(32), row.text.y + px(4)}, row.right, heading, theme::text, Face::Bold);
  widgets::draw_line({row.text.x + px(32), row.text.y + px(22)}, row.right, text, theme::dim_text);
  return row;
}

void heading(std::string_view text) {
  ImGui::Dummy({0, px(10)});
  ImGui::Indent(px(8));
  widgets::section(text);
  ImGui::Unindent(px(8));
}

void draw_beginnings(const StartChoices& choices) {
  heading("START");
  if (choice("start/game", Icon::Play, "New game", "A small one that runs, to change as you like").clicked) {
    choices.new_game();
  }
  if (choice("start/empty", Icon::Plus, "New empty project", "A blank canvas").clicked) choices.new_empty();
  if (choice("start/open", Icon::Folder, "Open…", "Or drop a file on this window").clicked) choices.browse();
  heading("EXAMPLES");
  static const std::vector<Example> all = examples();
  for (const Example& example : all) {
    if (choice("start/example/" + example.name, Icon::Code, example.name, example.summary).clicked)
      choices.copy(example);
  }
}

void draw_recent(Settings& settings, const StartChoices& choices) {
  heading("RECENT");
  if (settings.recent().empty()) {
    ImGui::Indent(px(8));
    widgets::paragraph("The projects that you open will be listed here.", theme::dim_text);
    ImGui::Unindent(px(8));
  }
  for (const std::filesystem::path& file : std::vector(settings.recent())) {
    ImGui::PushID(static_cast<int>(hash_value(file)));
    const widgets::Row row = choice("start/recent/" + file.filename().string(), Icon::File,
                                    file.stem().string(), shortened(file.parent_path()), px(32));
    if (row.clicked) choices.open(file);
    if (row.hovered) {
      const ImVec2 next = ImGui::GetCursorScreenPos();
      ImGui::SetCursorScreenPos({row.right + px(2), row.text.y + px(10)});
      if (widgets::icon_button("start/forget", Icon::Close, "Take it off this list"))
        settings.remove_recent(file);
      ImGui::SetCursorScreenPos(next);
    }
    ImGui::PopID();
  }
}

}  // namespace

void draw_start_screen(ImVec2 min, ImVec2 max, Settings& settings, const StartChoices& choices) {
  widgets::begin_area("start", min, max, ImGuiWindowFlags_NoBackground);
  ImGui::BeginChild("page");
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float width = std::min(px(800), room.x - px(32));
  const float left = std::floor((room.x - width) / 2);
  const float top = std::floor(std::max(px(20), (room.y - px(520)) * 0.4F));
  ImGui::SetCursorPos({left + px(14), top});
  draw_logo(ImGui::GetCursorScreenPos());
  ImGui::SetCursorPos({left + px(96), top - px(4)});
  widgets::title("Toco", 36);
  ImGui::SetCursorPos({left + px(97), top + px(36)});
  widgets::paragraph("Games as graphs, running while you build them", theme::dim_text);

  ImGui::SetCursorPos({left, top + px(72)});
  if (ImGui::BeginTable("columns", width > px(600) ? 2 : 1, ImGuiTableFlags_SizingStretchSame, {width, 0})) {
    ImGui::TableNextColumn();
    draw_beginnings(choices);
    ImGui::TableNextColumn();
    draw_recent(settings, choices);
    ImGui::EndTable();
  }
  ImGui::EndChild();
  ImGui::End();
}

}  // namespace toco::editor
