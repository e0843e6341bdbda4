#include "vm/store/store.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <lmdb.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <random>
#include <thread>
#include <tuple>

#include "vm/descriptor.h"
#include "vm/store/lmdb_status.h"
#include "vm/store/page_check.h"
#include "vm/store/pieces.h"
#include "vm/store/remains.h"

namespace toco::store {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t smallest_map = std::size_t{16} << 20;
constexpr std::chrono::seconds longest_wait{60};

struct AbortTransaction {
  void operator()(MDB_txn* handle) const { mdb_txn_abort(handle); }
};

/// Runs `work`, and words whatever the store's insides throw.
template <class Work>
void explain_failures(const fs::path& path, bool writes, const Work& work) {
  const auto damaged = [&](std::string_view how) {
    return BrokenFile(
        fmt::format("'{}' is damaged: {}. Restore it from a copy, or save what is whole with `toco verify`",
                    path.string(), how),
        std::string(how));
  };
  try {
    work();
  } catch (const Damaged& failure) {
    throw damaged(failure.what());
  } catch (const Foreign&) {
    throw BrokenFile(fmt::format("'{}' is not a Toco project", path.string()),
                     "it does not start as a project does");
  } catch (const NewerFormat& newer) {
    throw Error(fmt::format("'{}' has format {}, and this Toco reads up to {}: use a newer Toco",
                            path.string(), newer.version, store_version));
  } catch (const LmdbFailure& failure) {
    if (failure.code < 0) throw damaged(mdb_strerror(failure.code));
    const char* cause =
        failure.code == EWOULDBLOCK ? "another program keeps it locked" : mdb_strerror(failure.code);
    throw Error(fmt::format("cannot {} '{}': {}", writes ? "write" : "read", path.string(), cause));
  }
}

/// A new file beside `target`, removed again unless it has been renamed.
class Draft {
 public:
  explicit Draft(const fs::path& target)
      : Draft(target, fmt::format("{}-{:08x}", ::getpid(), std::random_device()())) {}
  /// It takes the place of one with that mark which a killed process has left.
  Draft(const fs::path& target, const std::string& mark)
      : path(target.parent_path() / fmt::format(".toco-{}.tmp", mark)) {
    ::unlink(path.c_str());
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file.is_open()) throw LmdbFailure{errno};
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { ::unlink(path.c_str()); }

  /// False if someone else has created the target meanwhile.
  bool publish(const fs::path& target, bool replace) const {
    int result =
        ::renameat2(AT_FDCWD, path.c_str(), AT_FDCWD, target.c_str(), replace ? 0 : RENAME_NOREPLACE);
    // Some file systems can refuse to replace a file only when linking.
    if (result != 0 && errno == EINVAL) result = ::link(path.c_str(), target.c_str());
    if (result != 0 && errno == EEXIST) return false;
    if (result != 0 && ::rename(path.c_str(), target.c_str()) != 0) throw LmdbFailure{errno};
    const Descriptor folder(::open(target.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (folder.is_open()) ::fsync(folder.get());
    return true;
  }

  const fs::path path;
};

}  // namespace

/// The descriptor that carries the lock.
class Store::File {
 public:
  File(fs::path where, Access access)
      : path(std::move(where)),
        descriptor(
            ::open(path.c_str(), (access == Access::Write ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor < 0) throw LmdbFailure{errno};
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { ::close(descriptor); }

  struct Unlock {
    void operator()(const File* file) const { ::flock(file->descriptor, LOCK_UN); }
  };

  std::unique_ptr<const File, Unlock> lock(bool exclusive) const {
    const auto deadline = std::chrono::steady_clock::now() + longest_wait;
    while (::flock(descriptor, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK && errno != EINTR) throw LmdbFailure{errno};
      if (std::chrono::steady_clock::now() > deadline) throw LmdbFailure{EWOULDBLOCK};
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
    return std::unique_ptr<const File, Unlock>(this);
  }

  struct stat status() const {
    struct stat found{};
    if (::fstat(descriptor, &found) != 0) throw LmdbFailure{errno};
    return found;
  }
  std::uint64_t size() const { return status().st_size; }

  /// The other file that has this one's name by now, or null.
  std::unique_ptr<File> successor(Access access) const {
    const auto is_this = [own = status()](const struct stat& other) {
      return other.st_dev == own.st_dev && other.st_ino == own.st_ino;
    };
    if (struct stat named{}; ::stat(path.c_str(), &named) != 0 || is_this(named)) return nullptr;
    // Some file systems number a file differently by its name and by its descriptor.
    auto next = std::make_unique<File>(path, access);
    return is_this(next->status()) ? nullptr : std::move(next);
  }

  const fs::path path;
  const int descriptor;
};

void Store::CloseEnvironment::operator()(MDB_env* environment) const { mdb_env_close(environment); }

Store::Store(const fs::path& path, Access access) : Store(path, path, access) {
  read([](const Transaction&) {});
}

Store::Store(fs::path path, const fs::path& file, Access access)
    : path_(std::move(path)), access_(access), fresh_(file != path_) {
  explain_failures(path_, access == Access::Write, [&] { file_ = std::make_unique<File>(file, access); });
}

Store::~Store() = default;

void Store::open_environment() {
  environment_.reset();
  if (!fresh_ && (!is_lmdb_file(file_->path) || !check_pages(file_->descriptor))) throw Foreign{};
  MDB_env* created = nullptr;
  check(mdb_env_create(&created));
  std::unique_ptr<MDB_env, CloseEnvironment> environment(created);
  // Never the size that the file asks for, which may be anything.
  map_size_ = std::max({map_size_, smallest_map, (2 * file_->size() / smallest_map + 1) * smallest_map});
  check(mdb_env_set_mapsize(created, map_size_));
  check(mdb_env_set_maxdbs(created, 8));
  check(mdb_env_open(created, file_->path.c_str(),
                     MDB_NOSUBDIR | MDB_NOLOCK | (access_ == Access::Read ? MDB_RDONLY : 0), 0666));
  environment_ = std::move(environment);
}

void Store::attempt(bool writes, const Change& work) {
  if (!environment_ || file_->size() < checked_size_) open_environment();
  MDB_txn* begun = nullptr;
  check(mdb_txn_begin(environment_.get(), nullptr, writes ? 0 : MDB_RDONLY, &begun));
  std::unique_ptr<MDB_txn, AbortTransaction> handle(begun);
  Transaction transaction(begun, fresh_);
  work(transaction);
  // Commit consumes the transaction even when it fails.
  if (writes) check(mdb_txn_commit(handle.release()));
  checked_size_ = file_->size();
}

void Store::transact(bool writes, const Change& work) {
  explain_failures(path_, writes, [&] {
    auto lock = file_->lock(writes);
    // `rewrite` holds the lock while it replaces the file, so no change can go to one that is replaced.
    while (std::unique_ptr<File> next = file_->successor(access_)) {
      lock.reset();
      environment_.reset();
      file_ = std::move(next);
      lock = file_->lock(writes);
    }
    while (true) {
      try {
        return attempt(writes, work);
      } catch (const LmdbFailure& failure) {
        environment_.reset();
        if (failure.code != MDB_MAP_FULL && failure.code != MDB_MAP_RESIZED) throw;
        map_size_ *= 4;
      }
    }
  });
}

void Store::read(const std::function<void(const Transaction&)>& look) { transact(false, look); }

void Store::write(const Change& change) { transact(true, change); }

void Store::rewrite(const std::function<void(const Transaction& old, Transaction& fresh)>& copy) {
  write([&](const Transaction& old) {
    std::error_code error;
    const fs::path target = fs::canonical(file_->path, error);
    if (error) throw LmdbFailure{error.value()};
    const struct stat status = file_->status();
    // The mark is this file's, so only the holder of its lock uses it.
    const Draft draft(target, fmt::format("rewrite-{}", status.st_ino));
    Store next(path_, draft.path, Access::Write);
    const int descriptor = next.file_->descriptor;
    // Only root may give a file away, but others may still keep its group.
    if (::fchown(descriptor, status.st_uid, status.st_gid) != 0)
      std::ignore = ::fchown(descriptor, static_cast<uid_t>(-1), status.st_gid);
    ::fchmod(descriptor, status.st_mode & ALLPERMS);
    next.map_size_ = map_size_;
    next.write([&](Transaction& fresh) { copy(old, fresh); });
    // No one commits to the new file before its name is durable.
    const auto lock = next.file_->lock(true);
    draft.publish(target, true);
  });
}

void Store::update(const fs::path& path, const Change& change) {
  std::error_code error;
  const bool empty = fs::is_regular_file(path, error) && fs::file_size(path, error) == 0;
  bool created = false;
  if (empty || !fs::exists(path, error)) {
    explain_failures(path, true, [&] {
      const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
      if (error) throw LmdbFailure{error.value()};
      const Draft draft(target);
      Store(path, draft.path, Access::Write).write(change);
      created = draft.publish(target, empty);
    });
  }
  if (!created) Store(path, Access::Write).write(change);
}

}  // namespace toco::store
