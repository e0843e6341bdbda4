#include "vm/store/recording_writer.h"

#include <utility>

namespace toco {

RecordingWriter::RecordingWriter(const std::filesystem::path& file, float dt, const Take& start)
    : file_(file, recording_block({dt, {start}})),
      unwritten_{dt, {Take{.end = start.end}}},
      end_(start.end),
      thread_([this] { write_until_finished(); }) {}

RecordingWriter::~RecordingWriter() { stop(); }

void RecordingWriter::start_take(Take take) {
  if (failed()) return;
  const std::scoped_lock lock(mutex_);
  unwritten_.takes.back().end = end_.exchange(take.end);
  unwritten_.takes.push_back(std::move(take));
}

void RecordingWriter::add(RecordedEvent event) {
  if (failed()) return;
  const std::scoped_lock lock(mutex_);
  unwritten_.takes.back().events.push_back(std::move(event));
}

void RecordingWriter::finish() {
  stop();
  if (failure_) std::rethrow_exception(failure_);
}

void RecordingWriter::stop() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    finishing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void RecordingWriter::write_until_finished() {
  try {
    for (bool last = false; !last;) {
      std::unique_lock lock(mutex_);
      last = wake_.wait_for(lock, period, [this] { return finishing_; });
      const std::int32_t end = end_.load(std::memory_order_acquire);
      const bool advanced = std::exchange(unwritten_.takes.back().end, end) != end;
      if (!advanced && !last && unwritten_.takes.size() == 1) continue;
      const Recording part = std::exchange(unwritten_, {unwritten_.dt, {Take{.end = end}}});
      lock.unlock();
      file_.append(recording_block(part), last);
    }
  } catch (const std::exception&) {
    failure_ = std::current_exception();
    failed_ = true;
  }
}

}  // namespace toco
