#include "vm/file_stamp.h"

#include <sys/stat.h>

namespace toco {
namespace {

using Clock = std::chrono::system_clock;

Clock::time_point time_of(const timespec& time) {
  // Unsigned, since a file may claim any date.
  const std::uint64_t count = static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U + time.tv_nsec;
  return Clock::time_point(std::chrono::duration_cast<Clock::duration>(std::chrono::nanoseconds(count)));
}

}  // namespace

FileStamp stamp_of(const std::filesystem::path& file) {
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) return {};
  return {status.st_size == 0,
          {status.st_dev, status.st_ino},
          status.st_size,
          time_of(status.st_mtim),
          time_of(status.st_ctim)};
}

}  // namespace toco
