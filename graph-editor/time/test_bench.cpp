#include "graph-editor/time/test_bench.h"

#include <fmt/core.h>

#include <mutex>
#include <thread>
#include <utility>

#include "suite/recorded.h"
#include "suite/spans.h"

namespace toco::editor::time {

namespace fs = std::filesystem;
using suite::Interrupter;

std::vector<TestName> list_tests(const Project& project, const fs::path& file) {
  std::vector<TestName> tests;
  const Module& main = project[Project::main];
  for (const graph::NodeIndex test : suite::test_blocks(main))
    tests.push_back({main.graph[test].text, NodeRef{Project::main, main.graph[test].id}});
  for (const fs::path& recording : suite::test_files(file, recording_extension))
    tests.push_back({recording.stem().string(), {}, recording});
  return tests;
}

class TestBench::Shared : public std::enable_shared_from_this<Shared> {
 public:
  using Job = std::function<void(const suite::Engine&)>;

  Shared(fs::path program, std::function<void()> waker) : file(std::move(program)), wake(std::move(waker)) {}

  /// Runs a job on a thread of its own. What it throws is told, after `failure`.
  void start(std::shared_ptr<Interrupter> interrupter, std::string failure, Job job) {
    std::thread([self = shared_from_this(), interrupter = std::move(interrupter),
                 failure = std::move(failure), job = std::move(job)] {
      try {
        job({.interrupter = interrupter.get()});
      } catch (const Cancelled&) {
        return;
      } catch (const std::exception& error) {
        self->tell(fmt::format("{}: {}", failure, error.what()), LogLine::Kind::Error);
      }
      self->change([&] {
        if (self->current == interrupter) self->status.running = false;
      });
    }).detach();
  }

  void change(const std::function<void()>& edit) {
    const std::scoped_lock lock(mutex);
    edit();
    if (wake) wake();
  }

  void tell(std::string message, LogLine::Kind kind) {
    change([&] { messages.push_back({kind, 0, std::move(message)}); });
  }

  /// Ends the running job, whose results no longer count, and gives the interrupter of the next.
  std::shared_ptr<Interrupter> take_turn(bool running) {
    const std::scoped_lock lock(mutex);
    if (current) current->interrupt();
    current = std::make_shared<Interrupter>();
    status.running = running;
    return current;
  }

  void save(const Take& span, float dt, const std::string& name, bool as_seen, const suite::Engine& engine) {
    const fs::path test = suite::add_recorded_test(span, dt, file, engine, name);
    change([&] { ++status.saved; });
    tell(fmt::format(
             "Saved ticks {} to {} as {}.{}", span.first, span.end - 1,
             (test.parent_path().filename() / test.filename()).string(),
             as_seen ? ""
                     : " They ran with another program, so it expects what this one makes of their inputs."),
         as_seen ? LogLine::Kind::Note : LogLine::Kind::Warning);
  }

  const fs::path file;
  std::mutex mutex;
  std::function<void()> wake;
  std::shared_ptr<Interrupter> current;
  Status status;
  std::optional<TestRun> opened;
  std::vector<LogLine> messages;
};

TestBench::TestBench(fs::path file, std::function<void()> wake)
    : shared_(std::make_shared<Shared>(std::move(file), std::move(wake))) {}

TestBench::~TestBench() {
  cancel();
  shared_->change([this] { shared_->wake = nullptr; });
}

void TestBench::cancel() { shared_->take_turn(false); }

void TestBench::run(std::shared_ptr<const Revision> revision, const std::optional<std::string>& only,
                    bool update) {
  Shared& shared = *shared_;
  const std::shared_ptr<Interrupter> turn = shared.take_turn(true);
  shared.change([&] {
    std::erase_if(shared.status.outcomes,
                  [&](const auto& entry) { return only.value_or(entry.first) == entry.first; });
  });
  // A block goes by the stem of its name, and a recording's name is a stem already.
  suite::Target target{shared.file, only};
  for (const graph::NodeIndex test : suite::test_blocks(revision->project[Project::main])) {
    if (only && revision->project[Project::main].graph[test].text == *only)
      target.only = suite::file_stem(*only);
  }
  shared.start(turn, "The tests cannot run",
               [&shared, revision = std::move(revision), target, update](const suite::Engine& engine) {
                 suite::run_tests(
                     revision->project, target, {.update = update, .engine = engine},
                     [&](const suite::Result& result) {
                       shared.change([&] {
                         if (shared.current.get() != engine.interrupter)
                           throw Cancelled("the tests were stopped");
                         shared.status.outcomes[result.name].push_back({result, revision->meaning});
                       });
                     });
               });
}

TestBench::Saver TestBench::saver(std::shared_ptr<const Revision> revision, std::string name, float dt) {
  return [shared = shared_, revision = std::move(revision), name = std::move(name), dt](Take span,
                                                                                        bool as_seen) {
    span.program = revision->value;
    shared->start(std::make_shared<Interrupter>(), "The test was not saved",
                  [=, span = std::move(span)](const suite::Engine& engine) {
                    shared->save(span, dt, name, as_seen, engine);
                  });
  };
}

void TestBench::open(std::shared_ptr<const Revision> revision, const TestName& test,
                     std::optional<std::int32_t> tick) {
  Shared& shared = *shared_;
  shared.start(shared.take_turn(true), "The test cannot be shown",
               [&shared, revision = std::move(revision), test, tick](const suite::Engine& engine) {
                 const suite::RecordedTest recorded(test.recording, revision->project, engine);
                 const Take& span = recorded.span();
                 const float dt = read_recording(test.recording).dt;
                 const Build build{destroyed_in_background(recorded.recorded_program()), span.program};
                 TestRun run{
                     test.text, std::make_shared<const Script>(Script{span, {{span.first, build}}, {}, dt}),
                     std::make_shared<const Script>(Script{.take = recorded.carried_span(), .dt = dt}),
                     tick.value_or(span.first)};
                 shared.change([&] {
                   if (shared.current.get() == engine.interrupter) shared.opened = std::move(run);
                 });
               });
}

void TestBench::open_recording(std::shared_ptr<const Revision> revision, const fs::path& file) {
  Shared& shared = *shared_;
  shared.start(
      shared.take_turn(true), "The recording cannot be shown",
      [&shared, revision = std::move(revision), file](const suite::Engine& engine) {
        auto recording = read_recording(file);
        std::vector<Take>& takes = recording.takes;
        std::erase_if(takes, [](const Take& take) { return take.first == take.end; });
        if (takes.empty()) throw Error("it holds no ticks");
        Take& take = takes.back();
        std::erase_if(take.events,
                      [](const RecordedEvent& event) { return event.kind == RecordedEvent::Kind::Program; });
        const Build build{destroyed_in_background(engine.build(revision->project, take.end - take.first)),
                          revision->value};
        TestRun run{file.filename().string(),
                    std::make_shared<const Script>(Script{take, {{take.first, build}}, {}, recording.dt}),
                    std::make_shared<const Script>(Script{.take = take, .dt = recording.dt}), take.end - 1};
        shared.change([&] {
          if (shared.current.get() == engine.interrupter) shared.opened = std::move(run);
        });
      });
}

std::optional<TestRun> TestBench::take_opened() {
  const std::scoped_lock lock(shared_->mutex);
  return std::exchange(shared_->opened, {});
}

TestBench::Status TestBench::status() const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->status;
}

std::vector<LogLine> TestBench::take_messages() {
  const std::scoped_lock lock(shared_->mutex);
  return std::exchange(shared_->messages, {});
}

}  // namespace toco::editor::time
