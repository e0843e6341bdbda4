#include "graph-editor/canvas/stage.h"

#include <algorithm>

namespace toco::editor::canvas {
namespace {

constexpr float gap = 24;

}  // namespace

const graph::Node* Stage::node(StableId id) const { return workspace.find({scene().canvas.module, id}); }

std::optional<std::string> Stage::refusal_of(const std::vector<Command>& commands) const {
  Project trial = project();
  const Outcome outcome = execute(trial, {"", scene().canvas, commands});
  return outcome.refusal ? std::optional(outcome.refusal->reason) : std::nullopt;
}

const Survey* Stage::survey() const {
  const Analysis* analysis = workspace.analysis();
  return analysis != nullptr ? &analysis->survey : nullptr;
}

bool Stage::busy() const { return gesture || next_popup || popup || popup_frame == ImGui::GetFrameCount(); }

const Box* Stage::current() const {
  return workspace.selection.empty() ? nullptr : scene().find(workspace.selection.back());
}

bool Stage::is_selected(StableId card) const {
  return std::ranges::find(workspace.selection, card) != workspace.selection.end();
}

void Stage::select(std::vector<StableId> cards) {
  workspace.selection = std::move(cards);
  focus.reset();
  backdrop.reset();
}

std::optional<Rect> Stage::selection_bounds() const {
  std::optional<Rect> bounds;
  for (const StableId id : workspace.selection) {
    if (const Box* box = scene().find(id)) bounds = box->rect.joined(bounds.value_or(box->rect));
  }
  return bounds;
}

Hit Stage::find(const SocketRef& socket) const {
  const Box* box = scene().find(socket.card);
  if (box == nullptr) box = scene().find(socket.inlet.node);
  if (box == nullptr) return {};
  auto found = std::ranges::find(box->sockets, socket.inlet, &Socket::inlet);
  if (found == box->sockets.end()) found = std::ranges::find(box->sockets, socket.label, &Socket::label);
  return found == box->sockets.end() ? Hit{} : Hit{Hit::Part::Label, box, &*found};
}

const Type* Stage::wanted_type(const Box& box, const Socket& socket) const {
  const graph::Node* function = box.opens && survey() != nullptr ? workspace.find(*box.opens) : nullptr;
  if (function == nullptr) return socket.look.type;
  for (const graph::NodeIndex member : function->members) {
    const graph::Node& parameter = project()[box.opens->module].graph[member];
    const WireFact* fact = survey()->find({box.opens->module, parameter.id});
    if (parameter.name == socket.label && parameter.type && fact != nullptr) return fact->type;
  }
  return socket.look.type;
}

Site Stage::site_at(Spot at) const {
  const Box* frame = frame_at(scene(), at);
  return {frame != nullptr ? frame->id : scene().canvas.id, at};
}

Site Stage::vacant(Site site, Spot size) const {
  const Box* holder = site.where == scene().canvas.id ? nullptr : scene().find(site.where);
  if (holder != nullptr) site.at.x = std::max(site.at.x, holder->rect.min.x + gap);
  std::vector<Rect> column;
  for (const Box& box : scene().boxes) {
    const bool in_the_way = box.rect.max.x + gap > site.at.x && box.rect.min.x < site.at.x + size.x + gap;
    if (in_the_way && holder_of(box) == site.where) column.push_back(box.rect);
  }
  std::ranges::sort(column, {}, [](const Rect& rect) { return rect.min.y; });
  for (const Rect& rect : column) {
    if (rect.min.y < site.at.y + size.y + gap) site.at.y = std::max(site.at.y, rect.max.y + gap);
  }
  return site;
}

Site Stage::default_site() const {
  if (pointing) return site_at(pointer());
  if (const Box* box = current()) return vacant({holder_of(*box), box->rect.min});
  return vacant({scene().canvas.id, camera().visible().center() - usual_card});
}

Point Stage::position_of(const Site& site) const {
  const Box* frame = site.where == scene().canvas.id ? nullptr : scene().find(site.where);
  return rounded(frame != nullptr ? site.at - frame->rect.min : site.at);
}

void Stage::request(std::string title, Command command, Workspace::Done done) const {
  workspace.request(std::move(title), {std::move(command)}, std::move(done));
}

Workspace::Done Stage::then_show() {
  return [this](const Outcome& outcome) { wants_to_show = !outcome.refusal; };
}

bool has_dragged(ImGuiMouseButton button) {
  return ImGui::GetIO().MouseDragMaxDistanceSqr[button] > px(4) * px(4);
}

bool key_pressed(ImGuiKey key, bool repeat) { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), repeat); }

const std::string& title_of(const Box& box) { return box.name.empty() ? box.operation : box.name; }

void paragraph(std::string_view text, ImU32 color, float width) {
  if (text.empty()) return;
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + px(width));
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

}  // namespace toco::editor::canvas
