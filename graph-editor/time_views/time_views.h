#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "graph-editor/panels/layout.h"
#include "graph-editor/ui/workspace.h"

namespace toco::editor {

/// The Timeline, States and Tests panels of a project, with their actions. docs/timeline.md describes them.
class TimeViews {
 public:
  /// `wake` is as for `Runner`.
  TimeViews(Workspace& workspace, std::function<void()> wake);
  ~TimeViews();
  TimeViews(const TimeViews&) = delete;
  TimeViews& operator=(const TimeViews&) = delete;

  /// Adds its panels to the others.
  std::vector<Panel> with_panels(std::vector<Panel> others);
  /// `layout` has those panels, and outlives the actions.
  void add_actions(Layout& layout);

  /// Call them before and after the panels are drawn.
  void begin_frame();
  void end_frame();

  /// Runs a recording's last take through the latest program, and pauses at its end.
  void show_recording(const std::filesystem::path& file);

  /// The game's picture, with the ghost of an old run over it if one is on view.
  std::shared_ptr<const Picture> with_ghost(const std::shared_ptr<const Picture>& picture);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace toco::editor
