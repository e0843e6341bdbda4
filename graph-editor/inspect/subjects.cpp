#include "graph-editor/inspect/subjects.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "compiler/text/load.h"
#include "graph-editor/edit/commands.h"
#include "graph-editor/model/revision.h"

namespace toco::editor::inspect {
namespace {

constexpr std::size_t most_kept = 8;

bool is_ready(const auto& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::shared_ptr<const Inspector> inspector_of(Project project, const std::vector<NodeRef>& knobs) {
  auto inspector = Inspector::make(std::make_shared<const Project>(std::move(project)), knobs);
  if (!inspector) throw Error("the program has errors");
  return inspector;
}

/// Gives the `Let` that holds it.
NodeRef add_formula(Project& project, const Formula& formula) {
  if (static_cast<std::size_t>(formula.canvas.module) >= project.modules.size())
    throw Error("this module is not part of the running program");
  const Outcome outcome =
      execute(project, {.canvas = formula.canvas,
                        .commands = {AddText{formula.canvas.id, "let sought_formula = " + formula.text}}});
  if (outcome.refusal) throw Error(outcome.refusal->reason);
  if (outcome.made.size() != 1) throw Error("type one expression, with no definitions");
  project = make_revision(std::move(project))->project;
  return {formula.canvas.module, outcome.made.front()};
}

void check_formula(const Project& project, NodeRef formula) {
  Diagnostics diagnostics;
  const Survey types = survey(project, diagnostics);
  for (const Diagnostic& each : diagnostics) {
    if (!is_warning(each.code)) throw Error(each.fix.empty() ? each.message : each.message + "; " + each.fix);
  }
  const WireFact* fact = types.find(formula);
  if (fact == nullptr || fact->type == nullptr) throw Error("it has no value here");
  if (fact->type->kind != TypeKind::Bool && !fact->can_be_absent)
    throw Error(fmt::format("it is always present, and its type is {}; compare it with something",
                            to_string(*fact->type)));
}

Subject make_subject(const store::Value& source, const std::filesystem::path& file,
                     const std::vector<NodeRef>& knobs, const Formula& formula) try {
  Diagnostics diagnostics;
  Project project = load_value(source, diagnostics, file);
  const std::shared_ptr<const Inspector> plain = inspector_of(project, knobs);
  if (formula.text.empty()) return {plain};
  const NodeRef node = add_formula(project, formula);
  check_formula(project, node);
  Subject subject{inspector_of(std::move(project), knobs), node};
  if (subject.inspector->info().states.size() > plain->info().states.size())
    throw Error("it holds a state, which the run has not kept; compare values of one tick");
  return subject;
} catch (const std::exception& error) {
  return {.failure = error.what()};
}

}  // namespace

void Subjects::note(const live::Playable& playable) {
  if (playable.knobs.empty() || knobs_.contains(playable.build.program)) return;
  std::erase_if(knobs_, [](const auto& entry) { return entry.first.expired(); });
  for (const live::Knob& knob : playable.knobs) knobs_[playable.build.program].push_back(knob.node);
}

const Subjects::Entry* Subjects::look_up(const Build& build, const Formula& formula) {
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.program.lock() == build.program && entry.formula == formula;
  });
  if (found == entries_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found);
  return &entries_.front();
}

const Subjects::Entry& Subjects::start(const Build& build, const Formula& formula) {
  const auto knobs = knobs_.find(build.program);
  std::promise<std::shared_ptr<const Subject>> promise;
  if (entries_.size() == most_kept) entries_.pop_back();
  entries_.push_front({build.program, formula, promise.get_future()});
  std::thread([promise = std::move(promise), source = build.source, file = file_, formula,
               exchange = exchange_,
               knobs = knobs != knobs_.end() ? knobs->second : std::vector<NodeRef>()]() mutable {
    promise.set_value(std::make_shared<const Subject>(make_subject(source, file, knobs, formula)));
    exchange->poke();
  }).detach();
  return entries_.front();
}

std::shared_ptr<const Subject> Subjects::find(const Build& build) {
  if (const Entry* entry = look_up(build, {}))
    return is_ready(entry->subject) ? entry->subject.get() : nullptr;
  // One at a time, since scrubbing may pass many programs.
  if (std::ranges::all_of(entries_, [](const Entry& entry) { return is_ready(entry.subject); }))
    start(build, {});
  return nullptr;
}

std::shared_ptr<const Subject> Subjects::get(const Build& build, const Formula& formula) {
  const Entry* entry = look_up(build, formula);
  return (entry != nullptr ? *entry : start(build, formula)).subject.get();
}

void Lender::lend(const Subject& subject, Machine& machine, const std::function<void(Moment&)>& use) {
  if (!subject.inspector) return;
  if (std::exchange(inspector_, subject.inspector) != subject.inspector)
    moment_ = std::make_unique<Moment>(inspector_);
  exchange_->count_inspection();
  const std::unique_ptr<Moment, void (*)(Moment*)> loan(moment_.get(), [](Moment* lent) { lent->clear(); });
  loan->borrow(machine);
  use(*loan);
}

}  // namespace toco::editor::inspect
