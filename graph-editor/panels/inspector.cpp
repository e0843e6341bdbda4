#include "graph-editor/panels/inspector.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compiler/graph/walk.h"
#include "graph-editor/model/catalogue.h"
#include "graph-editor/model/type_name.h"
#include "graph-editor/panels/definitions.h"
#include "graph-editor/panels/reports.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor {
namespace {

using graph::Node;
using graph::NodeKind;
using theme::px;

float label_width() { return std::floor(std::min(px(96), ImGui::GetWindowWidth() * 0.27F)); }

/// Starts a line of the form, and leaves the cursor where its control goes.
void label(std::string_view text) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  widgets::draw_line({at.x + px(2), at.y + ImGui::GetStyle().FramePadding.y}, at.x + label_width() - px(4),
                     text, theme::dim_text);
  ImGui::SetCursorScreenPos({at.x + label_width(), at.y});
}

std::string comment_of(const Node& node) {
  const std::vector<std::string>& lines = node.gap.lines;
  std::vector<std::string_view> block;
  for (std::size_t i = node.gap.trailing ? 1 : 0; i < lines.size(); ++i) {
    if (lines[i].empty()) {
      block.clear();
    } else {
      block.push_back(std::string_view(lines[i]).substr(lines[i].starts_with("# ") ? 2 : 1));
    }
  }
  return fmt::format("{}", fmt::join(block, "\n"));
}

bool takes_annotation(const Node& node) {
  return node.kind == NodeKind::Let || node.kind == NodeKind::State || node.kind == NodeKind::Input ||
         node.kind == NodeKind::Function || node.kind == NodeKind::TypeAlias;
}

bool is_item(const Socket& socket) { return socket.removable && socket.inlet.kind == Inlet::Kind::Input; }

class Inspector {
 public:
  Inspector(Workspace& workspace, CanvasView& canvas)
      : workspace_(workspace),
        canvas_(canvas),
        module_id_(workspace.canvas().module),
        module_(workspace.revision().project[module_id_]) {}

  void draw_card(const Box& box) {
    const Node* head = workspace_.find({module_id_, box.id});
    const Node* body = workspace_.find({module_id_, box.body});
    if (head == nullptr || body == nullptr) return;
    if (box.kind == CardKind::Parameters) return draw_canvas();
    draw_heading(box.operation.empty() ? box.name : box.operation, doc_for(box, *body));
    for (const Problem& problem : box.problems) draw_problem(problem);
    ImGui::BeginDisabled(module_.standard);
    draw_definition(*head);
    if (box.kind == CardKind::Formula) draw_formula(box);
    draw_flags(box, *head, *body);
    draw_sockets(box);
    if (body->kind == NodeKind::Lambda) draw_parameters(workspace_, *body);
    draw_lists_and_comment(*head);
    ImGui::EndDisabled();
    if (box.opens && widgets::button("inspector/open", "Open")) workspace_.enter(*box.opens, box.id);
  }

  void draw_canvas() {
    const Node* node = workspace_.find(workspace_.canvas());
    if (node == nullptr) return;
    ImGui::BeginDisabled(module_.standard);
    if (node->kind == NodeKind::Module) {
      const std::string file = std::filesystem::path(module_.key).filename();
      draw_heading(module_id_ == Project::main ? workspace_.document().file().stem().string() : file,
                   module_.standard ? "This is part of the standard library, and cannot be changed."
                                    : "Select a card to see it here, or press Tab to add one.");
      draw_uses(workspace_);
    } else {
      draw_heading(node->kind == NodeKind::Test ? "Test" : "Function", "");
      draw_definition(*node);
      draw_lists_and_comment(*node);
    }
    ImGui::EndDisabled();
  }

 private:
  [[nodiscard]] std::string doc_for(const Box& box, const Node& body) const {
    if (const Node* callee =
            box.opens && box.kind == CardKind::Call ? workspace_.find(*box.opens) : nullptr) {
      return doc_of(*callee);
    }
    if (box.kind == CardKind::Operator && body.kind == NodeKind::Operator) return doc_of(body.op);
    const std::vector<Entry>& entries = language_entries();
    const auto found = std::ranges::find(entries, box.operation, &Entry::title);
    return found == entries.end() ? "" : found->doc;
  }

  void draw_heading(const std::string& heading, const std::string& doc) const {
    ImGui::Indent(px(2));
    widgets::title(heading, 17);
    landmark("inspector/title", heading);
    if (workspace_.selection.size() > 1) {
      ImGui::SameLine();
      widgets::paragraph(fmt::format("and {} more", workspace_.selection.size() - 1), theme::dim_text);
    }
    widgets::paragraph(doc, theme::dim_text);
    if (!doc.empty()) landmark("inspector/doc", doc);
    ImGui::Unindent(px(2));
  }

  static void draw_problem(const Problem& problem) {
    const auto [icon, color] = look_of(problem.error ? LogLine::Kind::Error : LogLine::Kind::Warning);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    draw_icon(*ImGui::GetWindowDrawList(), icon, {at.x + px(9), at.y + ImGui::GetFontSize() / 2}, color);
    ImGui::Indent(px(24));
    widgets::paragraph(problem.message, color);
    landmark("inspector/problem", problem.message);
    widgets::paragraph(problem.fix, theme::dim_text);
    ImGui::Unindent(px(24));
  }

  [[nodiscard]] std::string inferred_type(const Node& node) const {
    const Analysis* analysis = workspace_.analysis();
    const WireFact* fact = analysis == nullptr ? nullptr : analysis->survey.find({module_id_, node.id});
    if (fact == nullptr || fact->type == nullptr) return {};
    return type_name(*fact->type) + (fact->can_be_absent ? ", or absent" : "");
  }

  void draw_definition(const Node& node) {
    const bool defined = graph::is_member(node.kind);
    if (node.kind != NodeKind::Expect && node.kind != NodeKind::Return) {
      label("Name");
      if (const auto typed = widgets::field("inspector/name", defined ? name_of(node) : "", {"none"})) {
        workspace_.request("Rename to " + *typed, {Rename{node.id, *typed}});
      }
    }
    const std::string inferred = inferred_type(node);
    if (takes_annotation(node)) {
      label(node.kind == NodeKind::Function ? "Result" : "Type");
      const widgets::FieldStyle style{inferred.empty() ? "inferred" : inferred.c_str(), -1, Face::Code};
      if (const auto typed = widgets::field("inspector/type", annotation_of(module_.graph, node), style)) {
        workspace_.request("Set a type", {SetType{node.id, *typed}});
      }
    } else if (!inferred.empty()) {
      label("Type");
      widgets::row("inspector/type", inferred, false).add_text(inferred, theme::dim_text, Face::Code);
      widgets::tooltip(inferred);
      ImGui::Spacing();
    }
    if (node.kind == NodeKind::Test) draw_ticks(node);
  }

  void draw_ticks(const Node& test) {
    label("Ticks");
    const auto typed =
        widgets::field("inspector/ticks", std::to_string(std::max<std::uint64_t>(1, test.number)));
    if (!typed) return;
    std::int32_t ticks = 0;
    const auto [end, fault] = std::from_chars(typed->data(), typed->data() + typed->size(), ticks);
    if (fault != std::errc() || end != typed->data() + typed->size() || ticks < 1) {
      return workspace_.tell(fmt::format("A test runs for a whole number of ticks from 1, not '{}'.", *typed),
                             LogLine::Kind::Warning);
    }
    workspace_.request("Set a test's ticks", {SetTestTicks{test.id, static_cast<std::uint64_t>(ticks)}});
  }

  void draw_formula(const Box& box) {
    label("Formula");
    if (const auto typed = widgets::field("inspector/formula", box.formula, {"", -1, Face::Code})) {
      workspace_.request("Change a formula", {SetFormula{box.id, *typed}});
    }
  }

  void draw_flag(const std::string& name, const char* text, const char* tip, const Node& node) {
    label("");
    if (widgets::checkbox("inspector/" + name, text, node.flag)) {
      workspace_.request(fmt::format("Turn {} {}", name, node.flag ? "off" : "on"),
                         {SetFlag{node.id, !node.flag}});
    }
    widgets::tooltip(tip);
  }

  void draw_flags(const Box& box, const Node& head, const Node& body) {
    if (head.kind == NodeKind::State) {
      draw_flag("local", "Local", "It belongs to one machine, and is not shared with other players.", head);
    } else if (head.kind == NodeKind::Input) {
      draw_flag("event", "Event", "It is present only on the ticks when it arrives.", head);
    } else if (box.kind == CardKind::Call && body.inputs.size() > 1) {
      draw_flag("pipe", "Write as a pipe", "The text has x |> f(y) in place of f(x, y).", body);
    }
    if (!box.bypassed) return;
    label("");
    if (widgets::checkbox("inspector/bypassed", "Bypassed", true)) {
      workspace_.request("End a bypass", {Bypass{{box.id}, false}});
    }
  }

  /// A record's field, a change's path or a number's decimals can be typed over; other labels cannot.
  void draw_socket_label(const std::string& name, const Socket& socket) {
    const Node* node = is_item(socket) ? workspace_.find({module_id_, socket.inlet.node}) : nullptr;
    const auto index = static_cast<std::size_t>(socket.inlet.index);
    if (node == nullptr || index >= node->inputs.size()) return label(socket.label);
    const bool decimals =
        node->kind == NodeKind::Template && module_.graph[node->inputs[index].from].kind != NodeKind::Text;
    if (!decimals && node->kind != NodeKind::Record && node->kind != NodeKind::With)
      return label(socket.label);
    if (const auto typed = widgets::field(name + "/label", node->inputs[index].label,
                                          {decimals ? "decimals" : "", label_width() - px(4)})) {
      workspace_.request("Set a label", {SetLabel{socket.inlet, *typed}});
    }
    ImGui::SameLine(0, px(4));
  }

  void draw_socket(const Box& box, std::size_t index) {
    const Socket& socket = box.sockets[index];
    const std::string name = fmt::format("inspector/socket/{}", index);
    if (socket.inlet.kind == Inlet::Kind::Append) {
      label("");
      if (widgets::button("inspector/socket/add", "Add another"))
        workspace_.request("Add a socket", {AddInlet{socket.inlet}});
      return;
    }
    draw_socket_label(name, socket);
    const float width =
        ImGui::GetContentRegionAvail().x - (socket.removable ? row_buttons_width() + px(4) : 0);
    ImGui::PushID(static_cast<int>(index));
    ImGui::BeginGroup();
    canvas_.draw_socket_editor(box, socket, std::max(px(24), width));
    ImGui::EndGroup();
    ImGui::PopID();
    landmark(name, socket.text);
    if (!socket.removable) return;
    ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - row_buttons_width());
    const auto here = box.sockets.begin() + static_cast<std::ptrdiff_t>(index);
    const RowEdit edit =
        draw_row_buttons(name, is_item(socket) && std::any_of(box.sockets.begin(), here, is_item),
                         is_item(socket) && std::any_of(here + 1, box.sockets.end(), is_item));
    if (edit == RowEdit::Remove) {
      workspace_.request("Remove a socket", {RemoveInlet{socket.inlet}});
    } else if (edit != RowEdit::None) {
      workspace_.request("Move a socket", {ReorderInlet{socket.inlet, edit == RowEdit::Up ? -1 : 1}});
    }
  }

  void draw_sockets(const Box& box) {
    if (box.sockets.empty()) return;
    widgets::section("SOCKETS");
    constexpr std::size_t many = 200;
    for (std::size_t index = 0; index < box.sockets.size(); ++index) {
      if (box.sockets.size() > many && !ImGui::IsRectVisible({1, ImGui::GetFrameHeight()})) {
        ImGui::Dummy({1, ImGui::GetFrameHeight()});
      } else {
        draw_socket(box, index);
      }
    }
  }

  void draw_lists_and_comment(const Node& node) {
    if (node.kind == NodeKind::Function) draw_parameters(workspace_, node);
    if (node.kind == NodeKind::TypeAlias) draw_type_parts(workspace_, node);
    if (!graph::is_member(node.kind)) return;
    widgets::section("COMMENT");
    const std::string comment = comment_of(node);
    if (const auto typed = widgets::field("inspector/comment", comment, {.lines = 2})) {
      workspace_.request("Change a comment", {SetComment{node.id, *typed}});
    }
  }

  Workspace& workspace_;
  CanvasView& canvas_;
  ModuleId module_id_;
  const Module& module_;
};

}  // namespace

void draw_inspector(Workspace& workspace, CanvasView& canvas) {
  const Box* box = workspace.selection.empty() ? nullptr : workspace.scene().find(workspace.selection.back());
  Inspector inspector(workspace, canvas);
  ImGui::PushID(static_cast<int>(box != nullptr ? box->id : workspace.canvas().id));
  box != nullptr ? inspector.draw_card(*box) : inspector.draw_canvas();
  ImGui::PopID();
}

}  // namespace toco::editor
