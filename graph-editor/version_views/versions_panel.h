#pragma once

#include <functional>
#include <memory>
#include <string>

namespace toco::editor {

class CanvasView;
class Workspace;

/// A project's versions and branches, what has changed since one of them, and the conflicts of a merge.
class VersionsPanel {
 public:
  /// `wake` is as for `Runner`, and `show` brings this panel into view.
  VersionsPanel(Workspace& workspace, CanvasView& canvas, std::function<void()> wake,
                std::function<void()> show);
  ~VersionsPanel();
  VersionsPanel(const VersionsPanel&) = delete;
  VersionsPanel& operator=(const VersionsPanel&) = delete;

  void draw();
  void draw_tools();
  /// How many conflicts there are, unless there are none.
  [[nodiscard]] std::string badge() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace toco::editor
