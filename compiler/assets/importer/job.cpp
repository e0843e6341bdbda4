#include "compiler/assets/importer/job.h"

#include <strings.h>

#include <algorithm>
#include <charconv>

#include "vm/text_file.h"

namespace toco::assets {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_warnings = 50;

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char* digits = text.data() + i + 1;
    unsigned char byte = 0;
    const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escaped ? static_cast<char>(byte) : text[i];
    if (escaped) i += 2;
  }
  return decoded;
}

// The first file of the folder whose name differs only in case, as it may on Windows and macOS.
std::optional<fs::path> in_any_case(const fs::path& path) {
  std::optional<fs::path> found;
  std::error_code ignored;
  for (const auto& entry :
       fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", ignored)) {
    const fs::path other = path.parent_path() / entry.path().filename();
    if (::strcasecmp(other.c_str(), path.c_str()) == 0 && (!found || other < *found)) found = other;
  }
  return found;
}

}  // namespace

Job::Job(fs::path file, Listener listener)
    : file_(std::move(file)), listener_(std::move(listener)), sources_{file_} {}

std::string Job::read(const fs::path& path) {
  std::string bytes = read_file(path);
  bytes_read_ += bytes.size();
  if (listener_.has_read) listener_.has_read(bytes_read_);
  return bytes;
}

bool Job::try_place(const fs::path& path) {
  if (sources_.insert(path).second && listener_.send) listener_.send(Reply::Source, path.string());
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::optional<fs::path> Job::find(std::string_view name) {
  for (std::string spelling : {percent_decoded(name), std::string(name)}) {
    std::ranges::replace(spelling, '\\', '/');
    const fs::path given = fs::path(spelling.c_str()).lexically_normal();
    if (!given.has_filename()) continue;
    const bool absolute = given.is_absolute() || spelling.find(":/") != std::string::npos;
    for (const fs::path& place :
         {absolute ? given.filename() : given, given.filename(), "textures" / given.filename()}) {
      fs::path path = file_.parent_path() / place;
      if (try_place(path)) return path;
      if (std::optional<fs::path> other = in_any_case(path); other && try_place(*other)) return other;
    }
  }
  return std::nullopt;
}

void Job::warn(const std::string& message) {
  if (warnings_.size() < max_warnings && warnings_.insert(message).second && listener_.send)
    listener_.send(Reply::Warning, "'" + file_.string() + "': " + message);
}

}  // namespace toco::assets
