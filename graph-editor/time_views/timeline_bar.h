#pragma once

#include <optional>
#include <string>

#include "graph-editor/time/time_axis.h"
#include "graph-editor/time_views/helm.h"

namespace toco::editor::time {

/// The line of buttons above the timeline, and the small forms that name a bookmark and a test.
class TimelineBar {
 public:
  explicit TimelineBar(Helm& helm) : helm_(&helm) {}

  /// `shown` is the overview that the timeline shows.
  void draw(const Overview& shown, TimeAxis& axis);

  /// These open a form on the next `draw`.
  void name_bookmark(std::size_t index);
  void name_test();

 private:
  void draw_transport();
  void draw_speed();
  void draw_place(const Overview& shown);
  void draw_span();
  void draw_replay();
  void draw_comparison(const Comparison& comparison);
  void draw_task();
  bool begin_form(const char* name, bool due);
  void draw_bookmark_form();
  void draw_test_form();

  Helm* helm_;
  std::size_t bookmark_ = 0;
  bool bookmark_form_due_ = false;
  bool test_form_due_ = false;
  std::string name_;
};

}  // namespace toco::editor::time
