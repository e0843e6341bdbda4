#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "runtime/files/failure.h"
#include "runtime/files/formats.h"
#include "runtime/files/sandbox.h"

namespace toco::files {

/// One piece of work on the disk.
struct Job {
  enum class Kind : std::uint8_t { Read, Write, WriteBytes, Remove, List, Gather };
  std::uint64_t id = 0;
  Kind kind = Kind::Read;
  Folder folder = Folder::Saves;
  std::string path;
  std::string content;  ///< For `Write`, as JSON; for `WriteBytes`, as it stands.
  Format format = Format::Auto;
  Stamp stamp{};  ///< For `Read`: the version that need not be read again.
};

/// How a job ended.
struct Outcome {
  std::uint64_t id = 0;
  Status status = Status::Ok;
  std::string cause;
  std::optional<std::string>
      bytes;  ///< What was read, unless it has the job's stamp. A list or gathering is JSON.
  Stamp stamp{};
};

/// Does jobs, in their order. For one thread; destroying it waits for those that are left.
class Clerk {
 public:
  /// Unless it works in the `background`, each job is done as it is given.
  Clerk(Sandbox sandbox, bool background) : sandbox_(std::move(sandbox)), background_(background) {}
  Clerk(const Clerk&) = delete;
  Clerk& operator=(const Clerk&) = delete;
  ~Clerk() { wait(); }

  /// A write takes the place of one of the same file that has not begun, and both get its outcome. So a game
  /// that saves faster than its disk does not fall behind.
  void give(Job job);
  /// The outcomes since the last call. It never waits for the disk.
  std::vector<Outcome> collect();
  /// Returns when all jobs are done.
  void wait();

 private:
  struct Waiting {
    Job job;
    std::vector<std::uint64_t> ids;
  };

  [[nodiscard]] Outcome perform(const Job& job) const;
  void work();

  Sandbox sandbox_;
  bool background_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Waiting> waiting_;
  std::vector<Outcome> done_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace toco::files
