#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graph-editor/live/runner.h"
#include "graph-editor/time/traveller.h"
#include "suite/runner.h"

namespace toco::editor::time {

/// A test block, or a recorded test.
struct TestName {
  std::string text;
  std::optional<NodeRef> block;
  std::filesystem::path recording;
  friend auto operator<=>(const TestName&, const TestName&) = default;
};

/// The main module's blocks, and then the recordings beside the file.
/// @throws Error if their folder cannot be read.
std::vector<TestName> list_tests(const Project& project, const std::filesystem::path& file);

/// Runs, saves and opens the tests of one project, on threads that nobody waits for.
class TestBench {
 public:
  struct Outcome {
    suite::Result result;
    std::uint64_t meaning = 0;  ///< Of the revision that it ran on.
  };
  struct Status {
    bool running = false;
    /// By name. The second of one name, in the order of `list_tests`, is at index 1.
    std::map<std::string, std::vector<Outcome>> outcomes;
    std::uint64_t saved = 0;  ///< Counts the tests that it has saved.
  };
  using Saver = std::function<void(Take, bool as_seen)>;

  /// `wake` is as for `Runner`.
  TestBench(std::filesystem::path file, std::function<void()> wake);
  /// Cancels what is running.
  ~TestBench();
  TestBench(const TestBench&) = delete;
  TestBench& operator=(const TestBench&) = delete;

  /// Runs all tests or those of one name, in place of any that are running. With `update`, the recordings and
  /// pictures that differ are replaced.
  void run(std::shared_ptr<const Revision> revision, const std::optional<std::string>& only, bool update);
  void cancel();

  /// For `Traveller::cut_test`, on any thread: it stores what `revision` makes of the span. Without a `name`
  /// the test gets a free one.
  Saver saver(std::shared_ptr<const Revision> revision, std::string name, float dt);
  /// Gets a recorded test ready for `take_opened`, at `tick` or else at its start.
  void open(std::shared_ptr<const Revision> revision, const TestName& test, std::optional<std::int32_t> tick);
  /// The same for the last take of any recording, even of a built game, at its end.
  void open_recording(std::shared_ptr<const Revision> revision, const std::filesystem::path& file);
  std::optional<TestRun> take_opened();

  [[nodiscard]] Status status() const;
  /// What it has to tell the user since the last call.
  std::vector<LogLine> take_messages();

 private:
  class Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace toco::editor::time
