#include "tests/fuzz/target.h"

#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>

#include "vm/store/encoding.h"
#include "vm/text_file.h"

namespace toco::fuzz {

bool Target::run(std::string_view input) const {
  if (input.empty()) return false;
  try {
    entries[static_cast<unsigned char>(input.front()) % entries.size()].take(input.substr(1));
  } catch (const Error&) {
    return false;
  }
  return true;
}

std::vector<std::string> Target::seeds() const {
  std::vector<std::string> inputs;
  for (std::size_t entry = 0; entry < entries.size(); ++entry) {
    for (const std::string& seed : entries[entry].seeds()) inputs.push_back(static_cast<char>(entry) + seed);
  }
  return inputs;
}

std::vector<Target> targets() {
  return {{"text", text_entries()},          {"values", value_entries()},
          {"snapshots", snapshot_entries()}, {"recordings", recording_entries()},
          {"inputs", input_entries()},       {"models", model_entries()},
          {"packets", packet_entries()},     {"transfers", transfer_entries()}};
}

void require(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("it does not hold that " + promise);
}

std::string source_file(const std::filesystem::path& path) {
  return read_file(std::filesystem::path(TOCO_SOURCE_DIR) / path);
}

std::filesystem::path as_file(std::string_view bytes) {
  static const int descriptor = ::memfd_create("input", MFD_CLOEXEC);
  require(::ftruncate(descriptor, 0) == 0 &&
              ::pwrite(descriptor, bytes.data(), bytes.size(), 0) == static_cast<ssize_t>(bytes.size()),
          "a file in memory can be written");
  return "/proc/self/fd/" + std::to_string(descriptor);
}

std::string unsealed(const store::Value& value) {
  const std::size_t after = sizeof(store::Hash);
  const std::size_t before = store::to_stream({}).size() - 1 - after;
  const std::string stream = store::to_stream(value);
  return stream.substr(before, stream.size() - before - after);
}

store::Value from_unsealed(std::string_view bytes) {
  return store::decode_piece(bytes, 0, [](const store::Hash&, int) { return store::Value(); });
}

}  // namespace toco::fuzz
