#include "vm/descriptor.h"

#include <unistd.h>

#include <cerrno>

namespace toco {

Descriptor::~Descriptor() {
  const int code = errno;
  if (number_ >= 0) ::close(number_);
  errno = code;
}

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace toco
