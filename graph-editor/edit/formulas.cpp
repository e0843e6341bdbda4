// The commands that retype expressions, and that fold and unfold formulas.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "graph-editor/edit/inlets.h"
#include "graph-editor/edit/placing.h"
#include "graph-editor/edit/typed_text.h"
#include "graph-editor/model/forms.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

/// Between the cards of an expanded formula.
constexpr Point spacing{200, 110};

bool is_number(const Node& node) { return node.kind == NodeKind::Integer || node.kind == NodeKind::Float; }

std::string likeness(const Draft& draft, const Node& node, bool exact) {
  const std::string& name = node.kind == NodeKind::Call ? draft[node.inputs[0].from].name : node.name;
  return fmt::format("{} {} {} {}", is_number(node) ? "number" : name_of(node.kind), info(node.op).spelling,
                     name, exact ? node.text : "");
}

/// Gives new nodes the ids of old ones that are alike: first of equal ones, and then in order.
void inherit_ids(Draft& draft, Nodes fresh, Nodes old) {
  for (const bool exact : {true, false}) {
    std::map<std::string, std::deque<NodeIndex>> alike;
    for (const NodeIndex node : old) alike[likeness(draft, draft[node], exact)].push_back(node);
    std::unordered_set<NodeIndex> taken;
    for (const NodeIndex node : fresh) {
      std::deque<NodeIndex>& match = alike[likeness(draft, draft[node], exact)];
      if (match.empty()) continue;
      draft.set_id(node, draft[match.front()].id);
      taken.insert({node, match.front()});
      match.pop_front();
    }
    std::erase_if(fresh, [&](NodeIndex node) { return taken.contains(node); });
    std::erase_if(old, [&](NodeIndex node) { return taken.contains(node); });
  }
}

/// With `same_card`, the new expression has the old one's id whatever its kind.
void retype(Draft& draft, End end, const Graph& text, Names variables, bool same_card) {
  const NodeIndex old = draft.at(end);
  Nodes before = draft.is_definition(old) || draft.is_card(old) ? Nodes{} : draft.parts_of(old);
  const NodeIndex top =
      unwrap(draft, {bring_in(draft, text, Scope(draft, draft.room_at(end), std::move(variables))), 0});
  draft.replace(end, top);
  if (draft.is_definition(top) || before.empty()) return;
  Nodes after = draft.parts_of(top);
  if (same_card) {
    draft.set_id(top, draft[old].id);
    after.erase(after.begin());
    before.erase(before.begin());
  }
  inherit_ids(draft, std::move(after), std::move(before));
}

/// A minus sign and its literal are one card, whose head is the sign.
void set_sign(Draft& draft, NodeIndex literal, bool negative) {
  const NodeIndex sign = draft.parent(literal);
  const bool was_negative = forms::is_operator(draft[sign], Op::Negate) && !draft.is_card(literal);
  if (negative == was_negative) return;
  const NodeIndex old = was_negative ? sign : literal;
  if (draft.is_card(old)) draft.define(old);
  const End end = draft.end_of(old);
  draft.put(end, negative ? draft.add_operator(Op::Negate, {literal}) : literal);
  if (was_negative) draft.discard(sign);
}

void set_literal(Draft& draft, NodeIndex literal, const std::string& text) {
  if (!is_number(draft[literal]) && draft[literal].kind != NodeKind::Bool) refuse("That is not a number.");
  const Graph parsed = parse_expression(text);
  const Node* value = &parsed[parsed[parsed[Graph::root].members[0]].inputs[0].from];
  const bool negative = forms::is_operator(*value, Op::Negate);
  if (negative) value = &parsed[value->inputs[0].from];
  if (!is_number(*value) && (value->kind != NodeKind::Bool || negative))
    refuse(fmt::format("`{}` is not a number.", text));
  Node& node = draft[literal];
  node.kind = value->kind;
  node.text = value->text;
  node.number = value->number;
  node.flag = value->flag;
  set_sign(draft, literal, negative);
}

/// Whether it is an operation of a formula, and not a number, a vector or a field of a wire.
bool is_operation(const Graph& graph, NodeIndex node) {
  return forms::is_arithmetic(graph, graph[node]) && !forms::number(graph, node) &&
         forms::vector(graph, node).empty();
}

/// Takes the positions from those of `loose` that their user's card then shows. False if there are none.
bool fold_in(Draft& draft, const Nodes& loose) {
  Project trial{{draft.project()[Project::prelude], Module{.graph = draft.graph()}}};
  Graph& graph = trial.modules[1].graph;
  for (const NodeIndex node : loose) graph.placements.erase(graph[node].id);
  const Cards cards(trial, Project::main);
  std::unordered_set<NodeIndex> kept;  // Still cards, or parts of one that was to go.
  bool any = false;
  for (const NodeIndex node : loose) {
    if (cards.is_head(node) || kept.contains(cards.card_of(node)->head)) {
      kept.insert(node);
    } else {
      draft.placement(node).position.reset();
      any = true;
    }
  }
  return any;
}

/// The cards that feed `top`, and those that feed them, as far as each has only that use and no name.
Nodes feeders_of(const Draft& draft, NodeIndex top) {
  Nodes found;
  for (Nodes pending{top}; !pending.empty();) {
    const NodeIndex node = pending.back();
    pending.pop_back();
    if (draft[node].kind >= NodeKind::Block) continue;
    if (node != top && draft.position(node) && !draft.is_bypassed(node)) found.push_back(node);
    for (const Wire& wire : draft[node].inputs) {
      if (!draft.is_definition(wire.from)) pending.push_back(wire.from);
    }
  }
  return found;
}

/// Puts the value of a `Let` in the place of its one use, if a chosen card has that.
std::optional<NodeIndex> dissolve(Draft& draft, NodeIndex let, const std::set<NodeIndex>& chosen) {
  const Ends uses = draft.uses(let);
  const NodeIndex value = draft.at({let, 0});
  if (uses.size() != 1 || draft[let].type || draft.has_comment(let) || draft.is_definition(value) ||
      draft.is_card(value) || !is_operation(draft.graph(), value) ||
      (draft.module() != Project::main && draft.parent(let) == Graph::root)) {
    return std::nullopt;
  }
  const End use = uses[0];
  const Cards::Card* user = draft.cards().card_of(use.node);
  if (user == nullptr || !chosen.contains(user->head) || draft.is_definition(use.node) ||
      draft.room_at(use) != draft.room_of(let) || draft.holds(let, use.node)) {
    return std::nullopt;
  }
  draft.put(use, value);
  draft.hand_over(let, value);
  draft.discard(let);
  return value;
}

}  // namespace

void apply(Edit& edit, const SetValue& command) {
  Draft& draft = edit.draft();
  const Graph text = parse_expression(command.text);
  for (End end : open_ends(edit, command.inlet)) {
    const NodeIndex old = draft.at(end);
    // A value that is a card of its own is edited through its user's socket.
    const bool is_value = draft.is_card(old) && draft.cards().card_of(old)->kind == CardKind::Value;
    if (is_value) end = {draft.define(old), 0};
    retype(draft, end, text, {}, is_value);
  }
}

void apply(Edit& edit, const SetLiterals& command) {
  for (const auto& [id, text] : command.literals) set_literal(edit.draft(), edit.node(id), text);
}

void apply(Edit& edit, const SetFormula& command) {
  Draft& draft = edit.draft();
  const Graph text = parse_expression(command.text);
  const NodeIndex card = edit.card(command.card);
  const NodeIndex body = edit.body(draft[card].id);
  const bool is_alias = draft[body].kind == NodeKind::Let;
  if (!is_alias && (draft.is_definition(body) || draft[body].kind >= NodeKind::Block))
    refuse("This node has no formula. Type into one of its sockets.");
  const NodeIndex let = draft.define(card);
  Names variables;
  for (const Cards::Variable& variable :
       draft.cards().formula(is_alias ? draft.at({let, 0}) : body).variables) {
    if (variable.from) variables.emplace(variable.name, draft.define(*variable.from));
  }
  retype(draft, {let, 0}, text, std::move(variables), true);
}

void apply(Edit& edit, const Expand& command) {
  Draft& draft = edit.draft();
  const NodeIndex card = edit.card(command.card);
  const NodeIndex body = edit.body(draft[card].id);
  if (draft.is_definition(body) || draft.cards().card_of(body)->kind != CardKind::Formula)
    refuse("Only a formula can be expanded.");
  const Point origin = draft.position(card).value_or(Point{});
  draft.placement(card).position = origin;

  // Each operation stands left of its user: the first in its row, and each further one in a new row.
  struct Cell {
    int column = 0;
    int row = 0;
    bool has_operand = false;
  };
  std::unordered_map<NodeIndex, Cell> cells{{body, {}}};
  std::unordered_map<NodeIndex, NodeIndex> shown_by{{body, body}};
  int rows = 0;
  for (const NodeIndex node : draft.parts_of(body)) {
    if (node == body) continue;
    const NodeIndex user = shown_by[node] = shown_by.at(draft.parent(node));
    if (!is_operation(draft.graph(), node)) continue;
    Cell& right = cells.at(user);
    const Cell cell{right.column + 1, std::exchange(right.has_operand, true) ? ++rows : right.row};
    cells[shown_by[node] = node] = cell;
    draft.placement(node).position = origin + Point{-cell.column * spacing.x, cell.row * spacing.y};
    draft.made.push_back(node);
  }
}

void apply(Edit& edit, const Collapse& command) {
  Draft& draft = edit.draft();
  const Nodes cards = edit.cards(command.cards);
  const std::set<NodeIndex> chosen(cards.begin(), cards.end());
  Nodes loose;
  if (cards.size() == 1) {
    const NodeIndex body = edit.body(draft[cards[0]].id);
    if (draft[body].kind != NodeKind::Function && draft[body].kind != NodeKind::Test)
      loose = feeders_of(draft, body);
  }
  for (const NodeIndex card : cards.size() > 1 ? cards : Nodes{}) {
    if (draft[card].kind == NodeKind::Let) {
      if (const std::optional<NodeIndex> value = dissolve(draft, card, chosen)) loose.push_back(*value);
    } else if (draft.is_card(card) && !draft.is_bypassed(card) &&
               draft[draft.parent(card)].kind != NodeKind::Let) {
      if (chosen.contains(draft.cards().card_of(draft.parent(card))->head)) loose.push_back(card);
    }
  }
  if (!fold_in(draft, loose)) refuse("There is no arithmetic here that only this formula uses.");
}

}  // namespace toco::editor::edit
