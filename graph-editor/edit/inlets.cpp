#include "graph-editor/edit/inlets.h"

#include <fmt/core.h>

#include <algorithm>

#include "graph-editor/edit/callees.h"
#include "graph-editor/edit/names.h"
#include "graph-editor/edit/placing.h"
#include "graph-editor/edit/typed_text.h"
#include "graph-editor/model/forms.h"

namespace toco::editor::edit {

using namespace graph;
using Kind = Inlet::Kind;

namespace {

[[noreturn]] void refuse_inlet() { refuse("That socket is no longer there."); }

bool is_callee(const Draft& draft, End end) {
  return draft[end.node].kind == NodeKind::Call && end.index == 0;
}

Ends inputs_of(const Draft& draft, NodeIndex top) {
  Ends ends;
  Ends pending;
  const auto expand = [&](NodeIndex node) {
    const NodeKind kind = draft[node].kind;
    if (kind == NodeKind::Lambda || kind == NodeKind::Function || kind == NodeKind::Test) return;
    const int count = kind == NodeKind::Next ? 1 : static_cast<int>(draft[node].inputs.size());
    for (int k = count; k-- > 0;) pending.push_back({node, k});
  };
  for (expand(top); !pending.empty();) {
    const NodeIndex source = draft.at(ends.emplace_back(pending.back()));
    pending.pop_back();
    if (!draft.is_definition(source) && !draft.is_card(source)) expand(source);
  }
  return ends;
}

bool has_name(const Draft& draft, End end, const std::string& name) {
  const Node& source = draft[draft.at(end)];
  return source.kind == NodeKind::Name && source.name == name && !is_callee(draft, end);
}

Ends variable_ends(const Draft& draft, NodeIndex formula, const std::string& name) {
  if (draft.is_definition(formula) || draft[formula].kind >= NodeKind::Block) refuse_inlet();
  const std::vector<Cards::Variable> variables = draft.cards().formula(formula).variables;
  const auto variable = std::ranges::find(variables, name, &Cards::Variable::name);
  if (variable == variables.end()) refuse_inlet();
  Ends ends = inputs_of(draft, formula);
  if (draft[formula].kind == NodeKind::Name) return {draft.end_of(formula)};
  std::erase_if(ends, [&](End end) {
    return variable->from ? draft.at(end) != variable->from : !has_name(draft, end, name);
  });
  if (ends.empty()) refuse_inlet();
  return ends;
}

std::optional<End> find_result(const Draft& draft, NodeIndex room) {
  if (room == Graph::root || draft[room].kind == NodeKind::Test)
    refuse("Only a function or a frame has a result.");
  const std::optional<NodeIndex> block = draft.find_block(room);
  if (!block) return End{room, 0};
  for (const NodeIndex member : draft[*block].members) {
    if (draft[member].kind == NodeKind::Return) return End{member, 0};
  }
  return std::nullopt;
}

Ends listed(std::optional<End> end) { return end ? Ends{*end} : Ends{}; }

Ends input_ends(Edit& edit, const Inlet& inlet) {
  Draft& draft = edit.draft();
  NodeIndex index = edit.node(inlet.node);
  if (draft[index].kind == NodeKind::Let && inlet.index > 0) index = edit.body(inlet.node);
  const Node& node = draft[index];
  if (node.kind == NodeKind::Function || node.kind == NodeKind::Lambda)
    return listed(find_result(draft, index));
  const bool may_have_default = node.kind == NodeKind::Input || (node.kind == NodeKind::Parameter &&
                                                                 draft.is_definition(draft.parent(index)));
  if (may_have_default && node.inputs.empty() && inlet.index == 0) return {};
  const std::ptrdiff_t count = node.kind == NodeKind::Next ? 1 : std::ssize(node.inputs);
  if (inlet.index < 0 || inlet.index >= count || node.kind == NodeKind::Test ||
      node.kind >= NodeKind::TypeName)
    refuse_inlet();
  return {{index, inlet.index}};
}

NodeIndex require(const Draft& draft, NodeIndex node, NodeKind kind) {
  if (draft[node].kind != kind) refuse_inlet();
  return node;
}

const Cards::Card& require_select(Edit& edit, const Inlet& inlet) {
  const Cards::Card* select = select_at(edit.draft(), edit.body(inlet.node));
  if (select == nullptr) refuse_inlet();
  return *select;
}

/// Puts an operator around what `end` has, and gives the end of its second operand.
End extend(Draft& draft, End end, Op op, NodeIndex second) {
  const NodeIndex node = draft.add_operator(op, {draft.at(end), second});
  draft.put(end, node);
  return {node, 1};
}

/// A new `else` starts a line if the others of its chain do.
End add_arm(Draft& draft, const Cards::Card& select, End after, NodeIndex arm) {
  const Node& top = draft[select.body];
  const bool rows = top.op == Op::Else && top.inputs[1].gap.line_break;
  const End end = extend(draft, after, Op::Else, arm);
  draft.wire(end).gap.line_break = rows;
  return end;
}

End add_row(Draft& draft, const Cards::Card& select) {
  const bool has_default = !draft.cards().arms(select).back().condition;
  const NodeIndex let = draft.define(select.body);
  const NodeIndex row = draft.add_operator(Op::When, {draft.hole(), draft.hole()});
  add_arm(draft, select, has_default ? End{select.body, 0} : End{let, 0}, row);
  return {row, 0};
}

End open_condition(Draft& draft, const Cards::Card& select, int row) {
  const std::vector<Cards::Arm> arms = draft.cards().arms(select);
  if (row < 0 || row >= std::ssize(arms)) refuse_inlet();
  const Cards::Arm& arm = arms[static_cast<std::size_t>(row)];
  if (arm.condition) return {arm.condition->node, arm.condition->index};
  return extend(draft, {arm.value.node, arm.value.index}, Op::When, draft.hole());
}

End open_argument(Draft& draft, NodeIndex call, const std::string& name) {
  require_field_name(name);
  const End end = draft.append(call, draft.hole(), name);
  const std::optional<Located> parameter = parameter_at(draft, end);
  if (!parameter || !node_at(draft.project(), *parameter).inputs.empty()) return end;
  // One that has no default needs no name if it is the next.
  if (count_positional(draft[call]) + 1 == static_cast<std::size_t>(end.index)) {
    draft.wire(end).label.clear();
    if (parameter_at(draft, end) != parameter) draft.wire(end).label = name;
  }
  return end;
}

Ends argument_ends(const Draft& draft, NodeIndex call, const std::string& name) {
  for (int k = 1; k < std::ssize(draft[call].inputs); ++k) {
    const std::optional<Located> parameter = parameter_at(draft, {call, k});
    const std::string& label = draft[call].inputs[static_cast<std::size_t>(k)].label;
    if ((parameter ? node_at(draft.project(), *parameter).name : label) == name) return {{call, k}};
  }
  return {};
}

/// In the array literal that ends an output's value. If there is none, one is joined on.
End append_to_output(Draft& draft, NodeIndex output) {
  End last{output, 0};
  if (forms::is_operator(draft[draft.at(last)], Op::Join)) last = {draft.at(last), 1};
  if (draft[draft.at(last)].kind != NodeKind::Array) {
    const NodeIndex array = draft.add(NodeKind::Array);
    if (draft[draft.at(last)].kind == NodeKind::Hole) {
      draft.replace(last, array);
    } else {
      last = extend(draft, {output, 0}, Op::Join, array);
    }
  }
  const NodeIndex array = draft.at(last);
  return draft.append(array, draft.hole());
}

/// After all that an output has, or in its place if that is nothing.
End join_to_output(Draft& draft, NodeIndex output) {
  const Node& value = draft[draft.at({output, 0})];
  if (value.kind == NodeKind::Hole || (value.kind == NodeKind::Array && value.inputs.empty()))
    return {output, 0};
  return extend(draft, {output, 0}, Op::Join, draft.hole());
}

End append_to(Draft& draft, NodeIndex node, const std::string& label) {
  if (draft[node].kind == NodeKind::Output)
    return label == whole_array ? join_to_output(draft, node) : append_to_output(draft, node);
  if (const Cards::Card* select = select_at(draft, node)) return add_row(draft, *select);
  const NodeKind kind = draft[node].kind;
  const bool named_call =
      kind == NodeKind::Call && (!label.empty() || !draft[node].inputs.back().label.empty());
  if (kind == NodeKind::Record || kind == NodeKind::With || named_call) {
    std::string name = label_for(draft[node], label);
    return draft.append(node, draft.hole(), std::move(name));
  }
  if (kind == NodeKind::Text) {
    const NodeIndex piece = draft.add(NodeKind::Text);
    std::swap(draft[piece].text, draft[node].text);
    draft[node].kind = NodeKind::Template;
    draft.append(node, piece);
  } else if (kind != NodeKind::Array && kind != NodeKind::Index && kind != NodeKind::Template &&
             kind != NodeKind::Call) {
    refuse("This node takes no further sockets.");
  }
  return draft.append(node, draft.hole());
}

std::optional<End> first_operand(const Draft& draft, NodeIndex definition) {
  const NodeKind kind = draft[definition].kind;
  if (kind == NodeKind::Function || kind == NodeKind::Test || draft[definition].inputs.empty())
    return std::nullopt;
  End end{definition, 0};
  const auto is_part = [&](NodeIndex node) { return !draft.is_definition(node) && !draft.is_card(node); };
  if (kind != NodeKind::Let || !is_part(draft.at(end))) return end;
  const Node& value = draft[draft.at(end)];
  end = {draft.at(end), value.kind == NodeKind::Call ? 1 : 0};
  if (end.index >= std::ssize(value.inputs) || value.kind == NodeKind::Lambda) return std::nullopt;
  while (value.kind == NodeKind::Operator && is_part(draft.at(end)) &&
         draft[draft.at(end)].kind == NodeKind::Operator)
    end = {draft.at(end), 0};
  return end;
}

}  // namespace

std::string label_for(const Node& node, const std::string& wanted) {
  const auto has = [&](const std::string& label) {
    return std::ranges::count(node.inputs, label, &Wire::label) > 0;
  };
  if (!wanted.empty()) {
    require_field_name(wanted);
    if (has(wanted)) refuse(fmt::format("There is already a `{}` here.", wanted));
    return wanted;
  }
  std::string label = "field";
  if (has("x")) label = has("z") ? "w" : (has("y") ? "z" : "y");
  for (int number = 2; has(label); ++number) label = fmt::format("field{}", number);
  return label;
}

const Cards::Card* select_at(const Draft& draft, NodeIndex node) {
  const Cards::Card* card = draft.cards().card_of(node);
  const bool is_choice = draft[node].kind == NodeKind::Operator && draft[node].op <= Op::When;
  return is_choice && card != nullptr && card->kind == CardKind::Select ? card : nullptr;
}

End row_end(const Draft& draft, const Cards::Arm& arm) {
  return arm.condition ? draft.end_of(arm.value.node) : End{arm.value.node, arm.value.index};
}

Nodes nexts_of(const Draft& draft, NodeIndex state) {
  Nodes nexts;
  for (const End use : draft.uses(state)) {
    if (draft[use.node].kind == NodeKind::Next && use.index == 1) nexts.push_back(use.node);
  }
  return nexts;
}

End open_next(Draft& draft, NodeIndex state) {
  for (const NodeIndex next : nexts_of(draft, state)) {
    if (draft.parent(next) == draft.parent(state)) return {next, 0};
  }
  const NodeIndex next = draft.add(NodeKind::Next, {}, {draft.hole(), state});
  const Nodes& members = draft[draft.parent(state)].members;
  draft.insert_at(next, draft.parent(state),
                  static_cast<std::size_t>(std::ranges::find(members, state) - members.begin()) + 1);
  return {next, 0};
}

End open_result(Draft& draft, NodeIndex room) {
  if (const std::optional<End> end = find_result(draft, room)) return *end;
  const NodeIndex block = draft.block_of(room);
  if (std::ranges::any_of(draft[block].members,
                          [&](NodeIndex member) { return draft[member].kind == NodeKind::Output; }))
    refuse("This has named outputs in place of one result. Add an `out`, or remove them.");
  const NodeIndex result = draft.add(NodeKind::Return, {}, {draft.hole()});
  draft.insert_at(result, block, draft[block].members.size());
  return {result, 0};
}

Ends find_ends(Edit& edit, const Inlet& inlet) {
  const Draft& draft = edit.draft();
  switch (inlet.kind) {
    case Kind::Input: return input_ends(edit, inlet);
    case Kind::Argument:
      return argument_ends(draft, require(draft, edit.body(inlet.node), NodeKind::Call), inlet.label);
    case Kind::Variable: return variable_ends(draft, edit.body(inlet.node), inlet.label);
    case Kind::Result: return listed(find_result(draft, edit.room(inlet.node)));
    case Kind::Next: {
      const auto next = draft.cards().partner_of(require(draft, edit.node(inlet.node), NodeKind::State));
      return next ? Ends{{*next, 0}} : Ends{};
    }
    case Kind::Condition:
    case Kind::Otherwise:
    case Kind::Append: break;
  }
  return {};
}

Ends open_ends(Edit& edit, const Inlet& inlet) {
  Draft& draft = edit.draft();
  if (Ends ends = find_ends(edit, inlet); !ends.empty()) return ends;
  const NodeIndex node = edit.body(inlet.node);
  switch (inlet.kind) {
    case Kind::Input:
      if (draft[node].kind == NodeKind::Input && draft[node].flag)
        refuse("An event has no default: it is absent until it arrives.");
      if (draft[node].kind == NodeKind::Input || draft[node].kind == NodeKind::Parameter)
        return {draft.append(node, draft.hole())};
      return {open_result(draft, node)};
    case Kind::Argument: return {open_argument(draft, node, inlet.label)};
    case Kind::Next: return {open_next(draft, node)};
    case Kind::Condition: return {open_condition(draft, require_select(edit, inlet), inlet.index)};
    case Kind::Otherwise: {
      const Cards::Card& select = require_select(edit, inlet);
      const NodeIndex let = draft.define(select.body);
      return {add_arm(draft, select, {let, 0}, draft.hole())};
    }
    case Kind::Append: return {append_to(draft, node, inlet.label)};
    case Kind::Result: return {open_result(draft, edit.room(inlet.node))};
    case Kind::Variable: break;
  }
  refuse_inlet();
}

End under_fields(const Draft& draft, End end) {
  while (draft[draft.at(end)].kind == NodeKind::Field && !draft.is_card(draft.at(end)))
    end = {draft.at(end), 0};
  return end;
}

Source source_at(Draft& draft, End end) {
  const End core = under_fields(draft, end);
  std::string field;
  for (NodeIndex node = draft.at(end); node != draft.at(core); node = draft.at({node, 0}))
    field = draft[node].name + (field.empty() ? "" : ".") + field;
  const NodeIndex source = draft.at(core);
  if (draft.is_definition(source)) return {source, field};
  // Not `define`, which would give the `Let` that this socket may belong to.
  const NodeIndex let = draft.hold(source);
  draft.put(core, let);
  draft.place_before(let, core);
  return {let, field};
}

Source source_of(Edit& edit, const Outlet& outlet) {
  Draft& draft = edit.draft();
  const NodeIndex definition = draft.define(edit.card(outlet.node));
  const NodeKind kind = draft[definition].kind;
  if (kind == NodeKind::Output) refuse("An output cannot be read. Take the wire from what feeds it.");
  if (!defines_value(kind) && (kind != NodeKind::TypeAlias || outlet.field.empty()))
    refuse("This node gives no value.");
  return {definition, outlet.field};
}

NodeIndex spell(Draft& draft, const Source& source) {
  NodeIndex node = source.definition;
  for (std::size_t start = 0; start < source.field.size();) {
    const std::string name = source.field.substr(start, source.field.find('.', start) - start);
    require_field_name(name);
    node = draft.add(NodeKind::Field, name, {node});
    start += name.size() + 1;
  }
  return node;
}

Ends entry_of(Draft& draft, const Nodes& definitions) {
  Ends ends;
  for (const NodeIndex definition : definitions)
    std::ranges::copy(inputs_of(draft, definition), std::back_inserter(ends));
  for (const End end : ends) {
    if (draft[draft.at(end)].kind == NodeKind::Hole && !draft.is_card(draft.at(end))) return {end};
  }
  for (const End end : ends) {
    const std::string name = draft[draft.at(end)].name;
    if (!has_name(draft, end, name) || is_standard_value(draft.project(), name)) continue;
    Ends uses;
    std::ranges::copy_if(ends, std::back_inserter(uses),
                         [&](End other) { return has_name(draft, other, name); });
    return uses;
  }
  for (const NodeIndex definition : definitions) {
    if (const std::optional<End> operand = first_operand(draft, definition)) return {*operand};
  }
  refuse("This node has no socket for the wire.");
}

void connect(Draft& draft, const Source& source, const Ends& ends) {
  const NodeIndex room = draft.room_of(source.definition);
  if (!draft.encloses(room, draft.room_at(ends.front())))
    bring_inside(draft, draft.head_of(ends.front().node), room);
  for (const End end : ends) draft.replace(end, spell(draft, source));
}

}  // namespace toco::editor::edit
