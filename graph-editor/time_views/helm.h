#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "graph-editor/time/test_bench.h"
#include "graph-editor/ui/workspace.h"

namespace toco::editor::time {

struct Bookmark {
  std::string name;
  BranchId branch{};  ///< The one that ran its tick. Those that share the tick share the bookmark.
  std::int32_t tick = 0;
};

/// What the views of time share, on the editor's thread: how time stands, what the user has marked in it, and
/// the commands that move it. It draws nothing.
class Helm {
 public:
  Helm(Workspace& workspace, std::function<void()> wake);

  /// Takes in the news. Call it before the views draw.
  void begin_frame();
  /// Passes on what they have asked for.
  void end_frame();

  [[nodiscard]] Workspace& workspace() const { return *workspace_; }
  TestBench& bench() { return bench_; }
  /// It stays the same for a frame.
  [[nodiscard]] const Overview& overview() const { return overview_; }
  /// The current one; null before the first program.
  [[nodiscard]] const Branch* branch() const { return overview_.find(overview_.current); }
  [[nodiscard]] Transport::Mode mode() const { return workspace_->status().mode; }
  /// Null unless the current branch is a replay.
  [[nodiscard]] const Comparison* comparison() const;

  void seek(BranchId branch, std::int32_t tick);
  void seek(std::int32_t tick) { seek(overview_.current, tick); }
  void step(std::int32_t ticks);
  [[nodiscard]] std::int32_t ticks_per_second() const;
  /// Plays that way, or pauses if it does. Forward from a branch's end is live.
  void toggle(Transport::Mode mode);
  /// To the next faster (1) or slower (-1) speed.
  void change_speed(int direction);
  void switch_branch(int direction);
  void stop_task();

  /// These two wait until the latest revision has compiled.
  void replay();
  void save_test(const std::string& name);
  void go_to_difference();

  /// The one at the tick on view, which is new unless there was one.
  std::size_t add_bookmark();
  [[nodiscard]] bool is_on_this_branch(const Bookmark& bookmark) const;
  void go_to(const Bookmark& bookmark);
  void go_to_next_bookmark(int direction);

  /// These make the tick on view an end of the span.
  void start_span();
  void end_span();
  /// Unless there is a span, chooses the ten seconds up to the tick on view, or those since the last edit.
  void propose_span();

  Desk::Wishes wishes;
  std::vector<Bookmark> bookmarks;
  std::optional<Span> span;  ///< For a test.

 private:
  void when_compiled(std::function<void()> action);

  Workspace* workspace_;
  TestBench bench_;
  Overview overview_;
  std::function<void()> when_compiled_;
  int bookmarks_made_ = 0;
  std::uint64_t tests_saved_ = 0;
};

}  // namespace toco::editor::time
