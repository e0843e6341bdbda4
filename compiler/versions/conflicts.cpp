#include "compiler/versions/conflicts.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "compiler/versions/match.h"
#include "compiler/versions/sketch.h"

namespace toco::versions {
namespace {

using Kind = ConflictMark::Kind;

template <class SomeNode>
auto& marked_gap(SomeNode& node) {
  return node.kind == NodeKind::Module ? node.closing : node.gap;
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

Conflict conflict_of(const Tree& tree, NodeIndex node, const ConflictMark& mark, const std::string& module) {
  Conflict conflict{mark.kind, module, tree[node].id, tree.title(node), tree.path(node)};
  switch (mark.kind) {
    case Kind::BothChanged:
      conflict.ours = statement_text(tree, node);
      conflict.theirs = mark.text;
      break;
    case Kind::OursRemoved: conflict.theirs = statement_text(tree, node); break;
    case Kind::TheirsRemoved: conflict.ours = statement_text(tree, node); break;
    case Kind::NameTaken: conflict.ours = conflict.theirs = mark.text; break;
    case Kind::Asset:
      conflict.title = conflict.name = first_line(mark.text);
      conflict.ours = "the file that is in use\n";
      conflict.theirs = "the file of the other side\n";
      break;
  }
  return conflict;
}

/// A mark that was edited by hand may stand where it means nothing.
bool belongs_at(const Node& node, const ConflictMark& mark) {
  if (mark.kind == Kind::Asset || node.kind == NodeKind::Module)
    return mark.kind == Kind::Asset && node.kind == NodeKind::Module;
  return is_statement(node.kind);
}

/// Their nodes take over the ids and positions of ours that they match.
void take_text(Sketch& sketch, const Tree& tree, NodeIndex statement, const std::string& text) {
  Diagnostics faults;
  const Graph theirs = syntax::parse_fragment(text, faults);
  if (is_incomplete(faults) || theirs[Graph::root].members.size() != 1) {
    throw Error(fmt::format("their side of '{}' is no longer one definition; mend the comment that holds it",
                            tree.title(statement)));
  }
  Sketch alone;
  const NodeIndex copied = alone.copy(tree, statement);
  alone[Graph::root].members = {copied};
  const Graph ours = std::move(alone).finish();
  const Tree their_tree(theirs);
  const Matching pairs = match(Tree(ours), their_tree);
  const NodeIndex top = theirs[Graph::root].members[0];
  const NodeIndex fresh = sketch.copy(their_tree, top);
  const std::vector<bool> derived = derived_ids(tree.graph());
  std::map<graph::StableId, bool> is_derived;
  for (std::size_t k = 0; k < derived.size(); ++k) is_derived[tree[node_at(k)].id] = derived[k];
  for (std::size_t k = 0; k < their_tree.size(top); ++k) {
    Sketch::Extras& extras = sketch.extras(node_at(slot(fresh) + k));
    const bool bypassed = extras.placement.bypassed;
    const std::optional<NodeIndex> own =
        k == 0 ? ours[Graph::root].members[0] : pairs.old_of(node_at(slot(top) + k));
    extras = {};
    if (own && !is_derived[ours[*own].id] && ours[*own].kind != NodeKind::Name) extras.id = ours[*own].id;
    if (own) extras.placement = placement_of(ours, *own);
    extras.placement.bypassed = bypassed;
  }
  if (derived[slot(statement)]) sketch.extras(statement).id.reset();
  sketch.replace(statement, fresh);
}

void remove_statement(Sketch& sketch, const Tree& tree, NodeIndex statement) {
  std::vector<NodeIndex>& members = sketch[tree.parent(statement)].members;
  const auto next = members.erase(std::ranges::find(members, statement));
  // The comment that ends the line before is not this statement's.
  const graph::Gap& gap = sketch[statement].gap;
  graph::Gap& heir = next == members.end() ? sketch[tree.parent(statement)].closing : sketch[*next].gap;
  if (heir.trailing) heir.lines.erase(heir.lines.begin());
  heir.trailing = gap.trailing;
  if (gap.trailing) heir.lines.insert(heir.lines.begin(), gap.lines[0]);
}

void settle(Content& content, StoredModule& module, NodeIndex node, std::size_t position, Side side) {
  const Tree tree(module.graph);
  const ConflictMark mark = marks_in(marked_gap(tree[node]))[position];
  Sketch sketch(module.graph);
  remove_mark(marked_gap(sketch[node]), position);
  if (mark.kind == Kind::BothChanged && side == Side::Theirs) take_text(sketch, tree, node, mark.text);
  if (mark.kind == (side == Side::Ours ? Kind::OursRemoved : Kind::TheirsRemoved))
    remove_statement(sketch, tree, node);
  if (mark.kind == Kind::Asset && side == Side::Theirs) {
    const std::string path = first_line(mark.text);
    const auto hash =
        hash_from_hex(first_line(mark.text.substr(std::min(mark.text.size(), path.size() + 1))));
    if (!hash) throw Error(fmt::format("the comment that names their side of '{}' has been changed", path));
    content.assets[path] = *hash;
  }
  std::optional<Graph> settled = reread(std::move(sketch).finish());
  if (!settled) throw Error(fmt::format("that side of '{}' does not fit where it stands", tree.title(node)));
  module.graph = std::move(*settled);
}

/// It may have gone with a statement around it.
void resolve(Content& content, const Conflict& conflict, Side side) {
  const auto module = std::ranges::find(content.modules, conflict.module, &StoredModule::key);
  if (module == content.modules.end()) return;
  const auto node = std::ranges::find(module->graph.nodes, conflict.node, &Node::id);
  if (node == module->graph.nodes.end()) return;
  const std::vector<ConflictMark> marks = marks_in(marked_gap(*node));
  const auto mark = std::ranges::find_if(marks, [&](const ConflictMark& each) {
    return each.kind == conflict.kind && (each.kind != Kind::Asset || first_line(each.text) == conflict.name);
  });
  if (mark == marks.end()) return;
  settle(content, *module, node_at(static_cast<std::size_t>(node - module->graph.nodes.begin())),
         static_cast<std::size_t>(mark - marks.begin()), side);
}

}  // namespace

std::vector<Conflict> conflicts_in(const Graph& graph, const std::string& module) {
  std::vector<Conflict> conflicts;
  std::optional<Tree> tree;
  for (std::size_t k = 0; k < graph.nodes.size(); ++k) {
    for (const ConflictMark& mark : marks_in(marked_gap(graph.nodes[k]))) {
      if (!tree) tree.emplace(graph);
      if (belongs_at(graph.nodes[k], mark)) conflicts.push_back(conflict_of(*tree, node_at(k), mark, module));
    }
  }
  return conflicts;
}

std::vector<Conflict> conflicts_in(const Content& content) {
  std::vector<Conflict> all;
  for (const StoredModule& module : content.modules) {
    for (Conflict& conflict : conflicts_in(module.graph, module.key)) all.push_back(std::move(conflict));
  }
  return all;
}

std::string resolve_chosen(Content& content, const std::function<bool(const Conflict&)>& chosen, Side side) {
  std::vector<Conflict> conflicts = conflicts_in(content);
  if (conflicts.empty()) throw Error("there is no conflict to resolve");
  std::erase_if(conflicts, std::not_fn(chosen));
  if (conflicts.empty()) throw Error("there is no such conflict; `toco resolve` lists them");
  // From the last, since resolving one can change the ids of those inside it.
  for (auto conflict = conflicts.rbegin(); conflict != conflicts.rend(); ++conflict)
    resolve(content, *conflict, side);
  return fmt::format(
      "Took {} side of {}", side == Side::Ours ? "our" : "their",
      conflicts.size() == 1 ? "'" + conflicts[0].name + "'" : fmt::format("{} conflicts", conflicts.size()));
}

}  // namespace toco::versions
