#include "graph-editor/canvas/surroundings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "graph-editor/model/catalogue.h"
#include "graph-editor/model/type_name.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

using graph::NodeKind;

constexpr float tooltip_width = 380;

std::string name_of(const Stage& stage, CanvasRef canvas) {
  const graph::Node* node = stage.workspace.find(canvas);
  if (node == nullptr || node->kind == NodeKind::Module) return stage.project()[canvas.module].name;
  const std::string& name = node->kind == NodeKind::Test ? node->text : node->name;
  const bool foreign = canvas.module != Project::main && canvas.module != Project::prelude;
  return foreign ? stage.project()[canvas.module].name + "." + name : name;
}

/// That of the card's own definition, or else of what it calls.
std::string doc_for(const Stage& stage, const Box& box) {
  const graph::Node* head = stage.node(box.id);
  if (std::string own = head != nullptr ? doc_of(*head) : ""; !own.empty()) return own;
  if (const graph::Node* callee = box.opens ? stage.workspace.find(*box.opens) : nullptr)
    return doc_of(*callee);
  const graph::Node* body = stage.node(box.body);
  if (body != nullptr && box.kind == CardKind::Operator && body->kind == NodeKind::Operator)
    return doc_of(body->op);
  for (const Entry& entry : language_entries()) {
    if (entry.title == box.operation || (box.kind == CardKind::State && entry.title == "State"))
      return entry.doc;
  }
  return "";
}

std::string describe(const std::string& name, const WireLook& look) {
  const std::string type = look.type != nullptr ? type_name(*look.type) : "";
  return name.empty() || type.empty() ? name + type : name + ": " + type;
}

void draw_problems(const Box& box) {
  for (const Problem& problem : box.problems) {
    paragraph(problem.message, problem.error ? theme::error : theme::warning, tooltip_width);
    paragraph(problem.fix, theme::dim_text, tooltip_width);
  }
}

std::string label_of(const Box& box, const Socket& socket) {
  if (socket.inlet.kind == Inlet::Kind::Append) return "+";
  return socket.label.empty() ? std::to_string(&socket - box.sockets.data()) : socket.label;
}

class Marker {
 public:
  explicit Marker(const Stage& stage) : stage_(stage), view_(stage.camera().visible()) {}

  void mark(const std::string& name, const Rect& rect, std::string_view text = {}) const {
    if (rect.size().x <= 0 || !view_.contains(rect.center())) return;
    landmark(name, stage_.camera().to_screen(rect.min), stage_.camera().to_screen(rect.max), text);
  }

  void mark(const std::string& name, Spot at) const { mark(name, Rect{at, at}.grown(3)); }

  void mark_card(const Box& box) const {
    const std::string& name = title_of(box);
    mark("card/" + name, box.header.size().x > 0 ? box.header : box.rect,
         stage_.is_selected(box.id) ? "selected" : "");
    mark("body/" + name, box.rect, box.problems.empty() ? "" : box.problems.front().message);
    mark("formula/" + name, box.formula_box, box.formula);
    int numbers = 0;
    const auto mark_numbers = [&](const std::vector<NumberBox>& all) {
      for (const NumberBox& number : all) mark(fmt::format("number/{}/{}", name, numbers++), number.rect);
    };
    mark_numbers(box.numbers);
    for (const Socket& socket : box.sockets) {
      const std::string path = name + "/" + label_of(box, socket);
      mark("pin/" + path, socket.pin);
      mark("label/" + path, socket.label_box);
      mark("box/" + path, socket.box, socket.text);
      mark_numbers(socket.numbers);
    }
    for (const Plug& plug : box.plugs) {
      const bool result = &plug == &box.plugs.front() && box.kind != CardKind::Parameters;
      mark(result ? "plug/" + name : "plug/" + name + "/" + plug.label, plug.pin);
    }
  }

 private:
  const Stage& stage_;
  Rect view_;
};

}  // namespace

void draw_breadcrumbs(Stage& stage) {
  const std::vector<CanvasRef>& trail = stage.workspace.trail();
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 end{start.x + ImGui::GetContentRegionAvail().x, start.y + ImGui::GetFontSize() + px(12)};
  const float y = start.y + px(6);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(start, end, theme::panel);
  float x = start.x + px(12);
  for (std::size_t i = 0; i < trail.size(); ++i) {
    const std::string name = name_of(stage, trail[i]);
    const float width = std::max(ImGui::CalcTextSize(name.c_str()).x, 1.0F);
    ImGui::SetCursorScreenPos({x, start.y});
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::InvisibleButton("crumb", {width, end.y - start.y})) stage.workspace.enter(trail[i]);
    ImGui::PopID();
    landmark("crumb/" + name);
    const bool last = i + 1 == trail.size();
    list.AddText({x, y},
                 last                     ? theme::text
                 : ImGui::IsItemHovered() ? theme::accent
                                          : theme::dim_text,
                 name.c_str());
    if (!last) list.AddText({x + width + px(8), y}, theme::dim_text, "›");
    x += width + px(22);
  }
  const std::string note =
      fmt::format("{}{:.0f}%", stage.scene().read_only ? "Standard library, read only    " : "",
                  stage.viewport.magnification() * 100);
  const float note_x = end.x - ImGui::CalcTextSize(note.c_str()).x - px(12);
  if (note_x > x) list.AddText({note_x, y}, theme::dim_text, note.c_str());
  landmark("zoom", {note_x, y}, end, note);
  ImGui::SetCursorScreenPos({start.x, end.y});
}

void draw_tooltip(const Stage& stage) {
  const Hit& hit = stage.hover;
  if (hit.box == nullptr) return;
  const Box& box = *hit.box;
  const Plug* plug = hit.plug != nullptr || box.plugs.empty() ? hit.plug : &box.plugs.front();
  const WireLook look = hit.socket != nullptr ? hit.socket->look : plug != nullptr ? plug->look : WireLook{};
  const bool whole = hit.socket == nullptr && hit.plug == nullptr;
  std::string heading = describe(hit.socket != nullptr ? hit.socket->label
                                 : whole               ? title_of(box)
                                                       : plug->label,
                                 look);
  if (hit.socket != nullptr && hit.socket->inlet.kind == Inlet::Kind::Append)
    heading = "Click, or drop a wire, to add a row";
  const std::string doc = whole ? doc_for(stage, box) : "";
  if (heading.empty() && doc.empty() && box.problems.empty()) return;
  ImGui::BeginTooltip();
  ImGui::PushFont(theme::font(Face::Code));
  paragraph(heading, color_of(look.tint), tooltip_width);
  ImGui::PopFont();
  if (look.dashed) paragraph("It can be absent.", theme::dim_text, tooltip_width);
  paragraph(doc, theme::text, tooltip_width);
  draw_problems(box);
  const ImVec2 min = ImGui::GetWindowPos();
  landmark("popup/tooltip", min, {min.x + ImGui::GetWindowWidth(), min.y + ImGui::GetWindowHeight()},
           heading + "\n" + doc + (box.problems.empty() ? "" : "\n" + box.problems.front().message));
  ImGui::EndTooltip();
}

void draw_first_steps(const Stage& stage, ImDrawList& list) {
  const Camera& camera = stage.camera();
  float y = (camera.view_min.y + camera.view_max.y) / 2 - ImGui::GetFontSize();
  for (const char* line :
       {"Press Tab, or right-click, to add a node.", "Search by name, or type Toco such as  state x = 0.0"}) {
    list.AddText({std::floor((camera.view_min.x + camera.view_max.x - ImGui::CalcTextSize(line).x) / 2),
                  std::floor(y)},
                 theme::dim_text, line);
    y += ImGui::GetFontSize() * 1.6F;
  }
}

void add_landmarks(const Stage& stage) {
  const Marker marker(stage);
  const Scene& scene = stage.scene();
  const Camera& camera = stage.camera();
  landmark("canvas", camera.view_min, camera.view_max, stage.viewport.gliding() ? "gliding" : "still");
  if (const Hit focus = stage.focused(); focus.socket != nullptr) {
    marker.mark("focus", Rect{focus.socket->pin, focus.socket->pin}.grown(3),
                label_of(*focus.box, *focus.socket));
  }
  for (const Backdrop& backdrop : scene.backdrops) {
    marker.mark("comment/" + backdrop.title, backdrop.header);
    marker.mark("corner/" + backdrop.title, backdrop.rect.max - Spot{6, 6});
  }
  if (stage.viewport.magnification() < 0.15F) return;
  const Rect view = camera.visible();
  for (const Box& box : scene.boxes) {
    if (box.rect.overlaps(view)) marker.mark_card(box);
  }
  for (const Link& link : scene.links) {
    if (!link.bounds.grown(1).overlaps(view) || link.path.empty()) continue;
    const Box& box = scene.boxes[link.to_box];
    const Spot middle = (link.path[link.path.size() / 2] + link.path[(link.path.size() - 1) / 2]) * 0.5F;
    marker.mark("wire/" + title_of(box) + "/" + label_of(box, socket_of(scene, link)), middle);
  }
}

}  // namespace toco::editor::canvas
