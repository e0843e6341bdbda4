#include <algorithm>

#include "graph-editor/edit/callees.h"
#include "graph-editor/edit/inlets.h"
#include "graph-editor/edit/placing.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

/// The wire that a `Let`'s card works on.
std::optional<Source> main_input(Draft& draft, NodeIndex let) {
  if (draft[let].kind != NodeKind::Let) return std::nullopt;
  End end{let, 0};
  if (draft[draft.at(end)].kind == NodeKind::Field) end = {draft.at(end), 0};
  while (true) {
    const NodeIndex source = draft.at(under_fields(draft, end));
    const NodeKind kind = draft[source].kind;
    if (source == let || kind == NodeKind::Use || kind == NodeKind::TypeAlias) return std::nullopt;
    if (draft.is_definition(source)) return source_at(draft, end);
    const std::optional<std::size_t> input = passed_through(draft.graph(), source);
    if (!input) return std::nullopt;
    end = {source, static_cast<int>(*input)};
  }
}

/// The end around the fields that a socket takes of the wire at `end`.
End over_fields(const Draft& draft, End end) {
  while (draft[end.node].kind == NodeKind::Field && !draft.is_card(end.node) &&
         draft[draft.parent(end.node)].kind != NodeKind::Let) {
    end = draft.end_of(end.node);
  }
  return end;
}

/// A module or a type that goes leaves its name, which is more telling than a hole.
void leave_name(Draft& draft, End use, NodeIndex definition) {
  const std::string name = draft[definition].name;
  const NodeKind user = draft[use.node].kind;
  if (user == NodeKind::TypeName) {
    draft[use.node].name.insert(0, name + ".");
    return draft.erase(use);
  }
  const bool is_type = use.index == End::type || user > NodeKind::TypeName;
  draft.put(use, draft.add(is_type ? NodeKind::TypeName : NodeKind::Name, name));
}

void remove(Draft& draft, NodeIndex definition, bool reconnect) {
  const std::optional<Source> input = reconnect ? main_input(draft, definition) : std::nullopt;
  const NodeKind kind = draft[definition].kind;
  for (const NodeIndex next : nexts_of(draft, definition)) {
    draft.replace({next, 0}, draft.hole());
    draft.discard(next);
  }
  draft.discard(definition);
  for (const End use : draft.uses(definition)) {
    if (kind == NodeKind::Use || kind == NodeKind::TypeAlias) {
      leave_name(draft, use, definition);
    } else if (input) {
      draft.put(use, spell(draft, *input));
    } else {
      draft.replace(over_fields(draft, use), draft.hole());
    }
  }
}

void remove_parameter(Edit& edit, NodeIndex parameter) {
  Draft& draft = edit.draft();
  const NodeIndex function = draft.parent(parameter);
  const Nodes parameters = draft[function].members;
  const auto position =
      static_cast<std::size_t>(std::ranges::find(parameters, parameter) - parameters.begin());
  for (const Located call : calls_of(edit.project(), {draft.module(), function})) {
    Draft& caller = edit.draft(call.module);
    const std::optional<int> index = find_argument(caller[call.node], position, draft[parameter].name);
    if (index && caller.is_alive(call.node)) caller.erase({call.node, *index});
  }
  if (position == 0 && parameters.size() > 1) draft.hand_over(parameter, parameters[1]);
  remove(draft, parameter, false);
}

void remove_case(Draft& draft, NodeIndex choice) {
  if (draft[draft.parent(choice)].members.size() == 1) refuse("An enum needs at least one case.");
  draft.discard(choice);
}

}  // namespace

void apply(Edit& edit, const Delete& command) {
  Draft& draft = edit.draft();
  if (command.nodes.size() == 1 && draft[edit.node(command.nodes[0])].kind == NodeKind::EnumCase)
    return remove_case(draft, edit.node(command.nodes[0]));
  Nodes cards = edit.cards(command.nodes);
  if (cards.empty()) refuse("There is nothing here that can be deleted.");
  const auto is_parameter = [&](NodeIndex node) { return draft[node].kind == NodeKind::Parameter; };
  if (std::ranges::all_of(cards, is_parameter)) {
    for (const NodeIndex parameter : cards) remove_parameter(edit, parameter);
    return;
  }
  // Among other cards, a parameter's id is that of the `Parameters` card, which stays.
  std::erase_if(cards, is_parameter);
  for (const NodeIndex definition : isolate(draft, cards)) {
    if (draft.is_alive(definition)) remove(draft, definition, command.reconnect);
  }
}

}  // namespace toco::editor::edit
