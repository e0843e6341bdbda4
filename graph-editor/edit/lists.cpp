// The commands for nodes with any number of sockets.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "graph-editor/edit/callees.h"
#include "graph-editor/edit/inlets.h"
#include "graph-editor/edit/names.h"
#include "graph-editor/edit/renaming.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

/// A row of a Select, or an item of another list.
struct Item {
  Ends all;  ///< Of the whole list.
  std::size_t index = 0;
  const Cards::Card* select = nullptr;

  [[nodiscard]] End end() const { return all[index]; }
};

Item row_of(Draft& draft, const Cards::Card& select, const Inlet& inlet, NodeIndex node) {
  const std::vector<Cards::Arm> arms = draft.cards().arms(select);
  draft.define(select.body);
  Item row{.index = arms.size(), .select = &select};
  for (std::size_t k = 0; k < arms.size(); ++k) {
    row.all.push_back(row_end(draft, arms[k]));
    const bool has_inlet =
        arms[k].value.node == node && (arms[k].condition || arms[k].value.index == inlet.index);
    if (inlet.kind == Inlet::Kind::Condition ? std::cmp_equal(k, inlet.index) : has_inlet) row.index = k;
  }
  if (row.index == arms.size()) refuse("That row is no longer there.");
  return row;
}

/// For a type's card, the record or enum that it stands for.
NodeIndex list_at(Edit& edit, const Inlet& inlet) {
  const NodeIndex node = edit.body(inlet.node);
  const Draft& draft = edit.draft();
  return draft[node].kind == NodeKind::TypeAlias && draft[node].type ? draft.at({node, End::type}) : node;
}

Item item_at(Edit& edit, const Inlet& inlet) {
  Draft& draft = edit.draft();
  const NodeIndex node = list_at(edit, inlet);
  if (const Cards::Card* select = select_at(draft, node)) return row_of(draft, *select, inlet, node);
  const NodeKind kind = draft[node].kind;
  const int first = kind == NodeKind::Call || kind == NodeKind::Index || kind == NodeKind::With ? 1 : 0;
  const bool is_list = first == 1 || kind == NodeKind::Array || kind == NodeKind::Record ||
                       kind == NodeKind::Template || kind == NodeKind::RecordType;
  const auto count = static_cast<int>(draft[node].inputs.size());
  if (!is_list || inlet.kind != Inlet::Kind::Input || inlet.index < first || inlet.index >= count)
    refuse("This socket is a fixed part of its node.");
  Item item{.index = static_cast<std::size_t>(inlet.index - first)};
  for (int k = first; k < count; ++k) item.all.push_back({node, k});
  return item;
}

void remove_row(Draft& draft, const Item& row) {
  if (row.all.size() == 1) refuse("A Select needs at least one row.");
  const End end = row.end();
  draft.replace(end, draft.hole());
  draft.put(draft.end_of(end.node), draft.at({end.node, 1 - end.index}));
  draft.discard(end.node);
}

void add_case(Draft& draft, NodeIndex type, const std::string& wanted) {
  const Nodes cases = draft[type].members;
  const auto has = [&](const std::string& name) {
    return std::ranges::any_of(cases, [&](NodeIndex choice) { return draft[choice].name == name; });
  };
  std::string name = wanted.empty() ? "case" : wanted;
  require_field_name(name);
  if (has(wanted)) refuse(fmt::format("There is already a `{}` here.", wanted));
  for (int number = 2; has(name); ++number) name = fmt::format("case{}", number);
  draft.insert_at(draft.add(NodeKind::EnumCase, name), type, cases.size());
}

void require_path(const std::string& path) {
  for (std::size_t start = 0; start <= path.size();) {
    const std::string name = path.substr(start, path.find('.', start) - start);
    require_field_name(name);
    start += name.size() + 1;
  }
}

std::string decimals_in(const std::string& label) {
  if (label.size() > 2 || label.find_first_not_of("0123456789") != std::string::npos)
    refuse("The count of decimals is a number from 0 to 99.");
  return label.empty() ? label : std::to_string(std::stoi(label));
}

}  // namespace

void apply(Edit& edit, const AddInlet& command) {
  Draft& draft = edit.draft();
  const NodeIndex node = list_at(edit, command.append);
  if (draft[node].kind == NodeKind::EnumType) return add_case(draft, node, command.append.label);
  if (draft[node].kind == NodeKind::RecordType) {
    std::string label = label_for(draft[node], command.append.label);
    draft.append(node, draft.add(NodeKind::TypeName, "f32"), std::move(label));
    return;
  }
  open_ends(edit, command.append);
}

void apply(Edit& edit, const RemoveInlet& command) {
  Draft& draft = edit.draft();
  const Item item = item_at(edit, command.inlet);
  if (item.select != nullptr) return remove_row(draft, item);
  const NodeKind kind = draft[item.end().node].kind;
  if (kind == NodeKind::Index && item.all.size() == 1) refuse("An index needs at least one socket.");
  if (kind == NodeKind::Call) return leave_out(draft, item.end());
  draft.erase(item.end());
}

void apply(Edit& edit, const ReorderInlet& command) {
  Draft& draft = edit.draft();
  const Item item = item_at(edit, command.inlet);
  const std::ptrdiff_t goal = static_cast<std::ptrdiff_t>(item.index) + command.by;
  if (goal < 0 || goal >= std::ssize(item.all))
    refuse(goal < 0 ? "It is the first already." : "It is the last already.");
  for (std::size_t k = item.index; std::cmp_not_equal(k, goal);) {
    const End a = item.all[k];
    const End b = item.all[command.by > 0 ? ++k : --k];
    draft.put(a, draft.put(b, draft.at(a)));
    // The names of arguments stay, since one with no name cannot follow one that has one.
    if (draft[a.node].kind != NodeKind::Call) std::swap(draft.wire(a).label, draft.wire(b).label);
  }
}

void apply(Edit& edit, const SetLabel& command) {
  Draft& draft = edit.draft();
  const Item item = item_at(edit, command.inlet);
  const End end = item.end();
  const NodeKind kind = draft[end.node].kind;
  if (kind == NodeKind::Template) {
    draft.wire(end).label = decimals_in(command.label);
    return;
  }
  if (draft.wire(end).label.empty()) refuse("This socket has no name to change.");
  if (draft.wire(end).label == command.label) return;
  kind == NodeKind::With ? require_path(command.label) : require_field_name(command.label);
  if (std::ranges::count(draft[end.node].inputs, command.label, &Wire::label) > 0)
    refuse(fmt::format("There is already a `{}` here.", command.label));
  if (kind == NodeKind::Record || kind == NodeKind::RecordType) return rename_field(edit, end, command.label);
  draft.wire(end).label = command.label;
}

}  // namespace toco::editor::edit
