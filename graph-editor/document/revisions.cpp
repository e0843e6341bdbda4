#include "graph-editor/document/revisions.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "compiler/graph/locate.h"
#include "compiler/graph/value_reuse.h"
#include "compiler/libraries/library.h"
#include "compiler/text/load.h"
#include "compiler/text/reload.h"
#include "graph-editor/document/retext.h"

namespace toco::editor::document {
namespace {

using store::Hash;

template <class SomeProject>
auto after_prelude(SomeProject& project) {
  return std::span(project.modules).subspan(static_cast<std::size_t>(Project::main));
}

/// Null if it has no such module.
const store::Value* graph_value(const Revision& revision, const std::string& key) {
  for (const store::Item& module : revision.value.at("modules").items()) {
    if (module.value.at("key").as_text() == key) return &module.value.at("graph");
  }
  return nullptr;
}

const store::Value& graph_of(const Revision& revision, const Module& module) {
  const store::Value* graph = graph_value(revision, module.key);
  if (graph == nullptr) throw Error(fmt::format("'{}' is no longer a part of the program", module.key));
  return *graph;
}

/// A project may know a module under another path than the one that a `use` gives, since files can be links.
std::map<graph::StableId, std::string> unchanged_uses(const Project& before, const Module& module,
                                                      const graph::Graph& edited) {
  std::map<std::string, std::string> keys;
  for (const auto& [use, used] : module.uses) {
    if (module.graph[use].flag) keys[module.graph[use].text] = before[used].key;
  }
  std::map<graph::StableId, std::string> uses;
  for (const graph::NodeIndex item : edited[graph::Graph::root].members) {
    const graph::Node& node = edited[item];
    if (node.kind == graph::NodeKind::Use && node.flag && keys.contains(node.text))
      uses[node.id] = keys[node.text];
  }
  return uses;
}

std::set<std::string> keys_of(const std::vector<StoredModule>& modules) {
  std::set<std::string> keys;
  for (const StoredModule& module : modules) keys.insert(module.key);
  return keys;
}

/// It lacks only its value.
std::shared_ptr<Revision> revision_of(Project project, Diagnostics diagnostics = {}) {
  locate(project, diagnostics);
  const std::uint64_t meaning = meaning_of(project);
  return std::make_shared<Revision>(Revision{std::move(project), std::move(diagnostics), {}, meaning});
}

/// A project is read through its text view, so a graph that text cannot hold must not be stored.
std::optional<Refusal> refuse_unreadable(const Revision& revision) {
  for (const Diagnostic& fault : revision.diagnostics) {
    if (fault.code <= DiagCode::Limit)
      return Refusal{fmt::format("The result could not be kept as text: {}.", fault.message)};
  }
  return std::nullopt;
}

}  // namespace

Revisions::Revisions(std::filesystem::path file, Journal journal)
    : file_(std::move(file)), journal_(std::move(journal)) {
  reload();
}

std::optional<ModuleId> Revisions::find(const std::string& key) const {
  const auto modules = after_prelude(current_->project);
  const auto found = std::ranges::find(modules, key, &Module::key);
  if (found == modules.end()) return std::nullopt;
  return static_cast<ModuleId>(&*found - current_->project.modules.data());
}

Agreement Revisions::agreement(const Module& module) const {
  const auto found = journal_.agreements().find(module.key);
  return found != journal_.agreements().end() ? found->second : Agreement{};
}

Hash Revisions::graph_hash(const Module& module) const {
  const store::Value& graph = graph_of(*current_, module);
  Hashed& known = hashed_[module.key];
  known = {graph, known.graph == graph ? known.hash : hash_of_graph(graph)};
  return known.hash;
}

bool Revisions::is_as_agreed(const Module& module) const {
  const Agreement agreed = agreement(module);
  if (agreed.graph == Hash{}) return false;
  const store::Value& graph = graph_of(*current_, module);
  Hashed& known = hashed_[module.key];
  if (known.hash == agreed.graph) return known.graph == graph;
  // On opening, the text view is usually the file, and is far quicker to hash than the graph.
  if (known.graph == store::Value() && store::hash_of(module.source) == agreed.text)
    known = {graph, agreed.graph};
  return graph_hash(module) == agreed.graph;
}

Journal::News Revisions::catch_up() {
  const Journal::News news = journal_.catch_up();
  behind_ = behind_ || news == Journal::News::Changed;
  if (!behind_) return news;
  std::optional<Draft> quick = draft_in_part(journal_.program());
  Draft next = quick ? std::move(*quick) : draft_in_whole(journal_.modules(), journal_.program());
  // Two editors with different `std.*` must not keep answering each other, so this writes only for a new
  // module.
  if (journal_.writable() && next.agreements != journal_.agreements())
    journal_.amend(next.revision->value, next.agreements);
  accept(std::move(next));
  behind_ = false;
  return news;
}

void Revisions::reload() {
  Draft next = draft_in_whole(journal_.modules(), journal_.program());
  try {
    if (journal_.writable()) journal_.amend(next.revision->value, next.agreements);
  } catch (const Overtaken&) {
    behind_ = true;
  }
  accept(std::move(next));
}

Outcome Revisions::apply(const Change& change, const std::optional<Hash>& text) {
  const Module& module = current_->project[change.canvas.module];
  if (module.standard)
    return {Refusal{fmt::format("{} is a part of Toco, and cannot be changed.", module.key)}};
  Project edited = current_->project;
  Outcome outcome = execute(edited, change);
  if (outcome.refusal) return outcome;
  observer_(Stage::Command);
  Draft next = draft_of_edit(std::move(edited));
  if (std::optional<Refusal> refusal = refuse_unreadable(*next.revision)) return {std::move(refusal)};

  if (text) next.agreements[module.key] = {*text, hash_of_graph(graph_of(*next.revision, module))};
  if (next.revision->value == current_->value) {
    if (text) journal_.amend(current_->value, next.agreements);
    return outcome;
  }
  journal_.add_step({change.title, module.key, change.canvas.id}, next.revision->value, next.agreements);
  observer_(Stage::Commit);
  accept(std::move(next));
  return outcome;
}

std::optional<StepLabel> Revisions::move(Direction direction) {
  if (journal_.next(direction) == nullptr) return std::nullopt;
  StepLabel label = *journal_.next(direction);
  const store::Value program = journal_.peek(direction);
  std::optional<Draft> quick = draft_in_part(program);
  Draft next = quick ? std::move(*quick) : draft_in_whole(modules_of(program), program);
  journal_.move(direction, next.revision->value, next.agreements);
  accept(std::move(next));
  return label;
}

void Revisions::agree(const Module& module, const Agreement& agreement) {
  Agreements agreements = journal_.agreements();
  agreements[module.key] = agreement;
  journal_.amend(journal_.program(), agreements);
}

std::vector<StoredModule> Revisions::stored_modules(Project edited) const {
  std::vector<StoredModule> modules;
  const Project& before = current_->project;
  for (auto k = static_cast<std::size_t>(Project::main); k < edited.modules.size(); ++k) {
    Module& module = edited.modules[k];
    auto uses = unchanged_uses(before, before.modules.at(k), module.graph);
    modules.push_back({module.name, module.key, module.standard, std::move(module.graph), std::move(uses)});
  }
  for (const auto& [key, module] : shelf_) modules.push_back(module);
  return modules;
}

Revisions::Draft Revisions::with_agreements(std::shared_ptr<const Revision> revision,
                                            const std::set<std::string>& given) const {
  Draft next{std::move(revision), journal_.agreements()};
  for (const Module& module : after_prelude(next.revision->project).subspan(1)) {
    // It has just been read, perhaps in part. The next look at its file finds out which.
    if (!module.standard && !given.contains(module.key))
      next.agreements[module.key] = {.graph = hash_of_graph(graph_of(*next.revision, module))};
  }
  return next;
}

Revisions::Draft Revisions::draft_in_whole(std::vector<StoredModule> modules,
                                           const store::Value& program) const {
  const std::set<std::string> given = keys_of(modules);
  Diagnostics diagnostics;
  Reloaded loaded = reload_program(std::move(modules), program, diagnostics, file_);
  const std::shared_ptr<Revision> revision = revision_of(std::move(loaded.project), std::move(diagnostics));
  revision->value = std::move(loaded.value);
  return with_agreements(revision, given);
}

std::optional<Revisions::Draft> Revisions::draft_in_part(const store::Value& program) const {
  std::optional<Project> edited = as_edited(*current_, program);
  if (!edited) return std::nullopt;
  const auto changes = retext(*current_, *edited);
  if (!changes) return std::nullopt;
  const std::shared_ptr<Revision> revision = revision_of(std::move(*edited));
  const store::Value value = program_value_after(revision->project, current_->value, *changes);
  // The journal knows the pieces of the value that it has read, and not those of an equal one.
  revision->value = value == program ? program : value;
  return Draft{revision, journal_.agreements()};
}

Revisions::Draft Revisions::draft_of_edit(Project edited) const {
  if (const auto changes = retext(*current_, edited)) {
    const std::shared_ptr<Revision> revision = revision_of(std::move(edited));
    observer_(Stage::Text);
    revision->value = program_value_after(revision->project, current_->value, *changes);
    return {revision, journal_.agreements()};
  }
  std::vector<StoredModule> modules = stored_modules(std::move(edited));
  const std::set<std::string> given = keys_of(modules);
  Diagnostics diagnostics;
  Project loaded = load_edited(std::move(modules), diagnostics, file_);
  const std::shared_ptr<Revision> revision = revision_of(std::move(loaded), std::move(diagnostics));
  observer_(Stage::Text);
  revision->value = program_value_like(revision->project, current_->value);
  return with_agreements(revision, given);
}

void Revisions::accept(Draft draft) {
  if (current_ && current_->value == draft.revision->value) return;
  const auto stays = [&](const std::string& key) { return graph_value(*draft.revision, key) != nullptr; };
  if (current_) {
    for (const Module& module : after_prelude(current_->project).subspan(1)) {
      // A library has its own copy, which may be updated or removed meanwhile.
      if (!module.standard && !stays(module.key) && !libraries::name_around(module.key))
        shelf_[module.key] = {module.name, module.key, false, module.graph};
    }
  }
  std::erase_if(shelf_, [&](const auto& entry) { return stays(entry.first); });
  std::erase_if(hashed_, [&](const auto& entry) { return !stays(entry.first); });
  current_ = std::move(draft.revision);
}

}  // namespace toco::editor::document
