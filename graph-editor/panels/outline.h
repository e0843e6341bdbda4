#pragma once

#include <set>

#include "graph-editor/ui/workspace.h"

namespace toco::editor {

/// The definitions of the module on view, by kind.
class OutlinePanel {
 public:
  explicit OutlinePanel(Workspace& workspace) : workspace_(&workspace) {}

  void draw();

 private:
  /// A group's heading, or a definition.
  struct Line {
    std::size_t group = 0;
    std::optional<graph::NodeIndex> node;
    int count = 0;
  };

  void refresh();
  void draw_heading(const Line& line);
  void draw_definition(const Line& line);
  void draw_name_field(const graph::Node& node);
  void draw_menu();
  void add(std::size_t group);
  void open(graph::NodeIndex index);
  void remove(const graph::Node& node);
  [[nodiscard]] CanvasRef root() const { return {workspace_->canvas().module, {}}; }
  [[nodiscard]] const Module& module() const { return workspace_->revision().project[root().module]; }

  Workspace* workspace_;
  std::string filter_;
  std::set<std::size_t> folded_;
  std::vector<Line> lines_;
  std::uint64_t version_ = 0;  ///< Of the scene when `lines_` was made; 0 if they are out of date.
  std::optional<StableId> renaming_;
  int renaming_frames_ = 0;
  std::optional<StableId> menu_for_;
  bool adding_module_ = false;
};

}  // namespace toco::editor
