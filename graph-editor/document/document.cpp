#include "graph-editor/document/document.h"

#include <fmt/core.h>

#include <utility>

#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "graph-editor/document/project_place.h"
#include "graph-editor/document/text_sync.h"
#include "vm/text_file.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;
using namespace document;

/// How often a change is made again because another program wrote the project first.
constexpr int most_attempts = 50;

/// Empty if there is no such file.
std::string first_text(const fs::path& file) {
  if (std::error_code ignored; fs::is_other(file, ignored))
    throw Error(fmt::format("cannot edit '{}': it is a device or a pipe, not a file", file.string()));
  const fs::path folder = fs::absolute(file).parent_path();
  if (!stamp_of(folder).exists())
    throw Error(fmt::format("cannot create '{}': there is no folder '{}'", file.string(), folder.string()));
  std::string text = stamp_of(file).exists() ? decode_text(read_file(file)) : "";
  if (file.extension() != ".toco") {
    Diagnostics faults;
    syntax::parse(text, Project::main, faults);
    if (is_incomplete(faults))
      throw Error(fmt::format("'{}' is neither a Toco program nor a project", file.string()));
  }
  return text;
}

store::Value first_program(const fs::path& file, const std::string& text) {
  const std::string name = file.stem().string();
  return make_revision({{.name = name, .key = name + ".toco", .graph = readable_part(text)}}, file)->value;
}

Revisions open_project(const fs::path& file) {
  return {file, Journal(file, [&] { return first_program(file, ""); })};
}

Revisions open_text(const fs::path& file, std::vector<std::string>& news) {
  const std::string text = first_text(file);
  Revisions revisions(file, open_project_of(file, [&] { return first_program(file, text); }, news));
  if (!revisions.journal().created()) return revisions;
  if (!stamp_of(file).exists()) replace_file(file, "");
  for (const Module& module : revisions.current()->project.modules) {
    if (!module.standard) revisions.agree(module, {.graph = revisions.graph_hash(module)});
  }
  return revisions;
}

}  // namespace

struct Document::Parts {
  explicit Parts(fs::path opened)
      : file(std::move(opened)),
        revisions(is_project_file(file) ? open_project(file) : open_text(file, news)) {
    if (!is_project_file(file)) texts.emplace(revisions, news);
  }

  /// Runs `work` on the latest that the project file holds.
  template <class Work>
  auto on_latest(const Work& work) {
    for (int attempt = 1;; ++attempt) {
      try {
        catch_up();
        return work();
      } catch (const Overtaken&) {
        if (attempt == most_attempts) throw;
      }
    }
  }

  void catch_up() {
    const Journal::News found = revisions.catch_up();
    const std::string project = revisions.journal().file().string();
    if (found == Journal::News::Changed)
      news.push_back(fmt::format("Another program has changed '{}'", project));
    if (found == Journal::News::Deleted)
      news.push_back(
          fmt::format("'{}' was deleted. It has been written again, without the steps to undo", project));
  }

  void look_for_missing_modules() {
    if (!is_incomplete(revisions.current()->diagnostics)) return;
    std::vector<FileStamp> stamps;
    for (const fs::path& path : module_files(revisions.current()->project)) stamps.push_back(stamp_of(path));
    if (std::exchange(module_stamps, stamps) != stamps) revisions.reload();
  }

  [[nodiscard]] std::optional<Step> step_of(const StepLabel* label) const {
    if (label == nullptr) return std::nullopt;
    const std::optional<ModuleId> module = revisions.find(label->module);
    return Step{label->title, module ? CanvasRef{*module, label->canvas} : CanvasRef{Project::main}};
  }

  std::optional<Step> move(Direction direction) {
    const std::optional<StepLabel> label = on_latest([&] { return revisions.move(direction); });
    return step_of(label ? &*label : nullptr);
  }

  fs::path file;
  std::vector<std::string> news;
  Revisions revisions;
  std::optional<TextSync> texts;
  std::vector<FileStamp> module_stamps;
  std::string failure;  ///< Of the last `poll`.
};

Document::Document(const fs::path& file) : parts_(std::make_unique<Parts>(file)) {
  if (parts_->texts) parts_->on_latest([this] { parts_->texts->look(TextWatch::Patience::None); });
}

Document::~Document() = default;

const fs::path& Document::file() const { return parts_->file; }
const fs::path& Document::project_file() const { return parts_->revisions.journal().file(); }
const std::shared_ptr<const Revision>& Document::revision() const { return parts_->revisions.current(); }

Outcome Document::apply(const Change& change) {
  const auto gone = [] { return Outcome{Refusal{"That module is no longer a part of the program."}}; };
  const Project& project = revision()->project;
  if (static_cast<std::size_t>(change.canvas.module) >= project.modules.size()) return gone();
  if (project[change.canvas.module].standard) return parts_->revisions.apply(change);
  // Another program may have changed the `use`s, and so the ids of the modules.
  const std::string key = project[change.canvas.module].key;
  return parts_->on_latest([&] {
    const std::optional<ModuleId> module =
        change.canvas.module == Project::main ? Project::main : parts_->revisions.find(key);
    if (!module) return gone();
    return parts_->revisions.apply({change.title, {*module, change.canvas.id}, change.commands});
  });
}

std::optional<Document::Step> Document::next_undo() const {
  return parts_->step_of(parts_->revisions.journal().next(Direction::Undo));
}
std::optional<Document::Step> Document::next_redo() const {
  return parts_->step_of(parts_->revisions.journal().next(Direction::Redo));
}
std::optional<Document::Step> Document::undo() { return parts_->move(Direction::Undo); }
std::optional<Document::Step> Document::redo() { return parts_->move(Direction::Redo); }

bool Document::unsaved() const { return parts_->texts && parts_->texts->unsaved(); }

void Document::save() {
  if (parts_->texts) parts_->on_latest([this] { parts_->texts->save(); });
}

std::vector<std::string> Document::poll() {
  try {
    parts_->on_latest([this] {
      parts_->look_for_missing_modules();
      if (parts_->texts) parts_->texts->look(TextWatch::Patience::Settled);
    });
    parts_->failure.clear();
  } catch (const Error& error) {
    if (std::exchange(parts_->failure, error.what()) != error.what()) parts_->news.push_back(parts_->failure);
  }
  return std::exchange(parts_->news, {});
}

std::optional<fs::path> Document::conflict() const {
  const Module* module = parts_->texts ? parts_->texts->conflict() : nullptr;
  return module != nullptr ? std::optional<fs::path>(module->path) : std::nullopt;
}

fs::path Document::resolve(Side side) {
  return parts_->on_latest([&] {
    const std::shared_ptr<const Revision> kept = revision();
    std::optional<TextSync>& texts = parts_->texts;
    const Module* module = texts ? texts->conflict() : nullptr;
    if (!texts || module == nullptr) throw Error("the conflict is over already");
    return side == Side::Editor ? texts->keep_editor(*module) : texts->keep_file(*module);
  });
}

}  // namespace toco::editor
