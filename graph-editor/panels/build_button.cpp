#include "graph-editor/panels/build_button.h"

#include <fmt/core.h>

#include <atomic>
#include <thread>
#include <utility>

#include "compiler/build/game.h"
#include "graph-editor/panels/file_dialog.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor {

struct BuildButton::Job {
  std::atomic<float> progress = 0;
  std::atomic<bool> stopped = false;
  std::atomic<bool> finished = false;
  LogLine result;  ///< Once it has finished.

  void run(const Revision& revision, build::GameOptions options) {
    options.progress = [this](const std::string& /*step*/, float done) {
      progress = done;
      if (stopped) throw Cancelled("it was stopped");
    };
    try {
      Diagnostics diagnostics = revision.diagnostics;
      const std::optional<build::BuiltGame> game = build::build_game(revision.project, options, diagnostics);
      if (!game) throw Error("the program has errors; the Problems panel lists them");
      result.text = fmt::format("Built {}: {:.1f} MB", shortened(options.output),
                                static_cast<double>(game->bytes) / 1e6);
    } catch (const std::exception& error) {
      result = {.kind = LogLine::Kind::Error, .text = fmt::format("Not built: {}", error.what())};
    }
    finished = true;
  }
};

BuildButton::~BuildButton() {
  if (job_) job_->stopped = true;
}

void BuildButton::press(bool with_source) {
  if (job_) {
    job_->stopped = true;
    return;
  }
  job_ = std::make_shared<Job>();
  const Document& document = workspace_->document();
  const build::GameOptions options{
      .output = build::default_output(std::filesystem::absolute(document.file())),
      .with_source = with_source};
  std::thread([job = job_, revision = document.revision(), options] {
    job->run(*revision, options);
  }).detach();
}

void BuildButton::report() {
  if (!job_ || !job_->finished) return;
  const LogLine result = std::exchange(job_, nullptr)->result;
  workspace_->tell(result.text, result.kind);
}

void BuildButton::draw() {
  const std::string label = !job_           ? "Build"
                            : job_->stopped ? "Stopping"
                                            : fmt::format("{:.0f}%", 100 * job_->progress);
  if (widgets::button("toolbar/build", label, job_ != nullptr, theme::px(72))) press(false);
  widgets::tooltip(job_ ? "Stop the build"
                        : "Make one executable of the game, beside its file (Ctrl+Shift+B)");
}

}  // namespace toco::editor
