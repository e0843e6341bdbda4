#include "graph-editor/libraries/library_desk.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

namespace toco::editor {
namespace {

namespace fs = std::filesystem;
using libraries::Plan;
using Kind = LibraryDesk::Message::Kind;

template <class Value>
bool is_ready(const std::future<Value>& future) {
  return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Runs `work` on `thread`, and calls `wake` once its result can be had.
template <class Work>
auto launch(std::jthread& thread, const std::function<void()>& wake, Work work) {
  using Value = decltype(work(std::stop_token()));
  std::packaged_task<Value(const std::stop_token&)> task(std::move(work));
  std::future<Value> result = task.get_future();
  thread = std::jthread([wake, task = std::move(task)](const std::stop_token& stop) mutable {
    task(stop);
    if (wake) wake();
  });
  return result;
}

std::shared_ptr<const Plan> with_assets(Plan plan) {
  import_assets(plan);
  return std::make_shared<const Plan>(std::move(plan));
}

}  // namespace

LibraryDesk::LibraryDesk(Document& document, std::function<void()> wake)
    : document_(&document), wake_(std::move(wake)) {}

const std::vector<libraries::Standing>& LibraryDesk::list() {
  if (is_ready(next_listing_)) listing_ = next_listing_.get();
  if (next_listing_.valid()) return listing_.libraries;
  // A lock file is replaced and not rewritten, so its folder changes with it.
  const std::vector stamps{stamp_of(document_->project_file()),
                           stamp_of(document_->file().parent_path() / "libraries")};
  if (std::exchange(stamps_, stamps) == stamps && listed_.lock() == document_->revision())
    return listing_.libraries;
  listed_ = document_->revision();
  next_listing_ = launch(lister_, wake_, [revision = document_->revision()](const std::stop_token&) {
    try {
      return Listing{libraries::list(revision->project)};
    } catch (const std::exception& error) {
      return Listing{.fault = error.what()};
    }
  });
  return listing_.libraries;
}

void LibraryDesk::start(Job job) {
  if (busy()) return;
  offer_.reset();
  job_ = launch(worker_, wake_,
                [job = std::move(job), revision = document_->revision()](const std::stop_token& stop) {
                  try {
                    return job(revision->project, stop);
                  } catch (const std::exception& error) {
                    return Result{.messages = {{Kind::Error, error.what()}}};
                  }
                });
}

void LibraryDesk::add(libraries::Wish wish) {
  wish.base = document_->file().parent_path();
  start([wish](const Project& program, const std::stop_token& stop) {
    return Result{.plan = with_assets(plan_adding(program, wish, stop)), .asks = false};
  });
}

void LibraryDesk::ask_to_update(const libraries::Wish& wish) {
  start([wish](const Project& program, const std::stop_token& stop) {
    Plan plan = plan_update(program, wish, stop);
    if (plan.changes) return Result{with_assets(std::move(plan))};
    return Result{.messages = {{Kind::Note, fmt::format("The library '{}' is up to date", wish.name)}}};
  });
}

void LibraryDesk::ask_to_remove(const std::string& name) {
  start([name](const Project& program, const std::stop_token&) {
    return Result{std::make_shared<const Plan>(libraries::plan_removal(program, name))};
  });
}

void LibraryDesk::accept() {
  if (offer_) accepted_ = std::exchange(offer_, nullptr);
}

void LibraryDesk::cancel() {
  offer_.reset();
  worker_.request_stop();
}

std::vector<LibraryDesk::Message> LibraryDesk::carry_out(const Plan& plan) {
  std::vector<Message> messages;
  try {
    const std::vector<std::string> warnings = libraries::carry_out(plan, document_->project_file());
    const char* verb = !plan.before ? "Added" : plan.after ? "Updated" : "Removed";
    messages.push_back({Kind::Note, fmt::format("{} the library '{}'", verb, plan.name)});
    for (const std::vector<std::string>* list : {&plan.warnings, &warnings}) {
      for (const std::string& warning : *list) messages.push_back({Kind::Warning, warning});
    }
  } catch (const std::exception& error) {
    messages.push_back({Kind::Error, error.what()});
  }
  listed_.reset();
  for (std::string& news : document_->poll()) {
    if (!news.starts_with("Another program has changed")) messages.push_back({Kind::Note, std::move(news)});
  }
  return messages;
}

std::vector<LibraryDesk::Message> LibraryDesk::poll() {
  if (accepted_) return carry_out(*std::exchange(accepted_, nullptr));
  if (!is_ready(job_)) return {};
  Result result = job_.get();
  if (worker_.get_stop_token().stop_requested()) return {{Kind::Note, "Cancelled; nothing was changed"}};
  if (!result.asks) return carry_out(*result.plan);
  offer_ = std::move(result.plan);
  return std::move(result.messages);
}

}  // namespace toco::editor
