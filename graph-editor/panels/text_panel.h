#pragma once

#include <imgui.h>

#include <set>

#include "graph-editor/ui/workspace.h"

namespace toco::editor {

/// The module on view as text. What is typed is applied when the user leaves it, and kept if it cannot be.
class TextPanel {
 public:
  explicit TextPanel(Workspace& workspace) : workspace_(&workspace) {}

  void draw();
  void draw_tools();
  /// Whether something was typed that the graph does not have.
  [[nodiscard]] bool has_draft() const { return text_ != base_; }

 private:
  void follow_graph();
  void follow_selection();
  void analyse();
  void apply();
  void edit(ImVec2 size);
  void select_at_cursor();
  void paint(ImVec2 origin) const;
  void keep_in_view(ImVec2 origin);
  [[nodiscard]] std::size_t line_of(std::size_t offset) const;
  [[nodiscard]] float width_of(std::size_t from, std::size_t to) const;

  Workspace* workspace_;
  std::string module_;  ///< The key of the one that `base_` is of.
  std::string base_;    ///< The graph's text when the typing began.
  std::string latest_;  ///< The graph's text now.
  std::string text_;
  std::string fault_;
  std::optional<std::size_t> fault_line_;
  std::uint64_t version_ = 0;

  std::vector<ImU32> colors_;
  std::vector<std::size_t> starts_{0};  ///< Of the lines.
  std::size_t longest_ = 0;

  std::vector<StableId> selection_;
  std::set<std::size_t> selected_lines_;
  std::optional<std::size_t> wanted_line_;
  std::optional<std::size_t> cursor_;  ///< While it has the keyboard.
  bool cursor_moved_ = false;
  ImGuiID field_ = 0;
};

}  // namespace toco::editor
