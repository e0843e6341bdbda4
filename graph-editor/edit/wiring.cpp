// The commands that change wires.
#include "graph-editor/edit/callees.h"
#include "graph-editor/edit/inlets.h"
#include "graph-editor/edit/typed_text.h"
#include "graph-editor/model/forms.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

Ends require_ends(Edit& edit, const Inlet& inlet) {
  Ends ends = find_ends(edit, inlet);
  if (ends.empty()) refuse("Nothing is connected there.");
  return ends;
}

/// The ends under the fields that the socket takes. They have a wire from another card.
Ends require_wire(Edit& edit, const Inlet& inlet) {
  const Draft& draft = edit.draft();
  Ends ends = require_ends(edit, inlet);
  for (End& end : ends) end = under_fields(draft, end);
  const NodeIndex source = draft.at(ends.front());
  const NodeKind kind = draft[source].kind;
  if (!draft.is_card(source) && (!defines_value(kind) || kind == NodeKind::Use))
    refuse("Nothing is connected there.");
  return ends;
}

/// The head of the card that shows the socket.
NodeIndex card_at(const Draft& draft, End end) {
  const NodeIndex head = draft.head_of(end.node);
  if (draft[head].kind == NodeKind::Next) return draft.head_of(draft.at({head, 1}));
  if (draft[head].kind == NodeKind::Parameter) return draft[draft.parent(head)].members[0];
  return draft[head].kind == NodeKind::Return ? draft.head_of(draft.room_of(head)) : head;
}

/// A variable that has no wire is a name that means nothing, so that its uses stay one socket.
void free_variable(Draft& draft, const Ends& ends, const std::string& label) {
  if (draft[draft.at(ends.front())].kind == NodeKind::Name && !draft.is_card(draft.at(ends.front()))) return;
  const bool made_up = draft[draft.at(ends.front())].name != label;
  const std::string name = made_up ? label : draft.fresh_name(label);
  for (const End end : ends) draft.replace(end, draft.add(NodeKind::Name, name));
}

std::string_view name_for(const Draft& draft, NodeIndex let) {
  const Node& value = draft[draft.at({let, 0})];
  if (value.kind == NodeKind::Field) return value.name;
  if (value.kind == NodeKind::Operator && value.op >= Op::Or && value.op <= Op::GreaterEqual)
    return "condition";
  return value.kind == NodeKind::Array ? "items" : "value";
}

/// The nodes of a card that a bypass marks.
Nodes bypass_path(const Draft& draft, NodeIndex body) {
  const CardKind kind = draft.cards().card_of(body)->kind;
  Nodes path;
  for (NodeIndex node = body;;) {
    const std::optional<std::size_t> input = passed_through(draft.graph(), node);
    if (!input) return path;
    path.push_back(node);
    node = draft[node].inputs[*input].from;
    if (draft.is_definition(node) || draft.is_card(node)) return path;
    const NodeIndex base = draft.at(under_fields(draft, draft.end_of(node)));
    const bool is_term = !draft.is_card(base) && forms::is_arithmetic(draft.graph(), draft[base]) &&
                         !forms::number(draft.graph(), base) && forms::vector(draft.graph(), base).empty();
    if (!(kind == CardKind::Select ? forms::is_choice(draft[node]) : kind == CardKind::Formula && is_term))
      return path;
  }
}

}  // namespace

void apply(Edit& edit, const Connect& command) {
  Draft& draft = edit.draft();
  const Ends ends = open_ends(edit, command.to);
  const Source source = source_of(edit, command.from);
  connect(draft, source, ends);
  // A constant would show by name, but the user has drawn a wire.
  const NodeIndex from = source.definition;
  if (draft[from].kind == NodeKind::Let && !draft[from].name.empty() && draft.cards().is_constant(from) &&
      draft.canvas_of(draft.room_of(from)) == draft.canvas_of(draft.room_at(ends.front()))) {
    draft.placement(card_at(draft, ends.front())).references[draft[from].id] = false;
  }
}

void apply(Edit& edit, const Disconnect& command) {
  Draft& draft = edit.draft();
  const Ends ends = require_ends(edit, command.inlet);
  if (command.inlet.kind == Inlet::Kind::Variable) return free_variable(draft, ends, command.inlet.label);
  const End end = ends.front();
  const NodeKind kind = draft[end.node].kind;
  if (kind == NodeKind::Input || kind == NodeKind::Parameter) return draft.erase(end);
  const std::optional<Located> parameter = parameter_at(draft, end);
  if (parameter && !node_at(edit.project(), *parameter).inputs.empty()) return leave_out(draft, end);
  draft.replace(end, draft.hole());
  if (kind == NodeKind::Next) draft.discard(end.node);
  if (kind == NodeKind::Return) draft.touch(draft.parent(end.node));
}

void apply(Edit& edit, const Splice& command) {
  Draft& draft = edit.draft();
  const Ends ends = require_ends(edit, command.wire);
  const NodeIndex card = edit.card(command.card);
  if (card == draft.head_of(ends.front().node) || card == draft.at(under_fields(draft, ends.front())))
    refuse("A node cannot go on its own wire.");
  const Source through = source_of(edit, {command.card});
  const NodeIndex definition = through.definition;
  const Ends entry = draft[definition].kind == NodeKind::State ? Ends{open_next(draft, definition)}
                                                               : entry_of(draft, {definition});
  const Source source = source_at(draft, ends.front());
  connect(draft, through, ends);
  connect(draft, source, entry);
}

void apply(Edit& edit, const Reroute& command) {
  Draft& draft = edit.draft();
  const Ends ends = require_wire(edit, command.wire);
  const NodeIndex point = draft.add(NodeKind::Let, {}, {source_at(draft, ends.front()).definition});
  draft.placement(point).position = command.at;
  draft.place_before(point, ends.front());
  for (const End end : ends) draft.put(end, point);
  draft.made = {point};
}

void apply(Edit& edit, const ShowByName& command) {
  Draft& draft = edit.draft();
  const End end = require_wire(edit, command.wire).front();
  const NodeIndex source = source_at(draft, end).definition;
  if (is_unnamed_let(draft[source])) {
    if (!command.by_name) return;
    draft[source].name = draft.fresh_name(name_for(draft, source));
    draft[source].text.clear();
  }
  draft.placement(card_at(draft, end)).references[draft[source].id] = command.by_name;
}

void apply(Edit& edit, const Bypass& command) {
  Draft& draft = edit.draft();
  bool any = false;
  for (const StableId id : command.cards) {
    const NodeIndex body = edit.body(id);
    if (draft.is_definition(body) || draft[body].kind >= NodeKind::Block) continue;
    const Nodes marked = command.bypassed ? bypass_path(draft, body) : draft.parts_of(body);
    for (const NodeIndex node : marked) draft.placement(node).bypassed = command.bypassed;
    any = any || !marked.empty();
  }
  if (!any) refuse("Only a node that works on an input can be bypassed.");
}

}  // namespace toco::editor::edit
