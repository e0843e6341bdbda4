// Actions on the socket that has the focus, and on a card's rows.
#include <algorithm>

#include "graph-editor/canvas/actions.h"
#include "graph-editor/canvas/gestures.h"
#include "graph-editor/canvas/popups.h"

namespace toco::editor::canvas {
namespace {

using Shows = Socket::Shows;

bool any_socket(const Box& /*box*/, const Socket& /*socket*/) { return true; }
bool is_wired(const Box& /*box*/, const Socket& socket) { return socket.source.has_value(); }
bool is_row(const Box& /*box*/, const Socket& socket) { return socket.removable; }
bool has_sockets(const Box& box) { return !box.sockets.empty(); }

const Socket* append_socket(const Box& box) {
  const auto found = std::ranges::find(box.sockets, Inlet::Kind::Append,
                                       [](const Socket& socket) { return socket.inlet.kind; });
  return found == box.sockets.end() ? nullptr : &*found;
}

bool has_rows(const Box& box) { return append_socket(box) != nullptr || box.kind == CardKind::Select; }

void add_row(Stage& stage) {
  const Box& box = *stage.current();
  const Socket* socket = append_socket(box);
  stage.request("Add a row",
                AddInlet{socket != nullptr ? socket->inlet : Inlet{Inlet::Kind::Append, box.id}});
}

/// Enter goes one step further in: to a formula's text, a function's canvas, a card's sockets or an editor.
void go_in(Stage& stage) {
  if (stage.focus) return edit_socket(stage, *stage.focus);
  const Box& box = *stage.current();
  if (!box.formula.empty() && box.kind == CardKind::Formula) return edit_formula(stage, box);
  if (box.sockets.empty()) return enter_card(stage, box);
  if (box.sockets.size() == 1 && !box.sockets.front().source && !box.sockets.front().missing)
    return edit_socket(stage, {box, box.sockets.front()});
  const auto missing = std::ranges::find_if(box.sockets, &Socket::missing);
  focus_on(stage, {box, missing != box.sockets.end() ? *missing : box.sockets.front()});
}

void step_focus(Stage& stage, std::size_t steps_back) {
  const Box& box = *stage.current();
  const Hit focus = stage.focused();
  const std::size_t count = box.sockets.size();
  const std::size_t from = focus.box == &box ? static_cast<std::size_t>(focus.socket - box.sockets.data())
                           : steps_back > 0  ? 0
                                             : count - 1;
  focus_on(stage, {box, box.sockets[(from + (steps_back > 0 ? count - 1 : 1)) % count]});
}

void pick_source(Stage& stage) {
  const Box& box = *stage.current();
  if (!stage.focus) focus_on(stage, {box, *best_socket(stage, box, {})});
  if (stage.focus) open_source_picker(stage, *stage.focus);
}

void reorder(Stage& stage, int by) {
  const Hit focus = stage.focused();
  const std::ptrdiff_t step = focus.box->kind == CardKind::Select ? 2 * by : by;
  const std::ptrdiff_t place = focus.socket - focus.box->sockets.data() + step;
  stage.request("Reorder", ReorderInlet{focus.socket->inlet, by}, [&stage, place](const Outcome& outcome) {
    const Box* box = stage.current();
    if (outcome.refusal || box == nullptr || place < 0 || place >= std::ssize(box->sockets)) return;
    focus_on(stage, {*box, box->sockets[static_cast<std::size_t>(place)]});
  });
}

void toggle_name(Stage& stage) {
  const Socket& socket = *stage.focused().socket;
  const bool by_name = socket.shows == Shows::Wire;
  stage.request(by_name ? "Show by name" : "Show as a wire", ShowByName{socket.inlet, by_name});
}

void reroute(Stage& stage) {
  const Socket* socket = stage.focused().socket;
  Spot at = socket->pin - Spot{40, 0};
  for (const Link& link : stage.scene().links) {
    if (&socket_of(stage.scene(), link) == socket && !link.path.empty()) at = link.path[link.path.size() / 2];
  }
  stage.request("Reroute", reroute_at(stage, socket->inlet, at));
}

}  // namespace

void add_socket_actions(Stage& stage) {
  const auto add = [&](std::string title, std::vector<std::string> keys, std::function<void()> run,
                       std::function<bool()> enabled, bool starts_group = false) {
    stage.actions.push_back({.menu = "Socket",
                             .title = std::move(title),
                             .keys = std::move(keys),
                             .run = std::move(run),
                             .enabled = std::move(enabled),
                             .starts_group = starts_group});
  };
  const auto inlet = [&stage] { return stage.focused().socket->inlet; };
  const auto has_source = [&stage] {
    return stage.focused().socket != nullptr && stage.focused().socket->source;
  };
  add("Edit", {"Enter"}, [&] { go_in(stage); }, has_selection(stage));
  add(
      "Type an expression…", {"Shift+Enter"}, [&] { type_into(stage, *stage.focus); },
      with_socket(stage, any_socket));
  add("Next socket", {"S"}, [&] { step_focus(stage, 0); }, with_card(stage, has_sockets));
  add("Previous socket", {"Shift+S"}, [&] { step_focus(stage, 1); }, with_card(stage, has_sockets));
  add("Connect from…", {"C"}, [&] { pick_source(stage); }, with_card(stage, has_sockets), true);
  add(
      "Detach the wire", {"Shift+C"}, [&, inlet] { stage.request("Detach", Disconnect{inlet()}); },
      with_socket(stage, is_wired));
  add("Show by name, or as a wire", {"N"}, [&] { toggle_name(stage); }, with_socket(stage, is_wired));
  add("Add a reroute point", {"R"}, [&] { reroute(stage); }, with_socket(stage, is_wired));
  add(
      "Go to the source", {"G"},
      [&] { stage.workspace.reveal({stage.scene().canvas.module, stage.focused().socket->source->node}); },
      has_source);
  add("Add a row", {"I", "Insert"}, [&] { add_row(stage); }, with_card(stage, has_rows), true);
  add(
      "Remove the row", {"Shift+I"}, [&, inlet] { stage.request("Remove a row", RemoveInlet{inlet()}); },
      with_socket(stage, is_row));
  add("Move the row up", {"Alt+Up"}, [&] { reorder(stage, -1); }, with_socket(stage, is_row));
  add("Move the row down", {"Alt+Down"}, [&] { reorder(stage, 1); }, with_socket(stage, is_row));
}

void delete_chosen(Stage& stage) {
  if (stage.backdrop) {
    std::vector<graph::Frame> frames = frames_of(stage.scene());
    frames.erase(frames.begin() + static_cast<std::ptrdiff_t>(*stage.backdrop));
    stage.backdrop.reset();
    return stage.request("Delete a comment frame", SetBackdrops{stage.scene().canvas.id, std::move(frames)});
  }
  const Socket* socket = stage.focused().socket;
  if (socket == nullptr) return stage.request("Delete", Delete{stage.workspace.selection});
  if (socket->removable && !socket->source) return stage.request("Remove a row", RemoveInlet{socket->inlet});
  if (socket->shows != Shows::Nothing) stage.request("Detach", Disconnect{socket->inlet});
}

}  // namespace toco::editor::canvas
