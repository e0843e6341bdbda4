#include "runtime/files/clerk.h"

#include <new>
#include <ranges>
#include <utility>

#include "vm/format.h"
#include "vm/text_file.h"

namespace toco::files {
namespace {

std::string json_list(const std::vector<std::string>& names) {
  std::string json(1, '[');
  for (const std::string& name : names) {
    if (&name != names.data()) json += ',';
    append_json_string(json, name);
  }
  return json + ']';
}

/// The files that `FOLDER/*ENDING` names, as JSON. One that cannot be read does not keep the others from
/// being.
std::string gather(const Sandbox& sandbox, Folder from, const std::string& pattern) {
  const std::size_t star = pattern.rfind('*');
  if (star == std::string::npos || star != pattern.rfind('/') + 1)
    throw Failure(Status::Failed, "the name must start with `*`, as in \"mods/*.toco\"");
  const std::string folder = pattern.substr(0, star);
  std::string json(1, '[');
  for (const std::string& name : sandbox.list(from, folder.empty() ? "." : folder)) {
    if (name.ends_with('/') || !name.ends_with(pattern.substr(star + 1))) continue;
    std::string text;
    std::string error;
    try {
      Stamp none{};
      text = from_windows_1252_unless_utf8(decode_text(sandbox.read(from, folder + name, none).value_or("")));
    } catch (const Failure& failure) {
      error = failure.what();
    }
    append_json_string(json += json.size() > 1 ? R"(, {"name": )" : R"({"name": )", name);
    append_json_string(json += R"(, "text": )", text);
    append_json_string(json += R"(, "error": )", error);
    json += '}';
    if (json.size() > max_bytes) throw Failure(Status::Failed, "together they are past the limit of 64 MiB");
  }
  return json + ']';
}

}  // namespace

void Clerk::give(Job job) {
  if (!background_) return done_.push_back(perform(job));
  const std::scoped_lock lock(mutex_);
  if (!thread_.joinable()) thread_ = std::thread([this] { work(); });
  const std::uint64_t id = job.id;
  for (Waiting& earlier : waiting_ | std::views::reverse) {
    if (job.kind != Job::Kind::Write || earlier.job.kind != Job::Kind::Write) break;
    if (earlier.job.folder != job.folder || earlier.job.path != job.path) continue;
    earlier.job = std::move(job);
    return earlier.ids.push_back(id);
  }
  waiting_.push_back({std::move(job), {id}});
  changed_.notify_one();
}

std::vector<Outcome> Clerk::collect() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(done_, {});
}

void Clerk::wait() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    changed_.notify_one();
  }
  thread_.join();
  closing_ = false;
}

Outcome Clerk::perform(const Job& job) const {
  Outcome outcome{.id = job.id, .stamp = job.stamp};
  try {
    switch (job.kind) {
      case Job::Kind::Read: outcome.bytes = sandbox_.read(job.folder, job.path, outcome.stamp); break;
      case Job::Kind::Write:
        sandbox_.write(job.folder, job.path, encode(job.content, job.path, job.format));
        break;
      case Job::Kind::WriteBytes: sandbox_.write(job.folder, job.path, job.content); break;
      case Job::Kind::Remove: sandbox_.remove(job.folder, job.path); break;
      case Job::Kind::List: outcome.bytes = json_list(sandbox_.list(job.folder, job.path)); break;
      case Job::Kind::Gather: outcome.bytes = gather(sandbox_, job.folder, job.path); break;
    }
  } catch (const Failure& failure) {
    return {job.id, failure.status, failure.what()};
  } catch (const Error& error) {
    return {job.id, Status::Malformed, error.what()};
  } catch (const std::bad_alloc&) {
    return {job.id, Status::Failed, "the system has no more memory"};
  }
  return outcome;
}

void Clerk::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return closing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    const Waiting next = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    Outcome outcome = perform(next.job);
    lock.lock();
    done_.push_back(std::move(outcome));
    done_.back().id = next.ids[0];
    for (const std::uint64_t id : next.ids | std::views::drop(1))
      done_.push_back({id, done_.back().status, done_.back().cause});
  }
}

}  // namespace toco::files
