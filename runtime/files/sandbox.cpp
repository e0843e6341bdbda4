#include "runtime/files/sandbox.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <memory>
#include <system_error>

#include "runtime/files/failure.h"

namespace toco::files {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(int code) {
  if (code == ENOENT) throw Failure(Status::Missing, "there is no such file");
  if (code == EXDEV) {
    throw Failure(
        Status::Denied,
        "a symbolic link on its way is absolute, or leads out of the folder that the program may reach");
  }
  if (code == EISDIR) throw Failure(Status::Failed, "it is a folder, not a file");
  const bool denied = code == EACCES || code == EPERM || code == EROFS;
  throw Failure(denied ? Status::Denied : Status::Failed, std::generic_category().message(code));
}

void check_size(std::size_t size) {
  if (size > max_bytes)
    throw Failure(Status::Failed, fmt::format("it is larger than the limit of {} MiB", max_bytes >> 20));
}

void check_regular(const struct stat& status) {
  if (S_ISDIR(status.st_mode)) fail(EISDIR);
  if (S_ISLNK(status.st_mode)) throw Failure(Status::Denied, "it is a symbolic link");
  if (!S_ISREG(status.st_mode)) throw Failure(Status::Denied, "it is a device, a pipe or a socket");
}

/// With no `.`, `..` or closing `/`.
fs::path normal(const fs::path& path) {
  const fs::path plain = path.lexically_normal();
  return plain.has_filename() ? plain : plain.parent_path();
}

/// A folder that the host names. Its own links are followed first, since a `..` may come after one.
fs::path resolved(const fs::path& path) {
  if (path.empty()) return {};
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  return normal(error ? fs::absolute(path) : real);
}

Descriptor create_temporary(const Descriptor& folder, std::string& name) {
  for (int attempt = 0;; ++attempt) {
    name = fmt::format(".toco-{}-{}.tmp", ::getpid(), attempt);
    Descriptor file(::openat(folder.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file.is_open()) return file;
    if (errno != EEXIST) fail(errno);
  }
}

struct CloseListing {
  void operator()(DIR* listing) const { ::closedir(listing); }
};

}  // namespace

Sandbox::Sandbox(const FileAccess& access, Resolver resolver)
    : project_(resolved(access.project)),
      saves_(resolved(access.saves)),
      carried_(access.carried),
      resolver_(resolver) {
  if (!saves_.empty()) places_.push_back({.folder = saves_, .writable = true});
  if (!project_.empty()) places_.push_back({.folder = project_});
  for (const fs::path& path : access.allowed) allow(path);
  // The innermost place comes first: one that is allowed may be a link inside another.
  std::ranges::stable_sort(places_, std::greater(),
                           [](const Place& place) { return (place.folder / place.only).native().size(); });
}

void Sandbox::allow(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = resolved(path);
  if (fs::is_directory(real, ignored)) {
    places_.push_back({.folder = real, .writable = true});
    // The program may spell it as the user did.
    if (const fs::path spelled = normal(fs::absolute(path)); fs::equivalent(spelled, real, ignored))
      places_.push_back({.folder = spelled, .writable = true});
  } else if (fs::is_directory(real.parent_path(), ignored)) {
    places_.push_back({real.parent_path(), real.filename(), true});
    const fs::path spelled = normal(fs::absolute(path));
    if (fs::equivalent(spelled.parent_path(), real.parent_path(), ignored))
      places_.push_back({spelled.parent_path(), real.filename(), true});
  } else {
    throw Error(fmt::format("cannot allow '{}': there is no such file or folder", path.string()));
  }
}

Sandbox::Located Sandbox::locate(Folder from, std::string_view path, Use use) const {
  if (path.empty()) throw Failure(Status::Failed, "the path is empty");
  if (path.size() >= PATH_MAX) fail(ENAMETOOLONG);
  if (path.find('\0') != std::string_view::npos) throw Failure(Status::Denied, "the path holds a zero byte");
  const fs::path& start = from == Folder::Project ? project_ : saves_;
  if (start.empty() && !path.starts_with('/')) {
    if (from == Folder::Project) throw Failure(Status::Missing, "this game has no project folder");
    throw Failure(Status::Failed,
                  "there is no save folder; set HOME or XDG_DATA_HOME, or give --save-folder");
  }
  const fs::path whole = normal(start / path);
  bool readable = false;
  for (const Place& place : places_) {
    fs::path rest = whole.lexically_relative(place.folder);
    if (rest.empty() || *rest.begin() == ".." || (!place.only.empty() && rest != place.only)) continue;
    readable = true;
    if (use != Use::Read && !place.writable) continue;
    if (use == Use::Write && place.folder == saves_) {
      std::error_code error;
      fs::create_directories(saves_, error);
      if (error) fail(error.value());
    }
    Descriptor root(::open(place.folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!root.is_open()) fail(errno);
    return {std::move(root), std::move(rest), !place.only.empty()};
  }
  throw Failure(Status::Denied, readable ? "a program may only read its project; --allow PATH lets it write"
                                         : "it is outside the project and the save folder; --allow PATH "
                                           "lets the program reach more");
}

Descriptor Sandbox::open_parent(const Located& file, Use use) const {
  if (file.rest == ".") fail(EISDIR);
  fs::path reached = ".";
  const auto open = [&] { return open_beneath(file.root, reached, O_RDONLY | O_DIRECTORY, resolver_); };
  Descriptor folder = open();
  for (const fs::path& name : file.rest.parent_path()) {
    if (!folder.is_open()) break;
    const int refusal = use == Use::Write && ::mkdirat(folder.get(), name.c_str(), 0777) != 0 ? errno : 0;
    reached /= name;
    folder = open();
    if (!folder.is_open() && errno == ENOENT && refusal != 0 && refusal != EEXIST) fail(refusal);
  }
  if (!folder.is_open()) fail(errno);
  return folder;
}

std::optional<std::string> Sandbox::read_carried(std::string_view path) const try {
  return carried_(fs::path(path).lexically_normal().generic_string());
} catch (const Error& error) {
  throw Failure(Status::Failed, error.what());
}

std::optional<std::string> Sandbox::read(Folder from, std::string_view path, Stamp& stamp) const {
  if (carried_ && from == Folder::Project) {
    const Stamp lasting{-1, static_cast<std::int64_t>(std::hash<std::string_view>()(path))};
    if (stamp == lasting) return std::nullopt;
    if (std::optional<std::string> bytes = read_carried(path)) {
      check_size(bytes->size());
      stamp = lasting;
      return bytes;
    }
  }
  const Located place = locate(from, path, Use::Read);
  // Opening a pipe must not wait for a writer.
  constexpr int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  const Descriptor file = place.alone
                              ? Descriptor(::openat(place.root.get(), place.rest.c_str(), flags | O_NOFOLLOW))
                              : open_beneath(place.root, place.rest, flags, resolver_);
  struct stat status{};
  if (!file.is_open() || ::fstat(file.get(), &status) != 0) fail(errno);
  check_regular(status);
  check_size(static_cast<std::size_t>(status.st_size));
  const Stamp now{static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
                  status.st_ctim.tv_nsec};
  if (now == stamp) return std::nullopt;
  std::string bytes;
  bytes.reserve(static_cast<std::size_t>(status.st_size));
  char buffer[1 << 16];
  while (const ssize_t count = ::read(file.get(), buffer, sizeof buffer)) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail(errno);
    bytes.append(buffer, static_cast<std::size_t>(count));
    check_size(bytes.size());
  }
  stamp = now;
  return bytes;
}

void Sandbox::write(Folder from, std::string_view path, std::string_view bytes) const {
  check_size(bytes.size());
  const Located place = locate(from, path, Use::Write);
  const Descriptor folder = open_parent(place, Use::Write);
  const fs::path name = place.rest.filename();
  // Nothing rests on this look: renaming replaces a link, and never follows one.
  struct stat old{};
  const bool exists = ::fstatat(folder.get(), name.c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0;
  if (exists) check_regular(old);
  if (exists && (old.st_mode & 0222) == 0) throw Failure(Status::Denied, "it is write-protected");

  std::string temporary;
  const Descriptor file = create_temporary(folder, temporary);
  // Some file systems have no modes.
  if (exists) ::fchmod(file.get(), old.st_mode & 0777);
  if (!write_all(file, bytes) || ::fsync(file.get()) != 0 ||
      ::renameat(folder.get(), temporary.c_str(), folder.get(), name.c_str()) != 0) {
    const int code = errno;
    ::unlinkat(folder.get(), temporary.c_str(), 0);
    fail(code);
  }
  ::fsync(folder.get());
}

void Sandbox::remove(Folder from, std::string_view path) const {
  const Located place = locate(from, path, Use::Remove);
  const Descriptor folder = open_parent(place, Use::Remove);
  if (::unlinkat(folder.get(), place.rest.filename().c_str(), 0) != 0) fail(errno);
}

std::vector<std::string> Sandbox::list(Folder from, std::string_view path) const try {
  const Located place = locate(from, path, Use::Read);
  if (place.alone) fail(ENOTDIR);
  Descriptor folder = open_beneath(place.root, place.rest, O_RDONLY | O_DIRECTORY, resolver_);
  const std::unique_ptr<DIR, CloseListing> listing(folder.is_open() ? ::fdopendir(folder.get()) : nullptr);
  if (listing == nullptr) fail(errno);
  const int number = folder.release();
  std::vector<std::string> names;
  while (const dirent* entry = ::readdir(listing.get())) {
    struct stat status{};
    if (entry->d_name[0] == '.' || ::fstatat(number, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    names.emplace_back(entry->d_name).append(S_ISDIR(status.st_mode) ? "/" : "");
  }
  std::ranges::sort(names);
  return names;
} catch (const Failure& failure) {
  if (failure.status != Status::Missing) throw;
  return {};
}

}  // namespace toco::files
