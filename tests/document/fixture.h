#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <optional>

#include "compiler/text/load.h"
#include "graph-editor/document/document.h"
#include "tests/document/support.h"
#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco::editor {

/// An editor's document in a folder of its own.
class Editing : public testing::Test {
 protected:
  Editing() { setenv("XDG_STATE_HOME", (folder / "state").c_str(), 1); }

  /// In place, as simple text editors do.
  void write(const std::string& name, std::string_view bytes) const {
    std::ofstream(folder / name, std::ios::binary) << bytes;
  }
  [[nodiscard]] std::string read(const std::string& name) const { return read_file(folder / name); }

  void open(const std::string& name) {
    document.reset();
    document = std::make_unique<Document>(folder / name);
  }
  void open_text(std::string_view text) {
    write("game.toco", text);
    open("game.toco");
  }

  static void retype(Document& target, const std::string& text, ModuleId module = Project::main) {
    const Outcome outcome = target.apply({"Type", {module}, {ReplaceText{text}}});
    EXPECT_EQ(outcome.refusal.value_or(Refusal{}).reason, "");
  }
  void retype(const std::string& text, ModuleId module = Project::main) const {
    retype(*document, text, module);
  }
  [[nodiscard]] std::string code(ModuleId module = Project::main) const {
    return code_of(*document->revision(), module);
  }
  [[nodiscard]] std::string undo_title() const {
    return document->next_undo().value_or(Document::Step{}).title;
  }

  /// What `toco run` would load from that file.
  [[nodiscard]] std::string stored_code(const std::string& name = "game.tocodb") const {
    Revision revision;
    revision.project = load_project(folder / name, revision.diagnostics);
    return code_of(revision);
  }
  void import(const std::string& text) const {
    Diagnostics diagnostics;
    write_project(folder / "game.tocodb", load_source(text, diagnostics));
  }

  bool poll_until(const std::function<bool()>& condition) {
    return eventually([&] {
      for (const std::string& line : document->poll()) told += line + "\n";
      return condition();
    });
  }
  bool told_of(std::string_view words) {
    return poll_until([&] { return told.find(words) != std::string::npos; });
  }

  /// Starts a process that does `work`, and ends with 1 if an expectation has failed.
  static pid_t spawn(const std::function<void()>& work) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child != 0) return child;
    EXPECT_NO_THROW(work());
    std::fflush(nullptr);
    _exit(HasFailure() ? 1 : 0);
  }
  static int wait_for(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status;
  }

  ScratchFolder folder;
  std::unique_ptr<Document> document;
  std::string told;
};

}  // namespace toco::editor
