#include "graph-editor/panels/outline.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "graph-editor/model/catalogue.h"
#include "graph-editor/panels/definitions.h"
#include "graph-editor/ui/imgui_versions.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor {
namespace {

using graph::NodeKind;
using theme::px;

struct Kind {
  NodeKind kind;
  const char* heading;
  const char* one;
  const char* start;  ///< The text of a new one.
  ImU32 color;
};

constexpr std::array<Kind, 8> kinds{{
    {NodeKind::Function, "Functions", "a function", "fn function(x: f32) = x",
     IM_COL32(0xb4, 0x92, 0xf0, 0xff)},
    {NodeKind::State, "States", "a state", "state value = 0", IM_COL32(0xf0, 0xa3, 0x5c, 0xff)},
    {NodeKind::TypeAlias, "Types", "a type", "type Thing = {x: f32}", IM_COL32(0x5c, 0xc8, 0xc8, 0xff)},
    {NodeKind::Input, "Inputs", "an input", "in setting: f32", theme::good},
    {NodeKind::Output, "Outputs", "an output", "out result = 0", IM_COL32(0xee, 0x7f, 0x96, 0xff)},
    {NodeKind::Test, "Tests", "a test", "test \"new test\" { expect true }",
     IM_COL32(0xc5, 0xd0, 0x6a, 0xff)},
    {NodeKind::Let, "Constants", "a constant", "let CONSTANT = 1.0", theme::dim_text},
    {NodeKind::Use, "Modules", "a module", nullptr, theme::accent},
}};

bool menu_item(const char* label) {
  const bool chosen = ImGui::MenuItem(label);
  landmark(std::string("outline/menu/") + label);
  return chosen;
}

}  // namespace

void OutlinePanel::refresh() {
  if (std::exchange(version_, workspace_->scene_version()) == workspace_->scene_version()) return;
  const graph::Graph& graph = module().graph;
  const Cards& cards = workspace_->cards(root().module);
  lines_.clear();
  for (std::size_t group = 0; group < kinds.size(); ++group) {
    const std::size_t heading = lines_.size();
    lines_.push_back({group});
    for (const graph::NodeIndex index : graph[graph::Graph::root].members) {
      const graph::Node& node = graph[index];
      if (node.kind != kinds[group].kind) continue;
      if (node.kind == NodeKind::Let && (node.name.empty() || !cards.is_constant(index))) continue;
      if (!filter_.empty() && !fuzzy_score(filter_, name_of(node))) continue;
      ++lines_[heading].count;
      if (!folded_.contains(group) || !filter_.empty()) lines_.push_back({group, index});
    }
    if (!filter_.empty() && lines_[heading].count == 0) lines_.pop_back();
  }
}

void OutlinePanel::add(std::size_t group) {
  filter_.clear();
  folded_.erase(group);
  adding_module_ = kinds[group].start == nullptr;
  if (adding_module_) return;
  const Rect taken = workspace_->canvas() == root()
                         ? workspace_->scene().bounds
                         : build_scene(workspace_->revision(), root(), nullptr, theme::measure).bounds;
  const Point below{static_cast<int>(taken.min.x), static_cast<int>(taken.max.y) + 40};
  workspace_->enter(root());
  workspace_->request(
      {fmt::format("Add {}", kinds[group].one), root(), {AddText{{}, kinds[group].start, below}}},
      [this](const Outcome& outcome) {
        if (outcome.made.empty()) return;
        workspace_->reveal({root().module, outcome.made.front()});
        renaming_ = outcome.made.front();
        renaming_frames_ = 0;
      });
}

void OutlinePanel::open(graph::NodeIndex index) {
  const graph::Node& node = module().graph[index];
  if (node.kind == NodeKind::Function || node.kind == NodeKind::Test) {
    workspace_->enter({root().module, node.id});
  } else if (const auto used = module().uses.find(index); used != module().uses.end()) {
    workspace_->enter({used->second, {}});
  } else if (!module().standard) {
    renaming_ = node.id;
    renaming_frames_ = 0;
  }
}

void OutlinePanel::remove(const graph::Node& node) {
  workspace_->request({fmt::format("Delete {}", name_of(node)), root(), {Delete{{node.id}}}});
}

void OutlinePanel::draw_heading(const Line& line) {
  const Kind& kind = kinds[line.group];
  widgets::Row row = widgets::row(fmt::format("outline/group/{}", kind.heading), std::to_string(line.count),
                                  false, 0, widgets::row_height());
  row.text.x -= px(6);
  row.add_icon(folded_.contains(line.group) || line.count == 0 ? Icon::Right : Icon::Down, theme::dim_text);
  row.text.x -= px(4);
  row.add_text(kind.heading, theme::dim_text, Face::Bold);
  if (line.count > 0) row.add_text(std::to_string(line.count), theme::faded(theme::dim_text, 0.7F));
  if (row.clicked && folded_.erase(line.group) == 0) folded_.insert(line.group);
  if (row.clicked) version_ = 0;
  if (module().standard) return;
  ImGui::SameLine(0, 0);
  if (widgets::icon_button(fmt::format("outline/add/{}", kind.heading), Icon::Plus,
                           fmt::format("Add {}", kind.one))) {
    add(line.group);
  }
}

void OutlinePanel::draw_name_field(const graph::Node& node) {
  // The field takes the keyboard only once the click that asked for it is over.
  if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && renaming_frames_ == 0)
    return ImGui::Dummy({1, widgets::row_height()});
  if (renaming_frames_++ == 0) imgui_versions::focus_next();
  const auto name = widgets::field("outline/name", name_of(node));
  if (name) workspace_->request({"Rename to " + *name, root(), {Rename{node.id, *name}}});
  if (renaming_frames_ > 3 && !ImGui::IsItemActive()) renaming_.reset();
}

void OutlinePanel::draw_definition(const Line& line) {
  const graph::Node& node = module().graph[*line.node];
  if (renaming_ == node.id) return draw_name_field(node);
  const bool selected = workspace_->canvas() == root()
                            ? std::ranges::count(workspace_->selection, node.id) > 0
                            : workspace_->canvas().id == node.id;
  const std::string name = fmt::format("outline/{}/{}", kinds[line.group].heading, name_of(node));
  widgets::Row row = widgets::row(name, selected ? "selected" : "", selected, 0, widgets::row_height());
  if (ImGui::IsItemHovered()) widgets::tooltip(doc_of(node));
  if (ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) menu_for_ = node.id;
  if (!row.hovered) row.right += px(16);
  row.text.x += px(6);
  row.add_icon(Icon::Dot, kinds[line.group].color);
  row.text.x -= px(4);
  row.add_text(name_of(node), theme::text);
  if (row.double_clicked) {
    open(*line.node);
  } else if (row.clicked) {
    workspace_->reveal({root().module, node.id});
  }
  if (!row.hovered || module().standard) return;
  ImGui::SameLine(0, 0);
  if (widgets::icon_button("outline/delete", Icon::Trash, "Delete")) remove(node);
}

void OutlinePanel::draw_menu() {
  if (std::exchange(adding_module_, false)) ImGui::OpenPopup("modules");
  draw_module_chooser("modules", *workspace_);
  if (menu_for_ && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) ImGui::OpenPopup("menu");
  if (!ImGui::BeginPopup("menu")) return menu_for_.reset();
  const graph::Node* node = menu_for_ ? workspace_->find({root().module, *menu_for_}) : nullptr;
  if (node == nullptr || widgets::pressed(ImGuiKey_Escape)) {
    ImGui::CloseCurrentPopup();
  } else {
    if (menu_item("Reveal")) workspace_->reveal({root().module, node->id});
    if (menu_item("Rename")) std::tie(renaming_, renaming_frames_) = std::pair(node->id, 0);
    if (menu_item("Delete")) remove(*node);
  }
  ImGui::EndPopup();
}

void OutlinePanel::draw() {
  const std::string before = filter_;
  widgets::input("outline/filter", filter_, "Filter");
  if (filter_ != before) version_ = 0;
  refresh();
  ImGui::BeginChild("lines");
  if (lines_.empty()) widgets::placeholder("Nothing matches");
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  const float height = widgets::row_height();
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const Line& line = lines_[i];
    ImGui::SetCursorPos({0, static_cast<float>(i) * height});
    if (!ImGui::IsRectVisible({1, height}) && !(line.node && renaming_ == module().graph[*line.node].id))
      continue;
    line.node ? draw_definition(line) : draw_heading(line);
  }
  ImGui::SetCursorPosY(static_cast<float>(lines_.size()) * height);
  ImGui::PopStyleVar();
  ImGui::EndChild();
  draw_menu();
}

}  // namespace toco::editor
