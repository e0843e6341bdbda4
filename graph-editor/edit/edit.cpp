#include "graph-editor/edit/edit.h"

#include <algorithm>
#include <utility>

#include "compiler/text/load.h"
#include "compiler/text/parse.h"

namespace toco::editor::edit {

using namespace graph;

Edit::Edit(const Project& project, const Progress& progress) : project_(&project), progress_(&progress) {}

Draft& Edit::draft(ModuleId module) {
  return drafts_.try_emplace(module, *project_, module, progress_->spent).first->second;
}

NodeIndex Edit::node(StableId id) {
  const Cards& all = draft().cards();
  const std::map<StableId, StableId>& renamed = progress_->outcome.renamed;
  std::optional<NodeIndex> found = all.index_of(id);
  if (!found && renamed.contains(id)) found = all.index_of(renamed.at(id));
  if (!found) refuse("That node is no longer there.");
  return *found;
}

NodeIndex Edit::card(StableId id) {
  const Draft& d = draft();
  const NodeIndex found = node(id);
  const NodeKind kind = d[found].kind;
  if (kind == NodeKind::Module || kind >= NodeKind::TypeName || d.is_body(found))
    refuse("That is not a node.");
  if (kind == NodeKind::Next) return d.cards().partner_of(found).value_or(found);
  const bool shown = !is_member(kind) && !d.is_card(found) && d[d.parent(found)].kind == NodeKind::Let;
  return shown ? d.parent(found) : found;
}

NodeIndex Edit::body(StableId id) {
  const NodeIndex found = node(id);
  const Draft& d = draft();
  return d[found].kind == NodeKind::Let ? d.cards().card_of(found)->body : found;
}

NodeIndex Edit::room(StableId id) {
  const NodeIndex found = body(id);
  const Draft& d = draft();
  const NodeKind kind = d[found].kind;
  if (kind != NodeKind::Module && kind != NodeKind::Function && kind != NodeKind::Test &&
      kind != NodeKind::Lambda && kind != NodeKind::Block) {
    refuse("Nodes can stand only on a canvas or in a frame.");
  }
  return d.is_body(found) ? d.parent(found) : found;
}

Nodes Edit::cards(const std::vector<StableId>& ids) {
  std::set<NodeIndex> chosen;
  for (const StableId id : ids) {
    if (id != canvas()) chosen.insert(card(id));
  }
  const Cards& all = draft().cards();
  const auto is_inside_another = [&](NodeIndex node) {
    const Cards::Card* shown = all.card_of(node);
    if (shown != nullptr && shown->head != node && chosen.contains(shown->head) &&
        shown->kind != CardKind::Parameters) {
      return true;
    }
    while (shown != nullptr) {
      const NodeIndex around = shown->frame.value_or(shown->canvas);
      if (chosen.contains(around)) return true;
      shown = all.card_of(around);
    }
    return false;
  };
  Nodes heads;
  std::ranges::remove_copy_if(chosen, std::back_inserter(heads), is_inside_another);
  return heads;
}

std::map<ModuleId, Graph> Edit::settle(Outcome& outcome) && {
  std::map<ModuleId, Graph> graphs;
  for (auto& [module, changed] : drafts_) {
    Outcome unseen;
    graphs.emplace(module, std::move(changed).settle(module == progress_->canvas.module ? outcome : unseen));
  }
  return graphs;
}

std::size_t Edit::count_errors() const {
  Project trial = *project_;
  Outcome unseen;
  for (auto& [module, graph] : Edit(*this).settle(unseen)) exchange_graph(trial, module, std::move(graph));
  return edit::count_errors(trial);
}

std::size_t count_errors(const Project& project) {
  Diagnostics diagnostics;
  survey(project, diagnostics, survey_budget);
  return static_cast<std::size_t>(
      std::ranges::count_if(diagnostics, [](const Diagnostic& each) { return !is_warning(each.code); }));
}

void link_standard_modules(Project& project, ModuleId module) {
  const Nodes items = project[module].graph[Graph::root].members;
  for (const NodeIndex item : items) {
    const Node& use = project[module].graph[item];
    if (use.kind != NodeKind::Use || use.flag || project[module].uses.contains(item)) continue;
    const std::string key = use.text;
    const std::optional<std::string_view> source = standard_source(key);
    if (!source || !key.starts_with("std.")) continue;
    const auto used = static_cast<ModuleId>(std::ranges::find(project.modules, key, &Module::key) -
                                            project.modules.begin());
    if (static_cast<std::size_t>(used) == project.modules.size()) {
      Diagnostics none;
      project.modules.push_back({.name = key.substr(key.rfind('.') + 1),
                                 .key = key,
                                 .graph = syntax::parse(*source, used, none),
                                 .standard = true});
      link_standard_modules(project, used);
    }
    project.modules[static_cast<std::size_t>(module)].uses.emplace(item, used);
  }
}

Graph exchange_graph(Project& project, ModuleId module, Graph graph) {
  Module& changed = project.modules[static_cast<std::size_t>(module)];
  std::map<std::string, ModuleId> by_path;
  for (const auto& [use, used] : std::exchange(changed.uses, {}))
    by_path.emplace(changed.graph[use].text, used);
  std::swap(changed.graph, graph);
  for (const NodeIndex item : changed.graph[Graph::root].members) {
    const Node& use = changed.graph[item];
    if (use.kind == NodeKind::Use && by_path.contains(use.text))
      changed.uses.emplace(item, by_path.at(use.text));
  }
  link_standard_modules(project, module);
  return graph;
}

}  // namespace toco::editor::edit
