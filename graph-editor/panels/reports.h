// The list of problems, and the log.
#pragma once

#include "graph-editor/ui/icons.h"
#include "graph-editor/ui/workspace.h"

namespace toco::editor {

class ProblemsPanel {
 public:
  explicit ProblemsPanel(Workspace& workspace) : workspace_(&workspace) {}

  void draw();
  int errors();
  int count();

 private:
  struct Item {
    Problem problem;
    std::string where;
    std::optional<NodeRef> node;
  };

  void refresh();

  Workspace* workspace_;
  std::uint64_t version_ = 0;
  std::vector<Item> items_;  ///< Errors first.
};

void draw_log(const Workspace& workspace);
void draw_log_tools(Workspace& workspace);

/// The sign and colour of a kind of message.
std::pair<Icon, ImU32> look_of(LogLine::Kind kind);

}  // namespace toco::editor
