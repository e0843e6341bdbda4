#include "cli/reloader.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "compiler/graph/project_file.h"
#include "compiler/graph/report.h"
#include "compiler/graph/value_reuse.h"
#include "compiler/text/load.h"
#include "compiler/working_part.h"
#include "vm/file_stamp.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto poll_period = 10ms;
/// An editor in the middle of saving leaves a file missing, empty or cut short. So a program that has errors,
/// or an empty file, counts only once the files have stayed as they are for this long.
constexpr auto doubt_errors = 150ms;
constexpr auto doubt_empty_file = 2s;
constexpr auto stuck_after = 2s;

using Stamps = std::map<fs::path, FileStamp>;

}  // namespace

Edit build_to_run(const fs::path& file, const Project& project, Diagnostics diagnostics,
                  const std::function<Build(const Project&, Diagnostics&)>& build) {
  Edit edit{build(project, diagnostics)};
  if (!diagnostics.empty()) edit.errors = render(project, diagnostics);
  if (edit.build.program != nullptr || !is_project_file(file)) return edit;
  if (const std::optional<Project> part = working_part(project, diagnostics)) {
    diagnostics.clear();
    edit.build = build(*part, diagnostics);
  }
  if (edit.build.program != nullptr)
    edit.errors +=
        "note: no output needs the definitions that have errors, so the program runs without them\n";
  return edit;
}

class Reloader::Watch {
 public:
  Watch(fs::path file, const CompileOptions& options, Build running, std::function<void()> stuck)
      : file_(std::move(file)), options_(options), good_(std::move(running)), stuck_(std::move(stuck)) {}

  void run() {
    // The first pass finds the modules, and any edit that was saved while the program was starting.
    stamps_[file_] = {};
    while (!stopped_) {
      std::this_thread::sleep_for(poll_period);
      if (changed()) rebuild();
      const std::scoped_lock lock(mutex_);
      if (!stopped_ && ready_ && ready_->build.program && Clock::now() - ready_since_ > stuck_after) {
        ready_since_ = Clock::now();
        stuck_();
      }
    }
  }

  void stop() {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
  }

  std::optional<Edit> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(ready_, std::nullopt);
  }

 private:
  [[nodiscard]] bool changed() const {
    return std::ranges::any_of(stamps_, [](const auto& file) { return stamp_of(file.first) != file.second; });
  }

  [[nodiscard]] bool changes_within(Clock::duration time) const {
    for (const Clock::time_point end = Clock::now() + time; !changed();
         std::this_thread::sleep_for(poll_period)) {
      if (Clock::now() >= end) return false;
    }
    return true;
  }

  void rebuild() {
    bool emptied = false;
    for (auto& [file, stamp] : stamps_) {
      const FileStamp before = std::exchange(stamp, stamp_of(file));
      emptied = emptied || (stamp.empty && !before.empty);
    }
    if (emptied && changes_within(doubt_empty_file)) return;

    Edit edit;
    try {
      edit = build();
    } catch (const std::exception& error) {
      edit.errors = fmt::format("error: {}\n", harmless(error.what()));
    }
    const bool good = edit.build.program != nullptr;
    if (changes_within(good ? 0ms : doubt_errors)) return;
    if (edit.build.program == good_.program && !showing_errors_) return;
    if (good) good_ = edit.build;
    showing_errors_ = !good;
    const std::scoped_lock lock(mutex_);
    ready_ = std::move(edit);
    ready_since_ = Clock::now();
  }

  Edit build() {
    Diagnostics diagnostics;
    const Project project = load_project(file_, diagnostics);
    if (!is_project_file(file_)) watch(module_files(project), has_errors(diagnostics));
    if (changed()) return {};
    return build_to_run(
        file_, project, std::move(diagnostics), [this](const Project& part, Diagnostics& found) {
          // History keeps each edit's, so they share what is unchanged.
          store::Value source = has_errors(found) ? store::Value() : program_value_like(part, good_.source);
          if (!has_errors(found) && source == good_.source) return good_;
          return Build{destroyed_in_background(compile(part, options_, found)), std::move(source)};
        });
  }

  /// A file that is new here has been read before it was stamped, so it gets a stamp that asks for another
  /// pass. The old ones stay while `incomplete`, since an error can hide a `use`.
  void watch(const std::vector<fs::path>& files, bool incomplete) {
    Stamps stamps = incomplete ? stamps_ : Stamps{*stamps_.find(file_)};
    for (const fs::path& file : files) {
      const auto known = stamps_.find(file);
      stamps[file] = known != stamps_.end() ? known->second : FileStamp{.empty = true};
    }
    stamps_ = std::move(stamps);
  }

  fs::path file_;
  CompileOptions options_;
  Build good_;
  std::function<void()> stuck_;
  Stamps stamps_;
  bool showing_errors_ = false;

  std::mutex mutex_;
  std::atomic<bool> stopped_ = false;
  std::optional<Edit> ready_;
  Clock::time_point ready_since_;
};

Reloader::Reloader(fs::path file, const CompileOptions& options, Build running, std::function<void()> stuck)
    : watch_(std::make_shared<Watch>(std::move(file), options, std::move(running), std::move(stuck))) {
  std::thread([watch = watch_] { watch->run(); }).detach();
}

Reloader::~Reloader() { watch_->stop(); }

std::optional<Edit> Reloader::take() { return watch_->take(); }

}  // namespace toco::cli
