#include "graph-editor/assets/stockroom.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "compiler/assets/shelf.h"
#include "compiler/assets/stock.h"
#include "graph-editor/assets/adopt.h"
#include "runtime/assets/streamer.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds period{1};
constexpr int max_folder_depth = 4;

std::vector<std::string> files_in(const fs::path& folder) {
  std::vector<std::string> paths;
  std::error_code fault;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, fault);
  for (int left = Stockroom::max_listed; left > 0 && !fault && entry != fs::recursive_directory_iterator();
       entry.increment(fault), --left) {
    const fs::path& path = entry->path();
    const bool hidden = path.filename().string().starts_with('.') || path.extension() == ".tests";
    if (hidden || entry.depth() >= max_folder_depth) entry.disable_recursion_pending();
    if (!hidden && assets::looks_like_asset(path))
      paths.push_back(path.lexically_relative(folder).generic_string());
  }
  return paths;
}

}  // namespace

Stockroom::Stockroom(fs::path file, fs::path project, std::function<void()> wake)
    : file_(std::move(file)),
      folder_(fs::absolute(file_).parent_path()),
      project_(std::move(project)),
      wake_(std::move(wake)),
      thread_([this] { work(); }) {
  Streamer::shared().set_warn([complaints = complaints_](const std::string& message) {
    const std::scoped_lock lock(complaints->mutex);
    complaints->messages.push_back(message);
  });
}

Stockroom::~Stockroom() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_one();
  lock.unlock();
  thread_.join();
}

void Stockroom::set_named(std::vector<std::string> paths) {
  const std::scoped_lock lock(mutex_);
  if (paths == named_) return;
  named_ = std::move(paths);
  has_news_ = true;
  changed_.notify_one();
}

void Stockroom::import(fs::path file) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(std::move(file));
  changed_.notify_one();
}

std::shared_ptr<const std::vector<Stockroom::Entry>> Stockroom::entries() const {
  const std::scoped_lock lock(mutex_);
  return entries_;
}

std::vector<Stockroom::Arrival> Stockroom::take_arrivals() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(arrivals_, {});
}

std::vector<std::string> Stockroom::take_complaints() {
  const std::scoped_lock lock(complaints_->mutex);
  return std::exchange(complaints_->messages, {});
}

bool Stockroom::importing() const {
  const std::scoped_lock lock(mutex_);
  return !waiting_.empty();
}

Stockroom::Arrival Stockroom::take_in(const fs::path& file) {
  try {
    const std::string path = adopt_asset(file, folder_);
    keep(path);
    return {path};
  } catch (const std::exception& error) {
    return {.error = error.what()};
  }
}

/// Each version of a source is tried once.
void Stockroom::keep(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(folder_ / path, ignored)) return static_cast<void>(seen_.erase(path));
  const auto [found, is_new] = seen_.try_emplace(path);
  Seen& seen = found->second;
  if (is_new) seen.asset = Shelf(file_).find(path);
  const std::uint64_t version = seen.asset->version();
  if (std::exchange(seen.version, version) == version && !is_new) return;
  try {
    // Reading tells it of a model's other files, whose changes count too.
    static_cast<void>(seen.asset->read());
    assets::keep_asset(project_, path, folder_ / path);
    seen.fault.clear();
  } catch (const std::exception& error) {
    seen.fault = error.what();
  }
}

std::vector<Stockroom::Entry> Stockroom::list(const std::vector<std::string>& named) {
  std::map<std::string, Entry> all;
  for (const std::string& path : named) all[path].named = true;
  for (const std::string& path : files_in(folder_)) all.try_emplace(path);
  try {
    for (const std::string& path : assets::kept_assets(project_)) all[path].kept = true;
  } catch (const Error& error) {
    for (const std::string& path : named) all[path].fault = error.what();
  }
  std::vector<Entry> entries;
  for (auto& [path, entry] : all) {
    std::error_code ignored;
    entry.path = path;
    entry.on_disk = fs::is_regular_file(folder_ / path, ignored);
    if (const auto seen = seen_.find(path); seen != seen_.end() && entry.named && entry.fault.empty())
      entry.fault = seen->second.fault;
    entries.push_back(std::move(entry));
  }
  return entries;
}

void Stockroom::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait_for(lock, period, [this] { return stopping_ || has_news_ || !waiting_.empty(); });
    if (stopping_) return;
    has_news_ = false;
    const std::vector<std::string> named = named_;
    const fs::path file = waiting_.empty() ? fs::path() : waiting_.front();
    const bool imports = !waiting_.empty();
    lock.unlock();
    const Arrival arrival = imports ? take_in(file) : Arrival();
    for (const std::string& path : named) keep(path);
    std::vector<Entry> entries = list(named);
    lock.lock();
    if (imports) {
      waiting_.pop_front();
      arrivals_.push_back(arrival);
    }
    if (!imports && entries == *entries_) continue;
    entries_ = std::make_shared<const std::vector<Entry>>(std::move(entries));
    wake_();
  }
}

}  // namespace toco::editor
