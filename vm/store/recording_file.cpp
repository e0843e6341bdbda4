#include "vm/store/recording_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "vm/store/compression.h"
#include "vm/text_file.h"

namespace toco::store {
namespace {

constexpr std::string_view magic = "\x89TOCOREC\r\n\x1a";
constexpr std::uint8_t version = 1;
constexpr std::size_t header_size = magic.size() + 1 + 1 + 8 + sizeof(Hash);
constexpr std::uint64_t largest_block = std::uint64_t{4} << 30;

Hash extend(const Hash& chain, std::string_view bytes) {
  return hash_of(std::string(view(chain)).append(view(hash_of(bytes))));
}

std::string header(bool finished, std::uint64_t length, const Hash& chain) {
  std::string bytes(magic);
  bytes += static_cast<char>(version);
  bytes += static_cast<char>(finished);
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(length >> shift);
  return bytes.append(view(extend(chain, bytes)));
}

std::string pack(const Value& block) {
  const std::string content = to_stream(block);
  if (content.size() > largest_block) throw Error("the state is too large to be recorded");
  // The takes of one block repeat their program, which with its library can have megabytes.
  return compress(content, {.level = 1, .far_matches = true});
}

Value unpack(std::string_view packed) {
  const std::optional<std::string> content = decompress(packed, largest_block);
  if (!content) throw Damaged("a block cannot be unpacked");
  return from_stream(*content);
}

std::string with_length(std::string_view packed) {
  std::string bytes;
  append_count(bytes, packed.size());
  return bytes.append(packed);
}

}  // namespace

RecordingFile::RecordingFile(const std::filesystem::path& path, const Value& first) : path_(path) {
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) {
    throw Error(fmt::format("cannot record to '{}': a recording needs a file, not a pipe or a device",
                            path.string()));
  }
  const std::string packed = pack(first);
  const std::string block = with_length(packed);
  length_ = header_size + block.size();
  chain_ = extend(chain_, packed);
  replace_file(path, header(false, length_, chain_) + block);
  descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail();
}

RecordingFile::~RecordingFile() { ::close(descriptor_); }

void RecordingFile::append(const Value& block, bool last) {
  const std::string packed = pack(block);
  const std::string bytes = with_length(packed);
  if (length_ + bytes.size() > max_file_bytes) {
    throw Error(fmt::format("cannot write '{}': a recording holds at most {} GiB", path_.string(),
                            max_file_bytes >> 30));
  }
  // The header may name the block only once that is on the disk.
  write_at(length_, bytes);
  length_ += bytes.size();
  chain_ = extend(chain_, packed);
  write_at(0, header(last, length_, chain_));
}

void RecordingFile::write_at(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail();
    bytes.remove_prefix(written);
    offset += written;
  }
  if (::fdatasync(descriptor_) != 0 && errno != EINVAL) fail();
}

void RecordingFile::fail() const {
  throw Error(fmt::format("cannot write '{}': {}", path_.string(), std::generic_category().message(errno)));
}

std::string whole_file(const Value& block) {
  const std::string packed = pack(block);
  const std::string bytes = with_length(packed);
  return header(true, header_size + bytes.size(), extend({}, packed)) + bytes;
}

bool is_recording(std::string_view bytes) { return bytes.starts_with(magic); }

std::vector<Value> read_blocks(std::string_view bytes) {
  if (bytes.empty()) throw Damaged("it is empty");
  if (!is_recording(bytes) && !magic.starts_with(bytes)) throw Damaged("it is not a Toco recording");
  if (bytes.size() < header_size) throw Damaged("it is cut short");
  Cursor cursor{bytes.substr(magic.size())};
  if (const unsigned found = cursor.take_byte(); found > version) {
    throw Error(
        fmt::format("it has format {}, and this Toco reads up to {}: use a newer Toco", found, version));
  }
  const bool finished = cursor.take_byte() != 0;
  std::uint64_t length = 0;
  for (int shift = 0; shift < 64; shift += 8) length |= std::uint64_t{cursor.take_byte()} << shift;
  if (length > bytes.size())
    throw Damaged(fmt::format("it is cut short, at {} of {} bytes", bytes.size(), length));
  if (length < header_size || (finished && length < bytes.size())) throw Damaged("it was altered");

  // Nothing is unpacked before all of it is known to be as it was written.
  std::vector<std::string_view> packed;
  Hash chain{};
  try {
    for (cursor.rest = bytes.substr(header_size, length - header_size); !cursor.rest.empty();)
      chain = extend(chain, packed.emplace_back(cursor.take(cursor.take_count())));
  } catch (const Damaged&) {
    throw Damaged("it was altered");
  }
  if (!bytes.starts_with(header(finished, length, chain))) throw Damaged("it was altered");

  std::vector<Value> blocks;
  blocks.reserve(packed.size());
  for (const std::string_view block : packed) blocks.push_back(unpack(block));
  return blocks;
}

}  // namespace toco::store
