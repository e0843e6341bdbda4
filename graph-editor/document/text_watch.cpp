#include "graph-editor/document/text_watch.h"

#include <fmt/core.h>

#include "vm/text_file.h"

namespace toco::editor::document {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// Longer than the grain of file times, so a version that has settled cannot share its stamp with the next.
constexpr auto doubt_text = 50ms;
constexpr auto doubt_no_text = 1000ms;

FileText read_text(const fs::path& file) {
  FileText read{.exists = true, .bytes = read_file(file)};
  read.text = decode_text(read.bytes);
  read.hash = store::hash_of(read.text);
  return read;
}

}  // namespace

std::string FileText::encode(std::string_view other) const {
  std::string encoded(bytes.starts_with(byte_order_mark) ? byte_order_mark : "");
  const std::size_t line_end = bytes.find('\n');
  const bool crlf = line_end != std::string::npos && line_end > 0 && bytes[line_end - 1] == '\r';
  for (const char byte : other) {
    if (byte == '\n' && crlf) encoded += '\r';
    encoded += byte;
  }
  return encoded;
}

const FileText* TextWatch::look(const fs::path& file, Patience patience) {
  const FileStamp stamp = stamp_of(file);
  Watched& watched = files_[file];
  if (stamp != watched.stamp) watched = {.stamp = stamp};
  if (watched.settled) return &watched.text;

  const auto doubt = stamp.size > 0 ? doubt_text : doubt_no_text;
  const bool settled = std::chrono::steady_clock::now() - watched.since >= doubt ||
                       (stamp.exists() && std::chrono::system_clock::now() - stamp.changed >= doubt);
  if (!settled && patience == Patience::Settled) return nullptr;
  if (std::error_code ignored; fs::is_other(file, ignored))
    throw Error(fmt::format("cannot edit '{}': it is a device or a pipe, not a file", file.string()));
  watched.text = stamp.exists() ? read_text(file) : FileText{};
  watched.settled = settled && stamp_of(file) == stamp;
  return watched.settled || patience == Patience::None ? &watched.text : nullptr;
}

fs::path write_beside(const fs::path& file, std::string_view label, std::string_view bytes) {
  for (int number = 1;; ++number) {
    fs::path copy = file;
    copy.replace_extension(number == 1 ? fmt::format(".{}.toco", label)
                                       : fmt::format(".{}-{}.toco", label, number));
    if (std::error_code ignored; fs::exists(fs::symlink_status(copy, ignored))) continue;
    replace_file(copy, bytes);
    return copy;
  }
}

}  // namespace toco::editor::document
