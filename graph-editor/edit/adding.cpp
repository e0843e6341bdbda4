// Adding, duplicating and copying cards.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/text/print.h"
#include "graph-editor/edit/comments.h"
#include "graph-editor/edit/inlets.h"
#include "graph-editor/edit/placing.h"
#include "graph-editor/edit/typed_text.h"

namespace toco::editor {
namespace edit {

using namespace graph;

namespace {

using Copies = std::unordered_map<NodeIndex, NodeIndex>;

bool is_top_level_only(NodeKind kind) { return kind <= NodeKind::Test; }

/// A text that is equal for definitions that are written alike.
std::string form_of(const Graph& graph, NodeIndex definition) {
  const auto is_name = [](const Node& node) {
    return node.kind == NodeKind::Name || node.kind == NodeKind::TypeName;
  };
  std::string form;
  for (const NodeIndex index : preorder(graph, definition)) {
    const Node& node = graph[index];
    if (is_name(node)) continue;
    form += fmt::format("\n{} {} {} {} {} {}", name_of(node.kind), info(node.op).spelling, node.flag,
                        node.name, node.number, node.kind == NodeKind::Let ? "" : node.text);
    for_each_wire(node, [&](const Wire& wire) {
      const Node& source = graph[wire.from];
      form += fmt::format(" {}:{}", wire.label, is_member(source.kind) || is_name(source) ? source.name : "");
    });
  }
  return form;
}

/// The `use`s of a text that the module has, and the functions and types that the text needs and the module
/// has.
Copies find_present(const Draft& draft, const Scope& scope, const Graph& text) {
  std::unordered_set<NodeIndex> used;
  for (const Node& node : text.nodes) for_each_wire(node, [&](const Wire& wire) { used.insert(wire.from); });
  Copies present;
  for (const NodeIndex member : text[Graph::root].members) {
    const Node& node = text[member];
    if (node.kind == NodeKind::Use) {
      for (const NodeIndex item : draft[Graph::root].members) {
        if (draft[item].kind == NodeKind::Use && draft[item].text == node.text) present.emplace(member, item);
      }
    } else if (used.contains(member) &&
               (node.kind == NodeKind::Function || node.kind == NodeKind::TypeAlias)) {
      const auto known = node.kind == NodeKind::Function ? scope.value(node.name) : scope.type(node.name);
      if (known && form_of(draft.graph(), *known) == form_of(text, member)) present.emplace(member, *known);
    }
  }
  return present;
}

/// Puts a new `return`, or the `next` of an old state, in the place of the one that is there. False for all
/// else.
bool fill_socket(Draft& draft, NodeIndex room, NodeIndex member, Nodes& filled) {
  const NodeKind kind = draft[member].kind;
  if (kind != NodeKind::Return && kind != NodeKind::Next) return false;
  End end;
  if (kind == NodeKind::Next) {
    const NodeIndex state = draft.at({member, 1});
    if (draft[state].kind == NodeKind::State && draft.is_new(state)) return false;
    if (draft[state].kind != NodeKind::State || draft.room_of(state) != room)
      refuse(
          fmt::format("There is no state `{}` here, so it can have no `next`.", written_name(draft[state])));
    draft.put({member, 1}, draft.hole());  // Or `open_next` would find this one.
    end = open_next(draft, state);
  } else {
    end = open_result(draft, room);
  }
  const NodeIndex value = draft.put({member, 0}, draft.hole());
  draft.discard(member);
  draft.replace(end, value);
  filled.push_back(end.node);
  return true;
}

bool is_in_test(const Draft& draft, NodeIndex room) {
  while (room != Graph::root && draft[room].kind != NodeKind::Test) room = draft.room_of(room);
  return room != Graph::root;
}

/// Copies a text's definitions into a room, or to the top level if they must stand there. `near` is a socket
/// that they should come before.
Nodes add_definitions(Draft& draft, NodeIndex room, const Graph& text, std::optional<End> near) {
  Scope scope(draft, room);
  Scope top_level(draft, Graph::root);
  const Copies present = find_present(draft, scope, text);
  Nodes members = text[Graph::root].members;
  std::erase_if(members, [&](NodeIndex member) { return present.contains(member); });
  if (members.empty()) refuse("The program has that already.");
  const Copies copies = draft.copy(text, members, [&](NodeIndex member) { return present.at(member); });
  std::erase(draft[copies.at(members.front())].gap.lines, "");
  Nodes added;
  for (const NodeIndex original : members) {
    const NodeIndex member = copies.at(original);
    const NodeKind kind = draft[member].kind;
    if (kind == NodeKind::Expect && !is_in_test(draft, room)) refuse("An `expect` can stand only in a test.");
    (is_top_level_only(kind) ? top_level : scope).bind(member);
    if (fill_socket(draft, room, member, added)) continue;
    if (kind == NodeKind::Let && near && draft.room_at(*near) == room) {
      draft.place_before(member, *near);
    } else {
      add_definition(draft, is_top_level_only(kind) ? Graph::root : room, member);
    }
    added.push_back(member);
  }
  return added;
}

bool heads_card(NodeKind kind) {
  return kind != NodeKind::Use && kind != NodeKind::Next && kind != NodeKind::Return;
}

void place(Draft& draft, Nodes added, NodeIndex room, Point at) {
  std::erase_if(added, [&](NodeIndex node) {
    return !draft.is_new(node) || !draft.is_definition(node) || draft.room_of(node) != room;
  });
  if (const auto bounds = bounds_of(draft, added)) {
    for (const NodeIndex definition : added) shift(draft, definition, at - bounds->first);
    return;
  }
  // The others are laid out around the last, which is what they lead to.
  const auto last = std::find_if(added.rbegin(), added.rend(),
                                 [&](NodeIndex node) { return heads_card(draft[node].kind); });
  if (last != added.rend()) draft.placement(*last).position = at;
}

Source result_of(Draft& draft, const Nodes& added) {
  const auto last = std::find_if(added.rbegin(), added.rend(), [&](NodeIndex node) {
    return defines_value(draft[node].kind) && draft[node].kind != NodeKind::Use;
  });
  if (last == added.rend()) refuse("This node gives no value.");
  return {*last};
}

/// The definitions, and before them the `use`s, types and functions that they need.
Nodes with_needs(const Draft& draft, const Nodes& definitions) {
  std::unordered_set<NodeIndex> included;
  std::set<NodeIndex> needs;
  Nodes pending;
  const auto include = [&](NodeIndex top) {
    for (const NodeIndex node : preorder(draft.graph(), top)) {
      if (included.insert(node).second) pending.push_back(node);
    }
  };
  for (const NodeIndex definition : definitions) include(definition);
  while (!pending.empty()) {
    const Node& node = draft[pending.back()];
    pending.pop_back();
    for_each_wire(node, [&](const Wire& wire) {
      const NodeKind kind = draft[wire.from].kind;
      if (kind != NodeKind::Use && kind != NodeKind::TypeAlias && kind != NodeKind::Function) return;
      const auto holds_a_card = [&](NodeIndex definition) { return draft.holds(wire.from, definition); };
      if (included.contains(wire.from) || std::ranges::any_of(definitions, holds_a_card)) return;
      std::erase_if(needs, [&](NodeIndex inner) { return draft.holds(wire.from, inner); });
      needs.insert(wire.from);
      include(wire.from);
    });
  }
  Nodes all(needs.begin(), needs.end());
  all.insert(all.end(), definitions.begin(), definitions.end());
  return all;
}

Nodes copyable(Edit& edit, const std::vector<StableId>& ids) {
  Draft& draft = edit.draft();
  Nodes cards = edit.cards(ids);
  std::erase_if(cards, [&](NodeIndex card) {
    return !heads_card(draft[card].kind) || draft[card].kind == NodeKind::Parameter;
  });
  return isolate(draft, cards);
}

/// Leaves only copies of the cards in the module.
void keep_only(Draft& draft, const Nodes& definitions) {
  const Nodes all = with_needs(draft, definitions);
  const Copies copies = draft.copy(draft.graph(), all, [&](NodeIndex outside) {
    const std::string name = draft[outside].name;
    return name.empty() ? draft.hole() : draft.add(NodeKind::Name, name);
  });
  for (const NodeIndex original : definitions)
    shift(draft, copies.at(original), origin_of(draft, draft.room_of(original)));
  while (!draft[Graph::root].members.empty()) draft.discard(draft[Graph::root].members.back());
  draft[Graph::root].closing = {};
  draft.placement(Graph::root) = {};
  for (std::size_t k = 0; k < all.size(); ++k) {
    const NodeIndex copy = copies.at(all[k]);
    if (k + definitions.size() < all.size()) draft.placement(copy).position.reset();
    take_heading(draft[copy].gap);
    add_definition(draft, Graph::root, copy);
  }
}

}  // namespace

void apply(Edit& edit, const AddText& command) {
  Draft& draft = edit.draft();
  const Graph text = parse_definitions(command.text);
  const NodeIndex room = edit.room(command.where);
  const Ends to = command.to ? open_ends(edit, *command.to) : Ends{};
  const std::optional<Source> from =
      command.from ? std::optional(source_of(edit, *command.from)) : std::nullopt;
  const Nodes added =
      add_definitions(draft, room, text, to.empty() ? std::nullopt : std::optional(to.front()));
  place(draft, added, room, command.at);
  if (from) connect(draft, *from, entry_of(draft, added));
  if (!to.empty()) {
    const Source result = result_of(draft, added);
    const NodeIndex let = result.definition;
    const bool is_name =
        !from && is_unnamed_let(draft[let]) && draft.is_definition(draft.at({let, 0})) && added.size() == 1;
    connect(draft, is_name ? Source{draft.at({let, 0})} : result, to);
    if (is_name) draft.discard(let);
  }
  std::ranges::copy_if(added, std::back_inserter(draft.made), [&](NodeIndex node) {
    return draft.is_new(node) && draft[node].kind != NodeKind::Next && draft[node].kind != NodeKind::Return;
  });
}

void apply(Edit& edit, const Duplicate& command) {
  Draft& draft = edit.draft();
  const Nodes definitions = copyable(edit, command.cards);
  if (definitions.empty()) refuse("Select some nodes first.");
  const Copies copies = draft.copy(draft.graph(), definitions, [](NodeIndex outside) { return outside; });
  for (const NodeIndex original : definitions) {
    const NodeIndex copy = copies.at(original);
    take_heading(draft[copy].gap);
    shift(draft, copy, command.by);
    add_definition(draft, draft.room_of(original), copy);
    if (heads_card(draft[copy].kind)) draft.made.push_back(copy);
  }
}

}  // namespace edit

std::string copy_text(const Project& project, ModuleId module, const std::vector<StableId>& cards) {
  const edit::Progress progress{{module, StableId{}}};
  try {
    edit::Edit edit(project, progress);
    edit::keep_only(edit.draft(), edit::copyable(edit, cards));
    Outcome unseen;
    return syntax::print(std::move(edit).settle(unseen).at(module));
  } catch (const edit::Refused&) {
    return {};
  }
}

}  // namespace toco::editor
