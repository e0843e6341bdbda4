#include "runtime/network/enet.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "vm/built_in_file.h"
#include "vm/error.h"

TOCO_BUILT_IN_FILE(unsigned char, toco_enet_library, TOCO_ENET_LIBRARY);

namespace toco::network {
namespace {

template <class Function>
Function* find(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

/// Null, with the cause in `problem`, on a system that forbids running code from memory or has no /proc.
void* open_carried_copy(std::string& problem) {
  const int file = memfd_create("libenet", MFD_CLOEXEC);
  const auto size = &toco_enet_library_end[0] - &toco_enet_library[0];
  void* library = nullptr;
  if (file < 0 || write(file, &toco_enet_library[0], static_cast<std::size_t>(size)) != size) {
    problem = std::strerror(errno);
  } else {
    library = dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) problem = dlerror();
  }
  // The loader knows a library by its path, so the number of a loaded one must not come to mean another file.
  if (library == nullptr && file >= 0) ::close(file);
  return library;
}

void* open_library() {
  std::string problem;
  void* library = open_carried_copy(problem);
  if (library == nullptr) library = dlopen("libenet.so.7", RTLD_NOW | RTLD_LOCAL);
  // Releases of one file name lay out their structs differently.
  if (library == nullptr ||
      find<decltype(enet_linked_version)>(library, "enet_linked_version")() != ENET_VERSION)
    throw Error("the built-in network library cannot be loaded (" + problem + "); install ENet " +
                std::to_string(ENET_VERSION_MAJOR) + "." + std::to_string(ENET_VERSION_MINOR) + "." +
                std::to_string(ENET_VERSION_PATCH) + " (libenet.so.7)");
  find<decltype(enet_initialize)>(library, "enet_initialize")();
  // The first call fills a table, which two threads must not do at once.
  find<decltype(enet_crc32)>(library, "enet_crc32")(nullptr, 0);
  return library;
}

}  // namespace

void* enet_symbol(const char* name) {
  static void* const library = open_library();
  return dlsym(library, name);
}

}  // namespace toco::network
