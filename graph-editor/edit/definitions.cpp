// The commands for what a definition has besides its name and its value.
#include <algorithm>

#include "graph-editor/edit/callees.h"
#include "graph-editor/edit/comments.h"
#include "graph-editor/edit/typed_text.h"
#include "vm/text_file.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

NodeIndex definition_of(Edit& edit, StableId id) {
  const NodeIndex node = edit.node(id);
  return edit.draft()[node].kind == NodeKind::EnumCase ? node : edit.draft().define(edit.card(id));
}

void keep_case_ids(Draft& draft, NodeIndex old, NodeIndex fresh) {
  if (draft[old].kind != NodeKind::EnumType || draft[fresh].kind != NodeKind::EnumType) return;
  draft.set_id(fresh, draft[old].id);
  std::map<std::string, StableId> ids;
  for (const NodeIndex choice : draft[old].members) ids.emplace(draft[choice].name, draft[choice].id);
  for (const NodeIndex choice : draft[fresh].members) {
    if (const auto id = ids.extract(draft[choice].name)) draft.set_id(choice, id.mapped());
  }
}

std::vector<std::string> comment_lines(const std::string& text) {
  constexpr std::string_view spaces = " \t\r\n\f\v";
  std::string rest = decode_text(text);
  rest.erase(rest.find_last_not_of(spaces) + 1);
  std::vector<std::string> lines;
  for (std::size_t start = 0; start < rest.size();) {
    const std::size_t length = std::min(rest.find('\n', start), rest.size()) - start;
    std::string& line = lines.emplace_back("# " + rest.substr(start, length));
    line.erase(line.find_last_not_of(spaces) + 1);
    start += length + 1;
  }
  return lines;
}

/// Swaps the parameter at `position` with the next, in the function and in its calls.
void swap_parameters(Edit& edit, NodeIndex function, std::size_t position) {
  Draft& draft = edit.draft();
  const NodeIndex first = draft[function].members[position];
  const NodeIndex second = draft[function].members[position + 1];
  for (const Located call : calls_of(edit.project(), {draft.module(), function})) {
    Draft& caller = edit.draft(call.module);
    const std::size_t positional = count_positional(caller[call.node]);
    const End argument{call.node, static_cast<int>(position) + 1};
    if (positional == position + 1) caller.wire(argument).label = draft[first].name;
    if (positional > position + 1)
      caller.put(argument, caller.put({call.node, argument.index + 1}, caller.at(argument)));
  }
  if (position == 0) draft.hand_over(first, second);
  std::swap(draft[function].members[position], draft[function].members[position + 1]);
}

}  // namespace

void apply(Edit& edit, const SetType& command) {
  Draft& draft = edit.draft();
  const NodeIndex node = definition_of(edit, command.node);
  const NodeKind kind = draft[node].kind;
  const bool required = kind == NodeKind::Input || kind == NodeKind::TypeAlias;
  const bool optional = kind == NodeKind::Let || kind == NodeKind::State || kind == NodeKind::Function ||
                        kind == NodeKind::EnumCase ||
                        (kind == NodeKind::Parameter && draft.is_definition(draft.parent(node)));
  if (!required && !optional) refuse("This node takes its type from its wires.");
  if (command.type.find_first_not_of(" \t\r\n") == std::string::npos) {
    if (required) refuse("This node needs a type.");
    return draft.set_type(node, std::nullopt);
  }
  const NodeIndex type =
      unwrap(draft, {bring_in(draft, parse_type(command.type), Scope(draft, Graph::root)), End::type});
  if (draft[type].kind == NodeKind::EnumType && kind != NodeKind::TypeAlias)
    refuse("An enum needs a name of its own. Add `type Name = enum {...}`, and write `Name` here.");
  if (draft[node].type) keep_case_ids(draft, draft.at({node, End::type}), type);
  draft.set_type(node, type);
}

void apply(Edit& edit, const SetFlag& command) {
  Draft& draft = edit.draft();
  const NodeIndex node = edit.body(command.node);
  const NodeKind kind = draft[node].kind;
  if (kind != NodeKind::State && kind != NodeKind::Input && kind != NodeKind::Call)
    refuse("This node has no such setting.");
  if (kind == NodeKind::Call && command.flag && count_positional(draft[node]) == 0)
    refuse("A pipe needs a first argument with no name.");
  if (kind == NodeKind::Input && command.flag && !draft[node].inputs.empty()) draft.erase({node, 0});
  draft[node].flag = command.flag;
}

void apply(Edit& edit, const SetTestTicks& command) {
  Node& test = edit.draft()[edit.node(command.test)];
  if (test.kind != NodeKind::Test) refuse("This node is not a test.");
  if (command.ticks == 0) refuse("A test runs for one tick at least.");
  test.number = command.ticks;
}

void apply(Edit& edit, const SetComment& command) {
  Draft& draft = edit.draft();
  const NodeIndex node = definition_of(edit, command.node);
  Gap& gap = draft[node].gap;
  Gap heading = take_heading(gap);
  gap.lines = comment_lines(command.text);
  gap.line_break |= !gap.lines.empty();
  prepend(gap, std::move(heading));
  draft.touch(node);
}

void apply(Edit& edit, const AddParameter& command) {
  Draft& draft = edit.draft();
  const NodeIndex function = edit.room(command.function);
  const NodeKind kind = draft[function].kind;
  if (kind != NodeKind::Function && kind != NodeKind::Lambda) refuse("Only a function has parameters.");
  const Graph text = parse_parameter(command.text.empty() ? draft.fresh_name("value") : command.text);
  const NodeIndex around = bring_in(draft, text, Scope(draft, draft.room_of(function)));
  const NodeIndex parameter = draft[around].members[0];
  const bool has_default = !draft[parameter].inputs.empty();
  if (kind == NodeKind::Lambda && (has_default || draft[parameter].type))
    refuse("A frame's parameter has only a name: no type and no default.");
  const std::size_t position = draft[function].members.size();
  for (const NodeIndex other : draft[function].members) {
    if (draft[other].name == draft[parameter].name)
      draft[parameter].name = draft.fresh_name(draft[other].name);
  }
  draft.detach(parameter);
  draft.discard(around);
  draft.insert_at(parameter, function, position);
  draft.made = {parameter};
  if (has_default) return;
  for (const Located call : calls_of(edit.project(), {draft.module(), function})) {
    Draft& caller = edit.draft(call.module);
    const std::string name = draft[parameter].name;
    if (find_argument(caller[call.node], position, name)) continue;
    const bool is_next =
        count_positional(caller[call.node]) == position && caller[call.node].inputs.size() == position + 1;
    caller.append(call.node, caller.hole(), is_next ? "" : name);
  }
}

void apply(Edit& edit, const ReorderParameter& command) {
  Draft& draft = edit.draft();
  const NodeIndex parameter = edit.node(command.parameter);
  if (draft[parameter].kind != NodeKind::Parameter) refuse("This node is not a parameter.");
  const NodeIndex function = draft.parent(parameter);
  const Nodes& parameters = draft[function].members;
  std::ptrdiff_t position = std::ranges::find(parameters, parameter) - parameters.begin();
  const std::ptrdiff_t goal = position + command.by;
  if (goal < 0 || goal >= std::ssize(parameters))
    refuse(goal < 0 ? "It is the first already." : "It is the last already.");
  while (position != goal)
    swap_parameters(edit, function, static_cast<std::size_t>(goal < position ? --position : position++));
}

}  // namespace toco::editor::edit
