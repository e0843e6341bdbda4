#include "vm/text_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <optional>
#include <system_error>

#include "vm/descriptor.h"
#include "vm/error.h"

namespace toco {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const fs::path& path, int code) {
  const std::string cause =
      code == EISDIR ? "it is a folder, not a file" : std::generic_category().message(code);
  throw Error(fmt::format("cannot {} '{}': {}", verb, path.string(), cause));
}

enum class ByteOrder : std::uint8_t { Little, Big };

/// Text in our formats is mostly ASCII, which UTF-16 pads with zeros on one side. UTF-8 text has no zeros.
std::optional<ByteOrder> guess_utf16(std::string_view bytes) {
  const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 2048);
  std::size_t little = 0;
  std::size_t big = 0;
  for (std::size_t i = 0; i < units; ++i) {
    if (bytes[2 * i] != 0 && bytes[2 * i + 1] == 0) ++little;
    if (bytes[2 * i] == 0 && bytes[2 * i + 1] != 0) ++big;
  }
  if (bytes.size() % 2 != 0 || std::max(little, big) * 8 <= units) return std::nullopt;
  return little >= big ? ByteOrder::Little : ByteOrder::Big;
}

std::string from_utf16(std::string_view bytes, ByteOrder order) {
  constexpr std::int32_t replacement = 0xfffd;
  const std::size_t low = order == ByteOrder::Little ? 0 : 1;
  const auto unit = [&](std::size_t at) {
    return static_cast<std::uint8_t>(bytes[at + low]) | static_cast<std::uint8_t>(bytes[at + 1 - low]) << 8;
  };
  std::string text;
  text.reserve(bytes.size() / 2);
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    std::int32_t point = at + 1 < bytes.size() ? unit(at) : replacement;
    if ((point & 0xfc00) == 0xd800 && at + 3 < bytes.size() && (unit(at + 2) & 0xfc00) == 0xdc00) {
      at += 2;
      point = 0x10000 + ((point & 0x3ff) << 10) + (unit(at) & 0x3ff);
    } else if ((point & 0xf800) == 0xd800) {
      point = replacement;
    }
    utf8proc_uint8_t encoded[4];
    text.append(encoded, encoded + utf8proc_encode_char(point, encoded));
  }
  return text;
}

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) return std::string(bytes.substr(3));
  if (bytes.starts_with("\xff\xfe")) return from_utf16(bytes.substr(2), ByteOrder::Little);
  if (bytes.starts_with("\xfe\xff")) return from_utf16(bytes.substr(2), ByteOrder::Big);
  if (const std::optional<ByteOrder> order = guess_utf16(bytes)) return from_utf16(bytes, *order);
  return std::string(bytes);
}

/// Unlike `fs::canonical`, this also follows a link whose target does not exist yet.
fs::path follow_links(const fs::path& path) {
  fs::path target = path;
  for (int hops = 0; hops < 40; ++hops) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(target, not_a_link);
    if (not_a_link) return target;
    target = target.parent_path() / next;
  }
  fail("write", path, ELOOP);
}

/// Opens a new file in `folder` and sets `name` to its path. Unlike `mkstemp`, it obeys the umask.
int create_temporary(const fs::path& folder, mode_t mode, fs::path& name) {
  for (int attempt = 0;; ++attempt) {
    name = folder / fmt::format(".toco-{}-{}.tmp", ::getpid(), attempt);
    const int number = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (number >= 0 || errno != EEXIST) return number;
  }
}

bool copy_permissions(const Descriptor& file, const struct stat& old) {
  // Only root may give a file away, and some file systems have neither owners nor modes.
  [[maybe_unused]] const int ignored = ::fchown(file.get(), old.st_uid, old.st_gid);
  return ::fchmod(file.get(), old.st_mode & 07777) == 0 || errno == EPERM || errno == ENOTSUP;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file.is_open() || ::fstat(file.get(), &status) != 0) fail("read", path, errno);
  const auto check_size = [&](std::size_t size) {
    if (size <= max_file_bytes) return;
    throw Error(fmt::format("cannot read '{}': it is larger than the limit of {} GiB", path.string(),
                            max_file_bytes >> 30));
  };
  std::string bytes;
  if (S_ISREG(status.st_mode)) {
    check_size(status.st_size);
    bytes.reserve(status.st_size);
  }
  char buffer[1 << 16];
  while (const ssize_t count = ::read(file.get(), buffer, sizeof buffer)) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("read", path, errno);
    check_size(bytes.size() + count);
    bytes.append(buffer, count);
  }
  return bytes;
}

std::string decode_text(std::string_view bytes) {
  std::string text = to_utf8(bytes);
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
  return text;
}

std::string from_windows_1252_unless_utf8(std::string text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  utf8proc_ssize_t valid = 0;
  for (utf8proc_int32_t point = 0; valid < std::ssize(text);) {
    const utf8proc_ssize_t length = utf8proc_iterate(bytes + valid, std::ssize(text) - valid, &point);
    if (length < 0) break;
    valid += length;
  }
  if (valid == std::ssize(text)) return text;
  // Only these, from 0x80 on, are not their own code points.
  constexpr std::u16string_view specials = u"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
  static_assert(specials.size() == 32);
  std::string converted;
  for (const char c : text) {
    const auto byte = static_cast<std::uint8_t>(c);
    utf8proc_uint8_t encoded[4];
    converted.append(encoded,
                     encoded + utf8proc_encode_char(byte / 32 == 4 ? specials[byte % 32] : byte, encoded));
  }
  return converted;
}

void replace_file(const fs::path& path, std::string_view bytes) {
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    const Descriptor device(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!device.is_open() || !write_all(device, bytes)) fail("write", path, errno);
    return;
  }
  // Renaming would go around a file's write protection.
  if (exists && ::access(path.c_str(), W_OK) != 0) fail("write", path, errno);

  const fs::path target = follow_links(path);
  const fs::path folder = target.has_parent_path() ? target.parent_path() : fs::path(".");
  fs::path temporary;
  const Descriptor file(create_temporary(folder, exists ? 0600 : 0666, temporary));
  if (!file.is_open()) fail("write", path, errno);
  if (!write_all(file, bytes) || (exists && !copy_permissions(file, old)) || ::fsync(file.get()) != 0 ||
      ::rename(temporary.c_str(), target.c_str()) != 0) {
    const int code = errno;
    ::unlink(temporary.c_str());
    fail("write", path, code);
  }
  // The new bytes are in place by now, so a folder that cannot be synced is no failure.
  const Descriptor listing(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (listing.is_open()) ::fsync(listing.get());
}

}  // namespace toco
