#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "compiler/text/print.h"
#include "compiler/text/reprint.h"
#include "graph-editor/edit/edit.h"
#include "graph-editor/edit/typed_text.h"
#include "vm/error.h"

namespace toco::editor {
namespace edit {
namespace {

using Graphs = std::map<ModuleId, Graph>;

template <class SomeCommand>
Graphs run(const Project& project, const Progress& progress, const SomeCommand& command, Outcome& outcome) {
  Edit edit(project, progress);
  apply(edit, command);
  return std::move(edit).settle(outcome);
}

Graphs run(const Project& project, const Progress& progress, const ReplaceText& command,
           Outcome& /*unused*/) {
  Graphs graphs;
  graphs.emplace(progress.canvas.module, parse_module(command.text, project[progress.canvas.module].graph));
  return graphs;
}

void merge(Outcome& total, const Outcome& step) {
  const auto follow = [&](StableId& id) {
    if (step.renamed.contains(id)) id = step.renamed.at(id);
  };
  for (StableId& id : total.made) follow(id);
  for (auto& [old, id] : total.renamed) follow(id);
  total.made.insert(total.made.end(), step.made.begin(), step.made.end());
  total.renamed.insert(step.renamed.begin(), step.renamed.end());
  std::erase_if(total.renamed, [](const auto& entry) { return entry.first == entry.second; });
}

void forget_removed(Outcome& outcome, const Graph& graph) {
  std::unordered_set<StableId> ids;
  for (const Node& node : graph.nodes) ids.insert(node.id);
  std::erase_if(outcome.made, [&](StableId id) { return !ids.contains(id); });
  std::erase_if(outcome.renamed, [&](const auto& entry) { return !ids.contains(entry.second); });
}

/// `originals` gets the graph that each changed module had.
Outcome run_all(Project& project, const Change& change, Graphs& originals) {
  const ModuleId module = change.canvas.module;
  if (static_cast<std::size_t>(module) >= project.modules.size()) refuse("That module is no longer there.");
  if (project[module].standard)
    refuse("The standard library cannot be changed. Copy its nodes into your own program to change them.");
  link_standard_modules(project, module);
  Progress progress{change.canvas};
  for (const Command& command : change.commands) {
    for (const Node& node : project[module].graph.nodes) {
      if (is_unnamed_let(node)) progress.spent.insert(node.text);
    }
    Outcome step;
    Graphs graphs = std::visit([&](const auto& each) { return run(project, progress, each, step); }, command);
    for (auto& [changed, graph] : graphs)
      originals.emplace(changed, exchange_graph(project, changed, std::move(graph)));
    merge(progress.outcome, step);
  }
  if (change.commands.size() > 1) forget_removed(progress.outcome, project[module].graph);
  return std::move(progress.outcome);
}

/// Whether the text that it leads to needs no checking.
bool keeps_the_form(const Command& command) {
  const auto* move = std::get_if<Move>(&command);
  return (move != nullptr && !move->into) || std::holds_alternative<SetBackdrops>(command) ||
         std::holds_alternative<ReplaceText>(command);
}

void require_text(const Graph& old, const Graph& graph) {
  const std::optional<graph::Stretch> changed = graph::changed_stretch(old, graph);
  if (!changed || syntax::survives_text(old, graph, *changed)) return;
  constexpr std::string_view too_large =
      "This would be too large, or nested too deeply, to be saved as text.";
  Diagnostics diagnostics;
  std::string text;
  try {
    text = syntax::print(graph);
  } catch (const Error&) {
    refuse(std::string(too_large));
  }
  const Graph again = syntax::parse(text, ModuleId{}, diagnostics);
  if (std::ranges::count(diagnostics, DiagCode::Limit, &Diagnostic::code) > 0) refuse(std::string(too_large));
  if (is_incomplete(diagnostics) || !graph::same_graph(graph, again))
    refuse("The result could not be saved as text, so nothing was changed. This is a fault in Toco.");
}

}  // namespace

Outcome try_out(Project& project, const Change& change) {
  try {
    Graphs originals;
    return run_all(project, change, originals);
  } catch (Refused& refused) {
    return {Refusal{std::move(refused.reason)}};
  }
}

}  // namespace edit

Outcome execute(Project& project, const Change& change) {
  const std::size_t count = project.modules.size();
  std::vector<std::map<graph::NodeIndex, ModuleId>> uses;
  uses.reserve(count);
  for (const Module& module : project.modules) uses.push_back(module.uses);
  edit::Graphs originals;
  Outcome outcome;
  try {
    outcome = edit::run_all(project, change, originals);
    if (!std::ranges::all_of(change.commands, edit::keeps_the_form)) {
      for (const auto& [module, graph] : originals) edit::require_text(graph, project[module].graph);
    }
  } catch (edit::Refused& refused) {
    outcome = {Refusal{std::move(refused.reason)}};
    for (auto& [module, graph] : originals)
      project.modules[static_cast<std::size_t>(module)].graph = std::move(graph);
    for (std::size_t k = 0; k < count; ++k) project.modules[k].uses = std::move(uses[k]);
  }
  project.modules.resize(count);
  for (Module& module : project.modules)
    std::erase_if(module.uses,
                  [&](const auto& use) { return static_cast<std::size_t>(use.second) >= count; });
  return outcome;
}

}  // namespace toco::editor
