#include "sharing/spool.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "sharing/messages.h"

namespace toco::sharing {

namespace fs = std::filesystem;

Spool::Spool(const fs::path& project, std::uint64_t limit) : path_(path_for(project)), limit_(limit) {
  open();
  scan();
}

Spool::~Spool() {
  if (spent_ || places_.empty()) ::unlink(path_.c_str());
}

fs::path Spool::path_for(const fs::path& project) {
  return project.parent_path() / ("." + project.filename().string() + ".partial");
}

Error Spool::failure() const {
  return Error(fmt::format("cannot use '{}': {}", path_.string(), std::generic_category().message(errno)));
}

void Spool::open() {
  std::error_code ignored;
  fs::create_directories(path_.parent_path(), ignored);
  // Whoever had the lock may have removed the file meanwhile.
  for (struct stat status{}; status.st_nlink == 0;) {
    file_ = Descriptor(::open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666));
    if (!file_.is_open()) throw failure();
    if (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0)
      throw errno == EWOULDBLOCK ? Error("another transfer into this project is under way") : failure();
    if (::fstat(file_.get(), &status) != 0) throw failure();
  }
}

void Spool::scan() {
  try {
    while (true) {
      const std::string head = read({size_, 10});
      store::Cursor cursor{head};
      const std::uint64_t size = cursor.take_count();
      const Place place{size_ + head.size() - cursor.rest.size(), size};
      if (size > largest_message || place.start + size > limit_) break;
      const std::string sealed = read(place);
      store::unseal(sealed);
      places_[store::Cursor{sealed}.take_hash()] = place;
      size_ = place.start + size;
    }
  } catch (const store::Damaged&) {
    // This is the end, or a record that a killed process had begun.
  }
  if (::ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) throw failure();
}

/// Fewer bytes at the file's end.
std::string Spool::read(Place place) const {
  std::string bytes(place.size, '\0');
  const ssize_t count = ::pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(place.start));
  if (count < 0) throw failure();
  bytes.resize(count);
  return bytes;
}

bool Spool::contains(const Hash& hash) const {
  const std::scoped_lock lock(mutex_);
  return places_.contains(hash);
}

store::Record Spool::get(const Hash& hash) const {
  std::unique_lock lock(mutex_);
  const auto found = places_.find(hash);
  if (found == places_.end()) throw store::Damaged("a value is missing");
  const Place place = found->second;
  lock.unlock();
  return store::unseal(read(place));
}

void Spool::add(std::string_view sealed) {
  const Hash hash = store::Cursor{sealed}.take_hash();
  const std::scoped_lock lock(mutex_);
  if (places_.contains(hash)) return;
  // It has room for one transfer, beside what broken ones have left.
  spent_ = size_ / 2 > limit_;
  if (spent_) throw Error("unfinished transfers have passed the limit, and are dropped; try again");
  std::string entry;
  store::append_count(entry, sealed.size());
  const Place place{size_ + entry.size(), sealed.size()};
  if (!write_all(file_, entry.append(sealed))) {
    const Error cause = failure();
    spent_ = ::ftruncate(file_.get(), static_cast<off_t>(size_)) != 0;
    throw Error(cause);
  }
  places_[hash] = place;
  size_ += entry.size();
}

void Spool::spend() {
  const std::scoped_lock lock(mutex_);
  spent_ = true;
}

}  // namespace toco::sharing
