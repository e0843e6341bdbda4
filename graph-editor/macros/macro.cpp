#include "graph-editor/macros/macro.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "compiler/graph/walk.h"
#include "compiler/quote/answer.h"
#include "compiler/quote/source_of.h"
#include "compiler/quote/tree_of.h"
#include "graph-editor/macros/embedded.h"
#include "graph-editor/model/cards.h"
#include "vm/error.h"
#include "vm/text_file.h"
#include "vm/user_folder.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;
using values::Tree;

std::string title_for(std::string name) {
  std::ranges::replace(name, '_', ' ');
  name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
  return name;
}

/// Calls a macro's function, sealed off as any code that a program runs is, until its time is up.
class Caller {
 public:
  Caller(std::string source, std::chrono::milliseconds patience)
      : source_(std::move(source)), alarm_([this, patience](const std::stop_token& done) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          if (!std::condition_variable_any().wait_for(lock, done, patience,
                                                      [&] { return done.stop_requested(); }))
            std::atomic_ref(frame_.cancel).store(Cancel::Asked);
        }) {}

  /// None where the macro is absent.
  std::optional<Tree> operator()(const Tree& formula) {
    values::Writer request;
    request.open_object().key("verb").text("run").key("code").text(source_).key("function").text("macro");
    request.key("given").open_object().key("").value(values::View(values::write_tree(formula))).close();
    request.key("types").open_object().key("").text(values::type_name).close();
    request.key("memory").natural(default_memory_limit);
    const values::Reply reply = quoting::answer(values::View(request.close().finish()), frame_);
    if (std::atomic_ref(frame_.cancel).load() == Cancel::Obeyed)
      throw Error("it took too long, and was stopped");
    if (!reply.error.empty()) throw Error(reply.error);
    if (!reply.result) return std::nullopt;
    std::optional<Tree> made = values::read_tree(values::View(*reply.result));
    if (!made) throw Error("`macro` must give a graph");
    return made;
  }

 private:
  std::string source_;
  Frame frame_;
  std::jthread alarm_;
};

/// What `SetFormula` would retype. None for a definition or a frame, whose parts are cards of their own.
std::optional<std::string> formula_of(const Project& project, ModuleId module, StableId id) {
  const Cards cards(project, module);
  const std::optional<graph::NodeIndex> index = cards.index_of(id);
  const Cards::Card* card = index ? cards.card_of(*index) : nullptr;
  if (card == nullptr) return std::nullopt;
  const graph::Node& body = project[module].graph[card->body];
  if (body.kind == graph::NodeKind::Let) return cards.formula(body.inputs[0].from).text;
  if (graph::is_member(body.kind) || body.kind >= graph::NodeKind::Block) return std::nullopt;
  return cards.formula(card->body).text;
}

/// Users come before the cards that feed them, which may melt into them once they have changed.
std::vector<StableId> in_preorder(const graph::Graph& graph, const std::vector<StableId>& cards) {
  std::vector<StableId> ordered;
  for (const graph::NodeIndex index : graph::preorder(graph)) {
    if (std::ranges::count(cards, graph[index].id) != 0) ordered.push_back(graph[index].id);
  }
  return ordered;
}

}  // namespace

std::vector<fs::path> macro_folders(const fs::path& file) {
  std::vector<fs::path> folders;
  if (fs::path own = user_path(UserFolder::Config, "macros"); !own.empty()) folders.push_back(std::move(own));
  folders.push_back(file.parent_path() / "macros");
  return folders;
}

std::vector<Macro> find_macros(const std::vector<fs::path>& folders) {
  std::map<std::string, Macro> found;
  for (const auto& [key, source] : embedded_macros()) {
    const std::string title = title_for(std::string(key.substr(key.rfind('.') + 1)));
    found[title] = {.title = title, .source = std::string(source)};
  }
  for (const fs::path& folder : folders) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const fs::path& file = entry->path();
      std::error_code ignored;
      if (file.extension() != ".toco" || file.filename().native().starts_with('.') ||
          !entry->is_regular_file(ignored))
        continue;
      const std::string title = title_for(file.stem().string());
      found[title] = {title, file};
    }
  }
  std::vector<Macro> macros;
  macros.reserve(found.size());
  for (auto& [title, macro] : found) macros.push_back(std::move(macro));
  return macros;
}

Change run_macro(const Macro& macro, const Project& project, CanvasRef canvas,
                 const std::vector<StableId>& cards, std::chrono::milliseconds patience) try {
  Caller call(macro.file.empty() ? macro.source : read_file(macro.file), patience);
  Change change{macro.title, canvas};
  // A formula names its sockets by what the canvas holds, so each is read after the changes before it.
  Project trial = project;
  for (const StableId card : in_preorder(project[canvas.module].graph, cards)) {
    const std::optional<std::string> formula = formula_of(trial, canvas.module, card);
    if (!formula) continue;
    const Tree before = quoting::parse_tree(*formula);
    const std::optional<Tree> after = call(before);
    if (!after || *after == before) continue;
    const SetFormula command{card, quoting::source_of(*after)};
    if (const std::optional<Refusal> refusal = execute(trial, {macro.title, canvas, {command}}).refusal)
      throw Error(refusal->reason);
    change.commands.emplace_back(command);
  }
  return change;
} catch (const Error& error) {
  throw Error(fmt::format("The macro \"{}\" failed: {}", macro.title, error.what()));
}

}  // namespace toco::editor
