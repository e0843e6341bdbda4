// What a press of a mouse button starts.
#include <algorithm>

#include "graph-editor/canvas/actions.h"
#include "graph-editor/canvas/gestures.h"
#include "graph-editor/canvas/popups.h"

namespace toco::editor::canvas {
namespace {

using Part = Hit::Part;
using GesturePtr = std::unique_ptr<Gesture>;

void select_alone_unless_selected(Stage& stage, StableId card) {
  std::vector<StableId> cards = stage.is_selected(card) ? stage.workspace.selection : std::vector<StableId>{};
  std::erase(cards, card);
  cards.push_back(card);
  stage.select(std::move(cards));
}

/// What a click on that part of a card does, besides selecting the card.
Click click_on(Stage& stage, const Hit& hit) {
  const StableId card = hit.box->id;
  const std::optional<std::size_t> number =
      hit.part == Part::Number ? std::optional(hit.index) : std::nullopt;
  if (hit.socket == nullptr) {
    const bool in_formula = hit.part == Part::Formula || hit.part == Part::Number;
    return [&stage, card, number, in_formula] {
      stage.select({card});
      if (const Box* box = stage.scene().find(card); box != nullptr && in_formula)
        edit_formula(stage, *box, number);
    };
  }
  const SocketRef socket(*hit.box, *hit.socket);
  const bool edits = hit.part != Part::Label || hit.socket->inlet.kind == Inlet::Kind::Append;
  const bool is_blank = hit.socket->shows == Socket::Shows::Wire && hit.socket->shown.empty();
  if (!edits || is_blank) return [&stage, card] { stage.select({card}); };
  return [&stage, card, socket, number] {
    stage.select({card});
    edit_socket(stage, socket, {}, number);
  };
}

void toggle_selected(Stage& stage, StableId card) {
  std::vector<StableId> cards = stage.workspace.selection;
  if (std::erase(cards, card) == 0) cards.push_back(card);
  stage.select(std::move(cards));
}

void double_click_card(Stage& stage, const Hit& hit) {
  const Box& box = *hit.box;
  const graph::Node* source = hit.plug != nullptr ? stage.node(hit.plug->outlet.node) : nullptr;
  if (hit.socket != nullptr && has_own_label(box, *hit.socket) && hit.part == Part::Label) {
    relabel(stage, *hit.socket);
  } else if (hit.socket != nullptr && !box.opens) {
    type_into(stage, {box, *hit.socket});
  } else if (source != nullptr && source->kind == graph::NodeKind::Parameter) {
    rename(stage, source->id, source->name, hit.plug->label_box);
  } else if (box.opens) {
    enter_card(stage, box);
  } else {
    rename_card(stage, box);
  }
}

bool wants_a_number(const Socket& socket) {
  return socket.shows == Socket::Shows::Nothing && socket.look.type != nullptr &&
         socket.look.type->is_number() && socket.inlet.kind != Inlet::Kind::Append;
}

GesturePtr press_card(Stage& stage, const Hit& hit) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool in_editor = hit.socket != nullptr && hit.part != Part::Label;
  const bool editable = !stage.scene().read_only;
  if (io.KeyCtrl && in_editor) {
    const SocketRef socket(*hit.box, *hit.socket);
    if (hit.socket->source) {
      stage.workspace.reveal({stage.scene().canvas.module, hit.socket->source->node});
      return nullptr;
    }
    return pan_view(stage, ImGuiMouseButton_Left, [&stage, socket] { type_into(stage, socket); });
  }
  if (editable && hit.part == Part::Number) {
    const bool plain = hit.socket != nullptr && hit.socket->shows == Socket::Shows::Numbers;
    return drag_number(stage, *hit.number, plain ? stage.wanted_type(*hit.box, *hit.socket) : nullptr,
                       click_on(stage, hit));
  }
  if (editable && in_editor && wants_a_number(*hit.socket))
    return drag_new_number(stage, *hit.socket, click_on(stage, hit));
  if (io.KeyShift || io.KeyCtrl) {
    toggle_selected(stage, hit.box->id);
    return nullptr;
  }
  const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) &&
                     (hit.part == Part::Card || hit.part == Part::Label) &&
                     (hit.socket == nullptr || hit.socket->inlet.kind != Inlet::Kind::Append);
  select_alone_unless_selected(stage, hit.box->id);
  if (!twice) return drag_cards(stage, click_on(stage, hit));
  return drag_cards(stage, [&stage] {
    if (stage.hover.box != nullptr) double_click_card(stage, stage.hover);
  });
}

GesturePtr press_wire(Stage& stage, const Hit& hit) {
  if (ImGui::GetIO().KeyCtrl) {
    if (hit.socket->source) stage.request("Detach", Disconnect{hit.socket->inlet});
    return nullptr;
  }
  if (hit.part == Part::Link && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    stage.request("Reroute", reroute_at(stage, hit.socket->inlet, stage.pointer()));
    return nullptr;
  }
  return wire_at(stage, *hit.box, *hit.socket);
}

GesturePtr press_backdrop(Stage& stage, const Hit& hit) {
  stage.select({});
  stage.backdrop = hit.index;
  if (hit.part == Part::BackdropCorner) return resize_backdrop(stage, hit.index);
  if (!ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) return drag_backdrop(stage, hit.index);
  return pan_view(stage, ImGuiMouseButton_Left,
                  [&stage, index = hit.index] { retitle_backdrop(stage, index); });
}

GesturePtr press_left(Stage& stage, const Hit& hit) {
  if (ImGui::IsKeyDown(ImGui::GetKeyIndex(ImGuiKey_Space))) return pan_view(stage, ImGuiMouseButton_Left);
  const bool editable = !stage.scene().read_only;
  switch (hit.part) {
    case Part::Card:
    case Part::Label:
    case Part::Editor:
    case Part::Number:
    case Part::Formula: return press_card(stage, hit);
    case Part::Pin:
    case Part::Link: return editable ? press_wire(stage, hit) : nullptr;
    case Part::Plug: return editable ? wire_from(stage, *hit.plug) : nullptr;
    case Part::BackdropTitle:
    case Part::BackdropCorner: return editable ? press_backdrop(stage, hit) : nullptr;
    case Part::Nothing: break;
  }
  if (!ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) return select_box(stage);
  return pan_view(stage, ImGuiMouseButton_Left,
                  [&stage] { open_search(stage, stage.site_at(stage.pointer())); });
}

void right_click(Stage& stage) {
  const Hit& hit = stage.hover;
  if (hit.part == Part::Nothing) return open_search(stage, stage.site_at(stage.pointer()));
  if (hit.box == nullptr) {
    stage.select({});
    stage.backdrop = hit.index;
  } else if (hit.socket != nullptr &&
             (stage.workspace.selection.size() < 2 || !stage.is_selected(hit.box->id))) {
    focus_on(stage, {*hit.box, *hit.socket});
  } else {
    select_alone_unless_selected(stage, hit.box->id);
  }
  open_context_menu(stage, ImGui::GetIO().MousePos);
}

GesturePtr press_right(Stage& stage) {
  const ImGuiIO& io = ImGui::GetIO();
  if ((io.KeyCtrl || io.KeyShift) && !stage.scene().read_only) return stroke_wires(stage, io.KeyCtrl);
  return pan_view(stage, ImGuiMouseButton_Right, [&stage] { right_click(stage); });
}

}  // namespace

std::unique_ptr<Gesture> press(Stage& stage, ImGuiMouseButton button) {
  if (button == ImGuiMouseButton_Left) return press_left(stage, stage.hover);
  return button == ImGuiMouseButton_Right ? press_right(stage) : pan_view(stage, button);
}

}  // namespace toco::editor::canvas
