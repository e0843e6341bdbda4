#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "vm/store/recording.h"
#include "vm/store/recording_file.h"

namespace toco {

/// Writes a recording as the run goes. The disk is touched only by a thread of its own, so that a slow disk
/// drops no frame, and a tick that never ends holds back nothing that came before it.
class RecordingWriter {
 public:
  /// How often the file is brought up to date.
  static constexpr std::chrono::milliseconds period{400};

  /// Creates or replaces the file, which starts with that take.
  /// @throws Error, and an older file is then whole.
  RecordingWriter(const std::filesystem::path& file, float dt, const Take& start);
  /// Finishes the file, but reports no failure.
  ~RecordingWriter();
  RecordingWriter(const RecordingWriter&) = delete;
  RecordingWriter& operator=(const RecordingWriter&) = delete;

  void start_take(Take take);
  void add(RecordedEvent event);
  /// Says that the take's ticks before `end` have run.
  void reach(std::int32_t end) { end_.store(end, std::memory_order_release); }

  /// Whether a write has failed. The file then keeps what it had, and gets no more; `finish` says why.
  [[nodiscard]] bool failed() const { return failed_.load(std::memory_order_relaxed); }

  /// Writes the rest, and waits for it.
  /// @throws Error if that or an earlier write failed.
  void finish();

 private:
  void write_until_finished();
  void stop();

  store::RecordingFile file_;
  std::mutex mutex_;
  std::condition_variable wake_;
  Recording unwritten_;  ///< Its first take goes on with the file's last one.
  bool finishing_ = false;
  std::atomic<std::int32_t> end_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace toco
