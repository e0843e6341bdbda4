#pragma once

#include <cstdint>

namespace toco::embed {

/// Gives this thread the floats that the language defines, for as long as it lives. Engines often flush
/// subnormals to zero, and some round otherwise or trap. Threads that start meanwhile inherit the mode.
class StandardFloats {
 public:
  StandardFloats() : host_(get()) {
    if ((host_ & mode_bits) != standard) set(standard);
  }
  ~StandardFloats() {
    if ((host_ & mode_bits) != standard) set(host_);
  }
  StandardFloats(const StandardFloats&) = delete;
  StandardFloats& operator=(const StandardFloats&) = delete;

 private:
#ifdef __x86_64__
  using Mode = std::uint32_t;
  static constexpr Mode standard = 0x1f80;
  static constexpr Mode mode_bits = 0xffc0;  // The others record what has happened.
  static Mode get() {
    Mode mode = 0;
    asm volatile("stmxcsr %0" : "=m"(mode));
    return mode;
  }
  static void set(Mode mode) { asm volatile("ldmxcsr %0" : : "m"(mode) : "memory"); }
#else
  using Mode = std::uint64_t;
  static constexpr Mode standard = 0;
  static constexpr Mode mode_bits = ~Mode{0};
  static Mode get() {
    Mode mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void set(Mode mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif

  Mode host_;
};

}  // namespace toco::embed
