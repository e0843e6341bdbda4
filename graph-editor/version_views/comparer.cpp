#include "graph-editor/version_views/comparer.h"

#include <algorithm>
#include <chrono>

#include "compiler/versions/tree.h"

namespace toco::editor {
namespace {

using namespace versions;

/// Drops the differences that lie outside the definition that has this name now, or else had it before.
void keep_those_of(const std::string& name, const Content& before, const Content& after,
                   std::vector<Difference>& differences) {
  std::vector<Definition> found = find_definitions(after, name);
  const bool is_gone = found.empty();
  if (is_gone) found = find_definitions(before, name);
  std::erase_if(differences, [&](const Difference& difference) {
    return std::ranges::none_of(found, [&](const Definition& definition) {
      const StoredModule& module = (is_gone ? before : after).modules[definition.module];
      const std::vector<NodeIndex>& around = is_gone ? difference.old_statements : difference.new_statements;
      return difference.module == module.key &&
             (std::ranges::count(around, definition.node) > 0 ||
              std::ranges::count(difference.added, module.graph[definition.node].id) > 0);
    });
  });
}

/// Only those of `definition`, unless that is empty.
std::vector<Comparer::Change> changes_between(const Content& before, const Content& after,
                                              const std::string& definition) {
  std::vector<Difference> differences = diff(before, after);
  if (!definition.empty()) keep_those_of(definition, before, after, differences);
  std::vector<Comparer::Change> changes;
  for (Difference& difference : differences) {
    Comparer::Change change{.nodes = {difference.node}};
    if (const StoredModule* module = after.find(difference.module)) {
      for (auto node = difference.new_statements.rbegin(); node != difference.new_statements.rend(); ++node)
        change.nodes.push_back(module->graph[*node].id);
      const StoredModule* old = before.counterpart(after, *module);
      if (old != nullptr && !difference.old_statements.empty()) {
        change.definition = definition_name(old->name, old == before.modules.data(), old->graph,
                                            difference.old_statements[0]);
      }
    }
    change.difference = std::move(difference);
    changes.push_back(std::move(change));
  }
  std::ranges::stable_partition(
      changes, [](const auto& each) { return each.difference.kind != Difference::Kind::Moved; });
  return changes;
}

void find_answer(Comparer::Answer& answer, const std::filesystem::path& project) {
  const Repository repository({.project = project});
  answer.overview = repository.overview(true);
  for (const Version& version : repository.overview(false).versions) answer.on_branch.push_back(version.id);
  std::ranges::sort(answer.on_branch);
  std::vector<Version>& listed = answer.overview.versions;
  const std::optional<store::Hash> wanted =
      answer.question.version ? answer.question.version : answer.overview.head.tip();
  if (const auto found = std::ranges::find(listed, wanted, &Version::id); found != listed.end()) {
    answer.version = *found;
    answer.changes = changes_between(repository.content(hex_of(found->id)), repository.working(),
                                     answer.question.definition);
  }
  if (answer.question.definition.empty()) return;
  listed.clear();
  for (const Repository::Touch& touch : repository.history_of(answer.question.definition)) {
    if (touch.version) listed.push_back(*touch.version);
  }
}

}  // namespace

std::string definition_name(const std::string& module_name, bool main, const Graph& graph,
                            NodeIndex statement) {
  const std::string name =
      graph[statement].owner == Graph::root ? name_of(graph, statement) : Tree(graph).path(statement);
  return main ? name : module_name + "." + name;
}

void Comparer::ask(const Question& question) {
  if (coming_.valid()) {
    if (coming_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    answer_ = coming_.get();
  }
  const std::pair now(question, stamp_of(project_));
  if (asked_ == now) return;
  asked_ = now;
  std::promise<Answer> promise;
  coming_ = promise.get_future();
  worker_ = std::async(std::launch::async, [this, question, promise = std::move(promise)]() mutable {
    Answer answer{question};
    try {
      find_answer(answer, project_);
    } catch (const std::exception& error) {
      answer.fault = error.what();
    }
    promise.set_value(std::move(answer));
    wake_();
  });
}

}  // namespace toco::editor
