#pragma once

#include <string>

#include "compiler/compile.h"

namespace toco::native {

/// The processor that code is made for.
struct Target {
  std::string triple;
  std::string cpu;
  std::string features;
  Simd simd =
      Simd::Sse2;  ///< Never `Native`. Processors other than x86-64 count as `Sse2`: 128 bits, no masks.

  [[nodiscard]] int vector_bytes() const { return simd == Simd::Avx512 ? 64 : simd == Simd::Avx2 ? 32 : 16; }
};

/// This machine's processor, held to `simd`.
/// @throws Error if it lacks those instructions.
Target host_target(Simd simd);

}  // namespace toco::native
