#include "compiler/build/library_runtime.h"

// library_runtime.S defines these.
#pragma GCC visibility push(hidden)
extern "C" const char toco_library_x64[], toco_library_arm64[], toco_library_end[];
#pragma GCC visibility pop

namespace toco::build {

std::string_view library_runtime(Processor processor) {
  if (processor == Processor::X64) return {&toco_library_x64[0], &toco_library_arm64[0]};
  return {&toco_library_arm64[0], &toco_library_end[0]};
}

}  // namespace toco::build
