#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "graph-editor/document/journal.h"
#include "graph-editor/edit/commands.h"
#include "graph-editor/model/revision.h"

namespace toco::editor::document {

/// A journal, and the revision of its program. Whatever throws leaves both as they were.
class Revisions {
 public:
  /// `file` is the one that the user opened.
  Revisions(std::filesystem::path file, Journal journal);

  [[nodiscard]] const Journal& journal() const { return journal_; }
  [[nodiscard]] const std::shared_ptr<const Revision>& current() const { return current_; }
  /// The module that has that key now.
  [[nodiscard]] std::optional<ModuleId> find(const std::string& key) const;

  /// How a module of the user's stands against its file.
  [[nodiscard]] Agreement agreement(const Module& module) const;
  /// It takes time in proportion to the module, once for each graph.
  [[nodiscard]] store::Hash graph_hash(const Module& module) const;
  /// Whether its graph is the one of its `agreement`. Once that has been so, it is quick after any edit.
  [[nodiscard]] bool is_as_agreed(const Module& module) const;

  Journal::News catch_up();
  /// Loads the program again, with the modules that were missing and are there now. That is no step.
  void reload();
  /// With `text`, the changed module then agrees with the file that has that hash.
  Outcome apply(const Change& change, const std::optional<store::Hash>& text = {});
  /// Null if there is no such step.
  std::optional<StepLabel> move(Direction direction);
  void agree(const Module& module, const Agreement& agreement);

  /// What a change goes through, in order.
  enum class Stage : std::uint8_t {
    Command,  ///< The program is copied, and the commands are run on that.
    Text,     ///< The new revision gets its text views, locations and `meaning`.
    Commit,   ///< It gets its value, and that is made durable with the step.
  };
  /// Has `observer` called as each stage ends, so that they can be timed.
  void observe(std::function<void(Stage)> observer) { observer_ = std::move(observer); }

 private:
  /// A revision that is not in the journal yet.
  struct Draft {
    std::shared_ptr<const Revision> revision;
    Agreements agreements;
  };

  struct Hashed {
    store::Value graph;
    store::Hash hash{};
  };

  /// Of a stored program and its `modules_of`, all of which go through text.
  [[nodiscard]] Draft draft_in_whole(std::vector<StoredModule> modules, const store::Value& program) const;
  /// The same with only its changes going through text, if that will do.
  [[nodiscard]] std::optional<Draft> draft_in_part(const store::Value& program) const;
  [[nodiscard]] Draft draft_of_edit(Project edited) const;
  /// Gives a loaded revision the agreements of the modules whose keys are not among those `given`.
  [[nodiscard]] Draft with_agreements(std::shared_ptr<const Revision> revision,
                                      const std::set<std::string>& given) const;
  [[nodiscard]] std::vector<StoredModule> stored_modules(Project edited) const;
  void accept(Draft draft);

  std::filesystem::path file_;
  Journal journal_;
  std::shared_ptr<const Revision> current_;
  bool behind_ = false;                           ///< The journal has a program that `current_` is not of.
  mutable std::map<std::string, Hashed> hashed_;  ///< By key: the graph of that module that was hashed last.
  /// Modules that have lost their last `use`, for when it is typed again.
  std::map<std::string, StoredModule> shelf_;
  std::function<void(Stage)> observer_ = [](Stage) {};
};

}  // namespace toco::editor::document
