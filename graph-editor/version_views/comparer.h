#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "compiler/versions/repository.h"
#include "vm/file_stamp.h"

namespace toco::editor {

/// Reads a project's versions and compares one with the present, away from the window's thread.
class Comparer {
 public:
  struct Question {
    std::optional<store::Hash> version;  ///< By default the newest of the current branch.
    std::string definition;              ///< If it has one, only its changes and their versions are listed.
    friend bool operator==(const Question&, const Question&) = default;
  };

  struct Change {
    versions::Difference difference;
    /// Its node, and then the statements around that from the inside out.
    std::vector<graph::StableId> nodes;
    std::string definition;  ///< The name by which to restore what it is in. Empty if the version lacks that.
  };

  struct Answer {
    Question question;
    versions::Repository::Overview overview;
    std::vector<store::Hash> on_branch;  ///< Sorted.
    std::optional<versions::Version> version;
    std::vector<Change> changes;  ///< From `version` to the present.
    std::string fault;
  };

  /// `wake` is called on another thread when an answer is ready.
  Comparer(std::filesystem::path project, std::function<void()> wake)
      : project_(std::move(project)), wake_(std::move(wake)) {}

  /// Asks again if the question or the project has changed. Call it in each frame that needs the answer.
  void ask(const Question& question);
  /// The latest, which may be to an earlier question.
  [[nodiscard]] const Answer& answer() const { return answer_; }

 private:
  std::filesystem::path project_;
  std::function<void()> wake_;
  std::optional<std::pair<Question, FileStamp>> asked_;
  Answer answer_;
  std::future<Answer> coming_;
  std::future<void> worker_;  ///< Its end is waited for first.
};

/// The name by which commands take a statement of that module.
std::string definition_name(const std::string& module_name, bool main, const graph::Graph& graph,
                            graph::NodeIndex statement);

}  // namespace toco::editor
