#pragma once

#include <functional>
#include <memory>

namespace toco::editor {

class Workspace;

/// The program's libraries: adding one, and updating or removing one after a look at what that does.
class LibrariesPanel {
 public:
  /// `wake` is as for `Runner`.
  LibrariesPanel(Workspace& workspace, std::function<void()> wake);
  ~LibrariesPanel();
  LibrariesPanel(const LibrariesPanel&) = delete;
  LibrariesPanel& operator=(const LibrariesPanel&) = delete;

  void draw();
  /// Call it in every frame.
  void end_frame();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace toco::editor
