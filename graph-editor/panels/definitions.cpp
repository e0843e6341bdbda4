#include "graph-editor/panels/definitions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/graph/walk.h"
#include "compiler/text/lexer.h"
#include "graph-editor/model/signatures.h"
#include "graph-editor/ui/widgets.h"
#include "stdlib/embedded.h"

namespace toco::editor {
namespace {

using graph::Graph;
using graph::Node;
using graph::NodeKind;
using theme::px;

/// A record's field or an enum's case.
struct Part {
  std::string name;
  std::string type;
};

std::vector<Part> parts_in(const Graph& graph, const Node& type) {
  std::vector<Part> parts;
  for (const graph::Wire& field : type.inputs) parts.push_back({field.label, type_text(graph, field.from)});
  for (const auto member : type.members)
    parts.push_back({graph[member].name, annotation_of(graph, graph[member])});
  return parts;
}

std::string spell_parts(const std::vector<Part>& parts, bool is_enum) {
  std::vector<std::string> texts;
  for (const auto& [name, type] : parts)
    texts.push_back(type.empty() ? name : fmt::format("{}: {}", name, type));
  return fmt::format("{}{{{}}}", is_enum ? "enum " : "", fmt::join(texts, ", "));
}

const Module& module_on_view(const Workspace& workspace) {
  return workspace.revision().project[workspace.canvas().module];
}

std::string unused_name(std::string_view stem, const std::vector<Part>& parts) {
  for (std::size_t number = parts.size() + 1;; ++number) {
    std::string name = fmt::format("{}{}", stem, number);
    if (std::ranges::count(parts, name, &Part::name) == 0) return name;
  }
}

/// The width of each of `count` fields that share a line with its buttons.
float share(int count) {
  const float room = ImGui::GetContentRegionAvail().x - row_buttons_width();
  return std::max(px(24), std::floor(room / static_cast<float>(count)) - px(4));
}

std::optional<std::string> cell(const std::string& name, const std::string& value, const char* hint,
                                float width) {
  auto typed = widgets::field(name, value, {hint, width, Face::Code});
  ImGui::SameLine(0, px(4));
  return typed;
}

std::string default_of(Workspace& workspace, const Node& parameter) {
  if (parameter.inputs.empty()) return {};
  const graph::NodeIndex from = parameter.inputs[0].from;
  const Node& value = module_on_view(workspace).graph[from];
  if (graph::is_member(value.kind)) return graph::written_name(value);
  return workspace.cards(workspace.canvas().module).formula(from).text;
}

void draw_parameter(Workspace& workspace, const Node& parameter, std::size_t index, std::size_t count) {
  const std::string name = fmt::format("inspector/parameter/{}", index);
  const float width = share(3);
  if (const auto typed = cell(name + "/name", parameter.name, "name", width)) {
    workspace.request("Rename to " + *typed, {Rename{parameter.id, *typed}});
  }
  if (const auto typed = cell(name + "/type", annotation_of(module_on_view(workspace).graph, parameter),
                              "any type", width)) {
    workspace.request("Set a type", {SetType{parameter.id, *typed}});
  }
  if (const auto typed = cell(name + "/default", default_of(workspace, parameter), "default", width)) {
    const Inlet inlet{.node = parameter.id};
    workspace.request("Set a default",
                      {typed->empty() ? Command(Disconnect{inlet}) : SetValue{inlet, *typed}});
  }
  const RowEdit edit = draw_row_buttons(name, index > 0, index + 1 < count);
  if (edit == RowEdit::Remove) {
    workspace.request("Remove " + parameter.name, {Delete{{parameter.id}}});
  } else if (edit != RowEdit::None) {
    workspace.request("Move " + parameter.name,
                      {ReorderParameter{parameter.id, edit == RowEdit::Up ? -1 : 1}});
  }
}

}  // namespace

const std::string& name_of(const Node& definition) {
  return definition.kind == NodeKind::Test ? definition.text : definition.name;
}

std::string annotation_of(const Graph& graph, const Node& node) {
  if (!node.type) return "";
  const Node& type = graph[node.type->from];
  return type.kind == NodeKind::EnumType ? spell_parts(parts_in(graph, type), true)
                                         : type_text(graph, node.type->from);
}

float row_buttons_width() { return 3 * ImGui::GetFrameHeight(); }

RowEdit draw_row_buttons(const std::string& name, bool can_rise, bool can_sink) {
  RowEdit edit = RowEdit::None;
  if (widgets::icon_button(name + "/up", Icon::Up, "Move up", can_rise)) edit = RowEdit::Up;
  ImGui::SameLine(0, 0);
  if (widgets::icon_button(name + "/down", Icon::Down, "Move down", can_sink)) edit = RowEdit::Down;
  ImGui::SameLine(0, 0);
  if (widgets::icon_button(name + "/remove", Icon::Close, "Remove")) edit = RowEdit::Remove;
  return edit;
}

void draw_parameters(Workspace& workspace, const Node& function) {
  const Graph& graph = module_on_view(workspace).graph;
  widgets::section("PARAMETERS");
  std::vector<Part> names;
  for (const graph::NodeIndex member : function.members) {
    draw_parameter(workspace, graph[member], names.size(), function.members.size());
    names.push_back({graph[member].name});
  }
  if (widgets::button("inspector/parameter/add", "Add a parameter")) {
    workspace.request("Add a parameter", {AddParameter{function.id, unused_name("p", names)}});
  }
}

void draw_type_parts(Workspace& workspace, const Node& alias) {
  const Graph& graph = module_on_view(workspace).graph;
  if (!alias.type) return;
  const Node& type = graph[alias.type->from];
  const bool is_enum = type.kind == NodeKind::EnumType;
  if (!is_enum && type.kind != NodeKind::RecordType) return;
  widgets::section(is_enum ? "CASES" : "FIELDS");
  const std::vector<Part> parts = parts_in(graph, type);
  const auto change = [&](const auto& edit) {
    std::vector<Part> changed = parts;
    edit(changed);
    workspace.request("Change " + alias.name, {SetType{alias.id, spell_parts(changed, is_enum)}});
  };
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::string name = fmt::format("inspector/part/{}", i);
    const float width = share(2);
    if (const auto typed = cell(name + "/name", parts[i].name, "name", width); typed && is_enum) {
      workspace.request("Rename to " + *typed, {Rename{graph[type.members[i]].id, *typed}});
    } else if (typed) {
      workspace.request("Rename to " + *typed,
                        {SetLabel{{.node = alias.id, .index = static_cast<int>(i)}, *typed}});
    }
    if (const auto typed = cell(name + "/type", parts[i].type, is_enum ? "no payload" : "type", width)) {
      change([&](auto& all) { all[i].type = *typed; });
    }
    const RowEdit edit = draw_row_buttons(name, i > 0, i + 1 < parts.size());
    if (edit == RowEdit::Remove) {
      change([&](auto& all) { all.erase(all.begin() + i); });
    } else if (edit != RowEdit::None) {
      change([&](auto& all) { std::swap(all[i], all[edit == RowEdit::Up ? i - 1 : i + 1]); });
    }
  }
  if (widgets::button("inspector/part/add", is_enum ? "Add a case" : "Add a field")) {
    change([&](auto& all) {
      all.push_back({unused_name(is_enum ? "case" : "field", parts), is_enum ? "" : "f32"});
    });
  }
}

void draw_uses(Workspace& workspace) {
  const Graph& graph = module_on_view(workspace).graph;
  widgets::section("USES");
  for (const graph::NodeIndex member : graph[Graph::root].members) {
    const Node& use = graph[member];
    if (use.kind != NodeKind::Use) continue;
    const std::string name = "inspector/use/" + use.name;
    if (const auto typed = cell(name + "/name", use.name, "name", share(2))) {
      workspace.request("Rename to " + *typed, {Rename{use.id, *typed}});
    }
    widgets::row(name, use.text, false, 0, ImGui::GetFrameHeight()).add_text(use.text, theme::dim_text);
    ImGui::SameLine(0, 0);
    if (widgets::icon_button(name + "/remove", Icon::Close, "Remove")) {
      workspace.request("Remove " + use.name, {Delete{{use.id}}});
    }
  }
  if (widgets::button("inspector/use/add", "Use a module")) ImGui::OpenPopup("modules");
  draw_module_chooser("modules", workspace);
}

void draw_module_chooser(const char* popup, Workspace& workspace) {
  ImGui::SetNextWindowSize({px(560), 0});
  if (!ImGui::BeginPopup(popup)) return;
  std::optional<std::string> chosen;
  ImGui::Columns(5, nullptr, false);
  for (const EmbeddedModule& module : embedded_modules()) {
    if (!module.key.starts_with("std.")) continue;
    widgets::Row row = widgets::row(fmt::format("modules/{}", module.key), "", false);
    row.add_text(module.key.substr(module.key.find('.') + 1), theme::text, Face::Code);
    if (row.clicked) chosen = module.key;
    ImGui::NextColumn();
  }
  ImGui::Columns();
  ImGui::Spacing();
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  if (const auto typed = widgets::field("modules/file", "", {"or a file: enemies.toco"});
      typed && widgets::enter_pressed()) {
    chosen = typed->starts_with("std.") ? *typed : '"' + syntax::escape(*typed) + '"';
  }
  if (chosen)
    workspace.request({"Use " + *chosen, {workspace.canvas().module, {}}, {AddText{{}, "use " + *chosen}}});
  if (chosen || widgets::pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace toco::editor
