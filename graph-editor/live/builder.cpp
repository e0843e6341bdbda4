#include "graph-editor/live/builder.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <system_error>
#include <thread>

namespace toco::editor::live {
namespace {

constexpr std::chrono::milliseconds patience{300};
/// Each may take gigabytes.
constexpr int most_jobs = 3;
/// Compilers leave holes in the heaps of many threads, whose pages `malloc` keeps unless it is told.
constexpr int jobs_between_releases = 8;

}  // namespace

void Builder::request(std::shared_ptr<const Revision> revision, Tweak tweak) {
  const std::scoped_lock lock(mutex_);
  if (!wanted_.revision || wanted_.revision->meaning != revision->meaning ||
      (tweak.drag != 0 && tweak.drag != wanted_.tweak.drag))
    board_->set_compiling(true);
  wanted_ = {wanted_.number + 1, std::move(revision), std::move(tweak)};
  changed_.notify_one();
}

void Builder::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  changed_.notify_one();
}

void Builder::run() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    const bool waiting = wanted_.number != started_.number && running_ < most_jobs;
    const bool idle = finished_ == started_.number;
    if (!waiting || (!idle && wanted_.revision->meaning == started_.revision->meaning)) {
      changed_.wait(lock);
    } else if (!idle && Clock::now() < started_at_ + patience) {
      changed_.wait_until(lock, started_at_ + patience);
    } else {
      start();
    }
  }
}

void Builder::start() {
  started_ = wanted_;
  started_at_ = Clock::now();
  try {
    std::thread([self = shared_from_this(), job = started_, recipe = recipe_] {
      self->work(job, recipe);
      if (job.number % jobs_between_releases == 0) ::malloc_trim(0);
    }).detach();
    ++running_;
  } catch (const std::system_error& error) {
    finished_ = started_.number;
    board_->set_compiling(false);
    board_->log({LogLine::Kind::Error, 0, fmt::format("Cannot start the compiler: {}", error.what())});
  }
}

void Builder::work(const Job& job, Recipe recipe) {
  const auto analysed = [&](std::shared_ptr<const Analysis> analysis) {
    const std::scoped_lock lock(mutex_);
    analysed_ = std::max(analysed_, job.number);
    if (analysed_ == job.number) board_->set_analysis(std::move(analysis));
  };
  std::optional<Playable> playable;
  try {
    playable = recipe.make(job.revision, job.tweak, {analysed, [this] { board_->count_compile(); }});
  } catch (const std::exception& error) {
    board_->log(
        {LogLine::Kind::Error, board_->status().tick, fmt::format("The compiler failed: {}", error.what())});
  }

  const std::scoped_lock lock(mutex_);
  if (playable && job.number > delivered_) {
    delivered_ = job.number;
    // The drag has moved on while this compiled.
    if (playable->tweak.drag == wanted_.tweak.drag) playable->tweak = wanted_.tweak;
    deliver_(std::move(*playable));
  }
  if (job.number > finished_) {
    finished_ = job.number;
    std::swap(recipe_, recipe);
  }
  if (job.number == wanted_.number) board_->set_compiling(false);
  --running_;
  changed_.notify_one();
}

}  // namespace toco::editor::live
