#pragma once

#include <map>

#include "graph-editor/edit/draft.h"

namespace toco::editor::edit {

/// How many nodes a look at the types may expand.
inline constexpr std::size_t survey_budget = 200'000;

/// What the commands of one change share.
struct Progress {
  CanvasRef canvas;
  Outcome outcome;
  /// The names of the unnamed `Let`s that there have been. A new one gets none of them, and so none of their
  /// ids.
  std::set<std::string> spent;
};

/// One command at work on a project, which stays as it is.
class Edit {
 public:
  Edit(const Project& project, const Progress& progress);

  [[nodiscard]] const Project& project() const { return *project_; }
  [[nodiscard]] StableId canvas() const { return progress_->canvas.id; }
  Draft& draft() { return draft(progress_->canvas.module); }
  Draft& draft(ModuleId module);

  /// These refuse an id that names no such thing.
  NodeIndex node(StableId id);
  /// The head of the card that the id names, or whose `Let` shows it.
  NodeIndex card(StableId id);
  /// For a `Let` that shows its value, that value.
  NodeIndex body(StableId id);
  /// Of a canvas or a frame.
  NodeIndex room(StableId id);
  /// In preorder, less the current canvas's `Result`, and what is inside another of them.
  Nodes cards(const std::vector<StableId>& ids);

  /// The graphs that have changed.
  std::map<ModuleId, Graph> settle(Outcome& outcome) &&;
  /// How many errors the project would have now.
  [[nodiscard]] std::size_t count_errors() const;

 private:
  const Project* project_;
  const Progress* progress_;
  std::map<ModuleId, Draft> drafts_;
};

/// Gives a module another graph, and the one before. Its `uses` follow, and standard modules are added as
/// needed.
Graph exchange_graph(Project& project, ModuleId module, Graph graph);
/// Adds the entries of `uses` that are missing for standard modules, and those modules.
void link_standard_modules(Project& project, ModuleId module);

std::size_t count_errors(const Project& project);

/// As `execute`, but the project can be compiled afterward, and is unspecified after a refusal.
Outcome try_out(Project& project, const Change& change);

// Each refuses by throwing `Refused`.
void apply(Edit& edit, const AddText& command);
void apply(Edit& edit, const Delete& command);
void apply(Edit& edit, const Duplicate& command);
void apply(Edit& edit, const Connect& command);
void apply(Edit& edit, const Disconnect& command);
void apply(Edit& edit, const Splice& command);
void apply(Edit& edit, const Reroute& command);
void apply(Edit& edit, const ShowByName& command);
void apply(Edit& edit, const SetValue& command);
void apply(Edit& edit, const SetLiterals& command);
void apply(Edit& edit, const SetFormula& command);
void apply(Edit& edit, const Expand& command);
void apply(Edit& edit, const Collapse& command);
void apply(Edit& edit, const AddInlet& command);
void apply(Edit& edit, const RemoveInlet& command);
void apply(Edit& edit, const ReorderInlet& command);
void apply(Edit& edit, const SetLabel& command);
void apply(Edit& edit, const Rename& command);
void apply(Edit& edit, const SetType& command);
void apply(Edit& edit, const SetFlag& command);
void apply(Edit& edit, const SetTestTicks& command);
void apply(Edit& edit, const SetComment& command);
void apply(Edit& edit, const AddParameter& command);
void apply(Edit& edit, const ReorderParameter& command);
void apply(Edit& edit, const Bypass& command);
void apply(Edit& edit, const Group& command);
void apply(Edit& edit, const Ungroup& command);
void apply(Edit& edit, const Move& command);
void apply(Edit& edit, const SetBackdrops& command);

}  // namespace toco::editor::edit
