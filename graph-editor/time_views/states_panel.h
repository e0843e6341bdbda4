#pragma once

#include <map>
#include <string>

#include "graph-editor/time_views/helm.h"

namespace toco::editor::time {

/// The states that the tick on view starts with, to be edited while paused, and the program's own inputs.
class StatesPanel {
 public:
  explicit StatesPanel(Helm& helm) : helm_(&helm) {}

  void draw();

 private:
  void draw_input(const ValueRow& row);
  void draw_state(const ValueRow& row, std::int32_t tick);
  void draw_pager(const ValueRow& row);
  void draw_states(const StateTable& table);

  Helm* helm_;
  Unfolded unfolded_;
  std::map<std::string, std::string> events_;  ///< What each event is to be sent with.
};

}  // namespace toco::editor::time
