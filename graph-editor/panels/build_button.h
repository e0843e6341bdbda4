#pragma once

#include <memory>

#include "graph-editor/ui/workspace.h"

namespace toco::editor {

/// Builds the project into an executable beside its file, as `toco build` does, on a thread of its own.
class BuildButton {
 public:
  explicit BuildButton(Workspace& workspace) : workspace_(&workspace) {}
  /// Stops a build, without waiting for it.
  ~BuildButton();
  BuildButton(const BuildButton&) = delete;
  BuildButton& operator=(const BuildButton&) = delete;

  /// Starts a build, or stops the one that is running.
  void press(bool with_source);
  void draw();
  /// Tells what came of a build, once it has ended.
  void report();

 private:
  struct Job;

  Workspace* workspace_;
  std::shared_ptr<Job> job_;
};

}  // namespace toco::editor
