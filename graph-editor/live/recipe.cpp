#include "graph-editor/live/recipe.h"

#include <utility>

#include "compiler/graph/value_reuse.h"
#include "compiler/working_part.h"
#include "runtime/compute/choice.h"
#include "runtime/game.h"

namespace toco::editor::live {
namespace {

/// History keeps the source of each edit, so they share what is unchanged.
store::Value source_of(const Project& project, const std::optional<Playable>& earlier) {
  return earlier ? program_value_like(project, earlier->build.source) : program_value(project);
}

/// The program is null if the project has errors.
Build build(const Project& project, const std::optional<Playable>& earlier, Diagnostics& diagnostics) {
  return {destroyed_in_background(compile(project, {.gpu = may_have_gpu()}, diagnostics)),
          source_of(project, earlier)};
}

std::optional<Diagnostic> fault_of_screen(const Program& program, const Project& project) {
  try {
    Game::check_screen(program.info());
    return std::nullopt;
  } catch (const Error& error) {
    Diagnostic fault{DiagCode::TypeMismatch, {Project::main, {1, 1}}, error.what()};
    const graph::Graph& graph = project[Project::main].graph;
    for (const graph::NodeIndex item : graph[graph::Graph::root].members) {
      if (graph[item].kind == graph::NodeKind::Output && graph[item].name == "screen")
        fault.place = {Project::main, graph[item].location, item};
    }
    return fault;
  }
}

}  // namespace

std::optional<Playable> Recipe::make(const std::shared_ptr<const Revision>& revision, const Tweak& tweak,
                                     const Hooks& hooks) {
  if (!analysis_ || analysis_->revision->meaning != revision->meaning) {
    analyse_anew(revision, hooks);
  } else if (analysis_->revision != revision) {
    analysis_ = std::make_shared<const Analysis>(carry_over(*analysis_, revision));
    hooks.analysed(analysis_);
  }
  if (working_ && tweak.drag != 0) {
    if (std::optional<Playable> tweaked = compile_tweaked(tweak, hooks)) return tweaked;
  }
  if (working_ && (!good_ || good_->meaning != revision->meaning)) compile_plain(hooks);
  return good_;
}

void Recipe::analyse_anew(const std::shared_ptr<const Revision>& revision, const Hooks& hooks) {
  analysis_.reset();
  working_.reset();
  tweakable_.reset();
  analysis_ = std::make_shared<const Analysis>(analyse(revision));
  hooks.analysed(analysis_);
  if (!has_errors(analysis_->diagnostics)) {
    working_ = std::shared_ptr<const Project>(revision, &revision->project);
  } else if (std::optional<Project> part = working_part(revision->project, analysis_->diagnostics)) {
    working_ = std::make_shared<const Project>(std::move(*part));
  }
}

void Recipe::compile_plain(const Hooks& hooks) {
  // Until it has compiled, so that a failure is not tried again for every card that moves.
  const std::shared_ptr<const Project> project = std::exchange(working_, nullptr);
  const std::uint64_t code = meaning_of(*project);
  Build made = good_ ? good_->build : Build{};
  if (!good_ || code != good_code_) {
    hooks.compiling();
    Diagnostics diagnostics;
    made = build(*project, good_, diagnostics);
    if (made.program == nullptr) return add_errors(diagnostics, hooks);
    if (const std::optional<Diagnostic> fault = fault_of_screen(*made.program, analysis_->revision->project))
      return add_errors({*fault}, hooks);
  }
  working_ = project;
  good_ = Playable{std::move(made), analysis_->revision->meaning};
  good_code_ = code;
}

/// For errors that only the later stages find.
void Recipe::add_errors(const Diagnostics& diagnostics, const Hooks& hooks) {
  Analysis amended = *analysis_;
  for (const Diagnostic& each : diagnostics) {
    if (!is_warning(each.code)) amended.diagnostics.push_back(each);
  }
  analysis_ = std::make_shared<const Analysis>(std::move(amended));
  hooks.analysed(analysis_);
}

std::optional<Playable> Recipe::compile_tweaked(const Tweak& tweak, const Hooks& hooks) {
  if (tweakable_ && tweakable_->tweak.drag == tweak.drag) {
    tweakable_->tweak = tweak;
    return tweakable_;
  }
  std::vector<Knob> knobs = find_knobs(*working_, tweak);
  if (knobs.empty()) return std::nullopt;
  const std::uint64_t meaning = analysis_->revision->meaning;
  if (constant_drag_ != tweak.drag) {
    std::vector<NodeRef> nodes;
    nodes.reserve(knobs.size());
    for (const Knob& knob : knobs) nodes.push_back(knob.node);
    hooks.compiling();
    if (auto program =
            destroyed_in_background(compile_tweakable(*working_, nodes, {.gpu = may_have_gpu()}))) {
      tweakable_ =
          Playable{{std::move(program), source_of(*working_, good_)}, meaning, std::move(knobs), tweak};
      return tweakable_;
    }
    constant_drag_ = tweak.drag;
  }
  const std::optional<Project> changed = with_values(*working_, knobs, tweak);
  if (!changed) return std::nullopt;
  hooks.compiling();
  Diagnostics diagnostics;
  Build made = build(*changed, good_, diagnostics);
  return made.program ? std::optional(Playable{std::move(made), meaning}) : std::nullopt;
}

}  // namespace toco::editor::live
