#include "runtime/files/beneath.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <vector>

namespace toco::files {
namespace {

/// The kernel's own limit.
constexpr int most_links = 40;

Descriptor failed(int code) {
  errno = code;
  return Descriptor();
}

/// The kernel never follows a link or `..` here: links are read and spliced in, and `..` goes back to a
/// folder that is still open.
Descriptor walk(const Descriptor& root, std::string rest, int flags) {
  std::vector<Descriptor> entered;
  const auto here = [&] { return entered.empty() ? root.get() : entered.back().get(); };
  for (int links = 0; !rest.empty();) {
    if (rest.starts_with('/')) return failed(EXDEV);
    const std::size_t slash = rest.find('/');
    const std::string name = rest.substr(0, slash);
    const bool last = slash == std::string::npos;
    rest.erase(0, rest.find_first_not_of('/', slash));
    if (name == ".") continue;
    if (name == "..") {
      if (entered.empty()) return failed(EXDEV);
      entered.pop_back();
      continue;
    }
    char target[PATH_MAX];
    if (const ssize_t size = ::readlinkat(here(), name.c_str(), target, sizeof target); size > 0) {
      if (++links > most_links) return failed(ELOOP);
      rest = std::string(target, static_cast<std::size_t>(size)).append(last ? "" : "/").append(rest);
      continue;
    }
    // If the name has just become a link, this fails.
    Descriptor next(
        ::openat(here(), name.c_str(), (last ? flags : O_PATH | O_DIRECTORY | O_CLOEXEC) | O_NOFOLLOW));
    if (last || !next.is_open()) return next;
    entered.push_back(std::move(next));
  }
  return Descriptor(::openat(here(), ".", flags));
}

}  // namespace

Descriptor open_beneath(const Descriptor& folder, const std::string& path, int flags, Resolver resolver) {
  flags |= O_CLOEXEC;
  if (resolver == Resolver::Kernel) {
    open_how how{.flags = static_cast<std::uint64_t>(flags),
                 .resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS};
    Descriptor file(static_cast<int>(::syscall(SYS_openat2, folder.get(), path.c_str(), &how, sizeof how)));
    // `EAGAIN` says that something was renamed, anywhere, while it followed a `..`.
    if (file.is_open() || (errno != ENOSYS && errno != EPERM && errno != EAGAIN)) return file;
  }
  return walk(folder, path, flags);
}

}  // namespace toco::files
