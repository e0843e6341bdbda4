// Actions on whole cards.
#include <algorithm>

#include "graph-editor/canvas/actions.h"
#include "graph-editor/canvas/popups.h"

namespace toco::editor::canvas {
namespace {

constexpr float column_gap = 70;

bool has_result(const Box& box) { return !box.plugs.empty(); }
bool takes_parameters(const Box& box) {
  return box.kind == CardKind::Function || box.kind == CardKind::Frame || box.kind == CardKind::Parameters ||
         box.kind == CardKind::Result;
}

/// Beside the socket, for a card that ends there.
Site site_before(const Stage& stage, const Box& box, const Socket& socket) {
  if (box.kind == CardKind::Frame) return {box.id, socket.pin - Spot{column_gap / 2, 14}};
  return {stage.holder_of(box), {box.rect.min.x - column_gap, socket.pin.y - 14}};
}

void add_card(Stage& stage) {
  const Hit focus = stage.focused();
  if (focus.socket == nullptr) return open_search(stage, stage.default_site());
  stage.pointing = false;
  open_search(stage, site_before(stage, *focus.box, *focus.socket), *stage.focus);
}

void add_after(Stage& stage) {
  const Box& box = *stage.current();
  stage.pointing = false;
  open_search(stage, {stage.holder_of(box), {box.rect.max.x + column_gap, box.rect.min.y}},
              box.plugs.front().outlet);
}

void add_parameter(Stage& stage) {
  const Box& box = *stage.current();
  const StableId function = box.kind == CardKind::Parameters ? stage.scene().canvas.id : box.body;
  open_prompt(stage, anchor_of(stage, box.header).min, px(240),
              {"Add a parameter", "", "speed: f32 = 1",
               [function](const std::string& text) { return AddParameter{function, text}; }});
}

void duplicate(Stage& stage) {
  const Rect bounds = stage.selection_bounds().value_or(Rect{});
  const Site site = stage.vacant({stage.holder_of(*stage.current()), bounds.min}, bounds.size());
  stage.request("Duplicate", Duplicate{stage.workspace.selection, rounded(site.at - bounds.min)},
                stage.then_show());
}

void bypass(Stage& stage) {
  const bool bypassed = !stage.current()->bypassed;
  stage.request(bypassed ? "Bypass" : "End a bypass", Bypass{stage.workspace.selection, bypassed});
}

void rename_chosen(Stage& stage) {
  const Hit focus = stage.focused();
  if (stage.backdrop) return retitle_backdrop(stage, *stage.backdrop);
  if (focus.socket != nullptr && has_own_label(*focus.box, *focus.socket))
    return relabel(stage, *focus.socket);
  rename_card(stage, *stage.current());
}

bool calls_own_function(const Stage& stage, const Box& box) {
  return box.kind == CardKind::Call && box.opens && box.opens->module == stage.scene().canvas.module;
}

}  // namespace

void add_card_actions(Stage& stage) {
  const auto add = [&](std::string title, std::vector<std::string> keys, std::function<void()> run,
                       std::function<bool()> enabled, bool starts_group = false) {
    stage.actions.push_back({.menu = "Node",
                             .title = std::move(title),
                             .keys = std::move(keys),
                             .run = std::move(run),
                             .enabled = std::move(enabled),
                             .starts_group = starts_group});
  };
  const std::vector<StableId>& cards = stage.workspace.selection;
  const auto card_or_backdrop = [&stage] { return with_cards(stage)() || stage.backdrop; };
  add("Add a node…", {"Tab", "Shift+A"}, [&] { add_card(stage); }, editable(stage));
  add("Add a node after this one…", {"E"}, [&] { add_after(stage); }, with_card(stage, has_result));
  add("Rename…", {"F2"}, [&] { rename_chosen(stage); }, card_or_backdrop, true);
  add("Duplicate", {"Ctrl+D", "Shift+D"}, [&] { duplicate(stage); }, with_cards(stage));
  add("Bypass", {"M"}, [&] { bypass(stage); }, with_cards(stage));
  add("Delete", {"Delete", "X"}, [&] { delete_chosen(stage); }, card_or_backdrop);
  add(
      "Delete and reconnect", {"Ctrl+Delete", "Shift+X"},
      [&] { stage.request("Delete and reconnect", Delete{cards, true}); }, with_cards(stage));
  add(
      "Group into a function", {"Ctrl+G"}, [&] { stage.request("Group", Group{cards}); }, with_cards(stage),
      true);
  add(
      "Ungroup", {"Ctrl+Alt+G", "Ctrl+Shift+G"},
      [&] { stage.request("Ungroup", Ungroup{stage.current()->id}); },
      with_card(stage, [&](const Box& box) { return calls_own_function(stage, box); }));
  add("Add a parameter…", {}, [&] { add_parameter(stage); }, with_card(stage, takes_parameters));
  add(
      "Retype as a formula…", {"="}, [&] { edit_formula(stage, *stage.current()); },
      with_card(stage, is_expression), true);
  add(
      "Expand the formula to nodes", {"Ctrl+E"},
      [&] { stage.request("Expand", Expand{stage.current()->id}); },
      with_card(stage, [](const Box& box) { return box.kind == CardKind::Formula; }));
  add(
      "Collapse to a formula", {"Ctrl+Shift+E"}, [&] { stage.request("Collapse", Collapse{cards}); },
      with_card(stage, is_expression));
}

void enter_card(Stage& stage, const Box& box) {
  const bool definition = box.kind == CardKind::Function || box.kind == CardKind::Test;
  if (box.opens) stage.workspace.enter(*box.opens, definition ? std::nullopt : std::optional(box.body));
}

void rename_card(Stage& stage, const Box& box) {
  const graph::Node* node = stage.node(box.id);
  const bool own_name = node != nullptr && (box.kind == CardKind::Result || box.kind == CardKind::Parameters);
  rename(stage, box.id, own_name ? node->name : box.name, box.header.size().x > 0 ? box.header : box.rect);
}

bool is_expression(const Box& box) {
  constexpr CardKind kinds[] = {CardKind::Value, CardKind::Formula, CardKind::Operator, CardKind::Call,
                                CardKind::Field, CardKind::Index,   CardKind::Template};
  return std::ranges::count(kinds, box.kind) > 0;
}

std::function<bool()> has_selection(const Stage& stage) {
  return [&stage] { return stage.current() != nullptr; };
}

std::function<bool()> editable(const Stage& stage) {
  return [&stage] { return !stage.scene().read_only; };
}

std::function<bool()> with_cards(const Stage& stage, std::size_t least) {
  return with_card(stage,
                   [&stage, least](const Box& /*box*/) { return stage.workspace.selection.size() >= least; });
}

std::function<bool()> with_card(const Stage& stage, std::function<bool(const Box&)> test) {
  return [&stage, test = std::move(test)] {
    return !stage.scene().read_only && stage.current() != nullptr && test(*stage.current());
  };
}

std::function<bool()> with_socket(const Stage& stage, std::function<bool(const Box&, const Socket&)> test) {
  return [&stage, test = std::move(test)] {
    const Hit focus = stage.focused();
    return !stage.scene().read_only && focus.socket != nullptr && test(*focus.box, *focus.socket);
  };
}

}  // namespace toco::editor::canvas
