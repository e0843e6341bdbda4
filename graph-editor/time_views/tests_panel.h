#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph-editor/time_views/helm.h"

namespace toco::editor::time {

/// The project's tests, with their results.
class TestsPanel {
 public:
  explicit TestsPanel(Helm& helm) : helm_(&helm) {}

  void draw();
  void draw_tools();
  /// How many have failed, unless none has.
  [[nodiscard]] std::string badge() const;

  void run_all();

 private:
  struct Line {
    TestName test;
    const TestBench::Outcome* outcome = nullptr;
  };

  void list();
  [[nodiscard]] std::vector<Line> lines(const TestBench::Status& status) const;
  void open(const Line& line);
  void draw_line(const Line& line, bool running);
  void draw_details(const Line& line);

  Helm* helm_;
  std::vector<TestName> tests_;
  std::string listing_error_;
  double listed_at_ = -1;
  std::pair<const Revision*, std::uint64_t> listed_for_;
  std::optional<TestName> chosen_;
};

}  // namespace toco::editor::time
