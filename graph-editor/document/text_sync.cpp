#include "graph-editor/document/text_sync.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/graph/stored_graph.h"
#include "compiler/text/parse.h"
#include "compiler/text/print.h"
#include "vm/text_file.h"

namespace toco::editor::document {
namespace {

namespace fs = std::filesystem;
using Patience = TextWatch::Patience;

struct Reading {
  store::Hash graph{};  ///< As `Revisions::graph_hash` would be.
  std::string fault;    ///< The first syntax error, if any.
};

Reading read_text(const Module& module, const std::string& text) {
  Diagnostics diagnostics;
  const graph::Graph graph = syntax::parse(text, ModuleId{}, diagnostics);
  for (const Diagnostic& each : diagnostics) {
    if (each.code > DiagCode::Limit) continue;
    return {.fault = fmt::format("{}:{}:{}: {}", module.path, each.place.location.line,
                                 each.place.location.column, each.message)};
  }
  return {hash_of_graph(graph::to_value(syntax::parse(syntax::print(graph), ModuleId{}, diagnostics)))};
}

/// Writes a module's file for the first time, or after it was deleted.
void create_file(const Module& module, bool main) {
  const fs::path file = module.path;
  // The paths in a project are its author's choice.
  if (!main && file.extension() != ".toco")
    throw Error(fmt::format("cannot write '{}': a module's file is created only if its name ends in .toco",
                            module.path));
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  replace_file(file, module.source);
}

}  // namespace

void TextSync::look(Patience patience) {
  // Taking an edit in may add, remove and reorder the modules.
  for (std::set<std::string> seen;;) {
    const std::shared_ptr<const Revision> revision = revisions_->current();
    for (const Module& module : revision->project.modules) {
      if (!module.standard && revision == revisions_->current() && seen.insert(module.key).second)
        look_at(module, patience);
    }
    if (revision == revisions_->current()) return;
  }
}

void TextSync::look_at(const Module& module, Patience patience) {
  Known& known = known_[module.key];
  const FileText* file = nullptr;
  try {
    file = watch_.look(module.path, patience);
    known.unreadable.clear();
  } catch (const Error& error) {
    if (std::exchange(known.unreadable, error.what()) != error.what()) news_->push_back(known.unreadable);
  }
  if (file == nullptr) return;
  if (!std::exchange(known.missing, !file->exists) && !file->exists)
    news_->push_back(
        fmt::format("'{}' is gone. The project still has it, and saving writes it again", module.path));

  const Agreement agreed = revisions_->agreement(module);
  if (!file->exists || file->hash == agreed.text) {
    if (agreed.conflict) revisions_->agree(module, {agreed.text, agreed.graph});
    return;
  }
  const std::tuple versions(file->hash, revisions_->graph_hash(module), agreed);
  if (known.weighed == versions) return;
  weigh(module, *file);
  if (revisions_->agreement(module) == agreed) known.weighed = versions;
}

/// For a file that has changed.
void TextSync::weigh(const Module& module, const FileText& file) {
  const Agreement agreed = revisions_->agreement(module);
  const store::Hash graph = revisions_->graph_hash(module);
  const Reading reading = file.text == module.source ? Reading{graph} : read_text(module, file.text);
  if (reading.fault.empty() && (reading.graph == graph || reading.graph == agreed.graph)) {
    revisions_->agree(module, {file.hash, reading.graph});
  } else if (agreed.conflict || agreed.graph != graph) {
    // It stays one even if the editor's changes are undone, since taking the file in would drop them.
    revisions_->agree(module, {agreed.text, agreed.graph, true});
  } else if (!reading.fault.empty()) {
    news_->push_back(fmt::format("{}. The file will be taken in once that is mended", reading.fault));
  } else {
    const std::shared_ptr<const Revision> before = revisions_->current();
    if (const std::optional<Refusal> refusal = take_in(module, file)) {
      news_->push_back(fmt::format("'{}' was not taken in. {}", module.path, refusal->reason));
    } else if (before != revisions_->current()) {
      news_->push_back(fmt::format("Took in the changes to '{}'", module.path));
    }
  }
}

std::optional<Refusal> TextSync::take_in(const Module& module, const FileText& file) {
  const CanvasRef canvas{revisions_->find(module.key).value_or(Project::main)};
  const std::string title = fmt::format("Outside edit of {}", fs::path(module.path).filename().string());
  return revisions_->apply({title, canvas, {ReplaceText{file.text}}}, file.hash).refusal;
}

bool TextSync::unsaved(const Module& module) const {
  if (module.standard) return false;
  const auto known = known_.find(module.key);
  return revisions_->agreement(module).conflict || !revisions_->is_as_agreed(module) ||
         (known != known_.end() && known->second.missing);
}

bool TextSync::unsaved() const {
  return std::ranges::any_of(revisions_->current()->project.modules,
                             [this](const Module& each) { return unsaved(each); });
}

const Module* TextSync::conflict() const {
  for (const Module& module : revisions_->current()->project.modules) {
    if (!module.standard && revisions_->agreement(module).conflict) return &module;
  }
  return nullptr;
}

void TextSync::save() {
  look(Patience::None);
  const Project& project = revisions_->current()->project;
  for (const Module& module : project.modules) {
    if (conflict() != nullptr) return;
    if (!unsaved(module)) continue;
    const FileText& file = *watch_.look(module.path, Patience::None);
    if (!file.exists) {
      create_file(module, &module == &project[Project::main]);
    } else if (const Agreement agreed = revisions_->agreement(module); file.hash != agreed.text) {
      revisions_->agree(module, {agreed.text, agreed.graph, true});
      return;
    } else {
      replace_file(module.path, file.encode(module.source));
    }
    known_[module.key].missing = false;
    revisions_->agree(module, {store::hash_of(module.source), revisions_->graph_hash(module)});
  }
}

fs::path TextSync::keep_editor(const Module& module) {
  const FileText& file = *watch_.look(module.path, Patience::None);
  fs::path copy = write_beside(module.path, "outside", file.bytes);
  revisions_->agree(module, {.text = file.hash});
  return copy;
}

fs::path TextSync::keep_file(const Module& module) {
  const FileText& file = *watch_.look(module.path, Patience::None);
  if (!file.exists) throw Error(fmt::format("'{}' is gone", module.path));
  if (const Reading reading = read_text(module, file.text); !reading.fault.empty())
    throw Error(fmt::format("{}. Mend the file first, or go on with the editor's version", reading.fault));
  fs::path copy = write_beside(module.path, "editor", file.encode(module.source));
  if (const std::optional<Refusal> refusal = take_in(module, file)) throw Error(refusal->reason);
  return copy;
}

}  // namespace toco::editor::document
