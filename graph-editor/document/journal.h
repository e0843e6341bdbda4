// What the editor keeps in a project file. docs/projects.md describes the roots.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/graph/project_file.h"
#include "vm/file_stamp.h"
#include "vm/store/memo.h"

namespace toco::editor::document {

/// How a module and its text file stood when they last agreed. A hash of zeros matches nothing.
struct Agreement {
  store::Hash text{};
  store::Hash graph{};
  bool conflict = false;  ///< Both have changed since, and the user has not chosen yet.
  friend bool operator==(const Agreement&, const Agreement&) = default;
};
/// By the modules' keys.
using Agreements = std::map<std::string, Agreement>;

/// `Agreement::graph`, for a graph as a value.
inline store::Hash hash_of_graph(const store::Value& graph) {
  return store::hash_of(store::to_stream(graph));
}

/// What a step was, and where it was made.
struct StepLabel {
  std::string title;
  std::string module;  ///< Its key.
  graph::StableId canvas{};
};

enum class Direction : std::uint8_t { Undo, Redo };

/// Another program has written the project since the last `catch_up`, so nothing was written.
class Overtaken : public Error {
 public:
  using Error::Error;
};

/// A project's program, its two stacks of steps, and its agreements. Only the top of each stack is in memory.
/// Every change is one transaction, and throws `Overtaken` or `Error` with nothing changed.
class Journal {
 public:
  /// A missing or empty file is created with what `first` gives.
  Journal(std::filesystem::path file, const std::function<store::Value()>& first);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] bool writable() const { return writable_; }
  [[nodiscard]] bool created() const { return created_; }
  [[nodiscard]] const store::Value& program() const { return program_; }
  /// The modules of `program`.
  std::vector<StoredModule> modules();
  [[nodiscard]] const Agreements& agreements() const { return head_.agreements; }
  /// Null at the end of the history.
  [[nodiscard]] const StepLabel* next(Direction direction) const;

  enum class News : std::uint8_t { None, Changed, Deleted };
  /// Takes up what others have written. A program that they replaced without a step of their own can be
  /// undone to, and a deleted file is written again.
  News catch_up();

  /// A new step, which drops those that were undone.
  void add_step(const StepLabel& label, const store::Value& program, const Agreements& agreements);
  /// A change that is no step.
  void amend(const store::Value& program, const Agreements& agreements);
  /// The program that `next` leads to.
  store::Value peek(Direction direction);
  /// Takes that step. `program` is what `peek` gave, or stands for it.
  void move(Direction direction, const store::Value& program, const Agreements& agreements);

 private:
  struct Step {
    StepLabel label;
    store::Hash program{};
    std::optional<store::Hash> below;
  };
  struct Head {
    store::Hash program{};
    std::optional<Step> undo;
    std::optional<Step> redo;
    Agreements agreements;
  };
  struct Roots {
    std::optional<store::Hash> program;
    std::optional<store::Hash> head;
    friend bool operator==(const Roots&, const Roots&) = default;
  };
  using Edit = std::function<void(store::Transaction&, Head&)>;

  static Roots roots_in(const store::Transaction& view);
  static store::Value value_of(const std::optional<Step>& step);
  static store::Value value_of(const Head& head);
  static std::optional<Step> step_of(const store::Value& value);
  static Head head_of(const store::Value& value);
  static void push(store::Transaction& change, std::optional<Step>& stack, StepLabel label,
                   const store::Hash& program);
  static Roots put(store::Transaction& change, const Head& head);

  void create(const store::Value& program);
  void open();
  bool read();
  void write(const store::Value& program, const Agreements& agreements, const Edit& edit);

  std::filesystem::path file_;
  std::unique_ptr<store::Store> store_;
  FileStamp opened_;
  bool writable_ = false;
  bool created_ = false;
  Roots roots_;
  Head head_;
  store::Value program_;
  store::Memo memo_;  ///< Of programs.
  std::vector<StoredModule>
      checked_;  ///< Those of `program_`, from when it was read until they are asked for.
};

}  // namespace toco::editor::document
