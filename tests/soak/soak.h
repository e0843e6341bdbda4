// What the soaks share: their length, their dice, and the watch that they keep on time and memory.
#pragma once

#include <gtest/gtest.h>
#include <sys/types.h>

#include <cstdint>
#include <iterator>
#include <random>
#include <vector>

#include "tests/runtime/process.h"

namespace toco::soak {

constexpr double mebibyte = 1 << 20;

/// Whether `TOCO_SOAK` is set, as `./dev soak` does. Without it runs are brief, and memory is not judged.
bool is_long();
/// `TOCO_SOAK` percent of `full`, or else `brief`.
int length(int full, int brief);

/// Random choices that follow `TOCO_SEED`, and are the same with every standard library.
class Dice {
 public:
  Dice();

  int below(int bound) { return static_cast<int>(engine_() % static_cast<unsigned>(bound)); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool one_in(int times) { return below(times) == 0; }
  template <class Range>
  const auto& pick(const Range& range) {
    return range[below(static_cast<int>(std::size(range)))];
  }

 private:
  std::mt19937 engine_;
};

/// While it lives, this process keeps its saves and settings in a temporary folder and plays sound to nobody.
/// SIGALRM ends the process if it hangs.
class Confinement {
 public:
  Confinement();
  ~Confinement();
  Confinement(const Confinement&) = delete;
  Confinement& operator=(const Confinement&) = delete;

  /// Call it after each piece of work. None may take five minutes.
  static void report_progress();

  Sandbox sandbox;
};

/// The bytes of a process that are in RAM, without the files that it maps.
double resident_bytes(pid_t process);
/// The bytes that this process has from `malloc` and has not freed.
double allocated_bytes();

/// How far the median of the last quarter of the samples is above that of the second. The first quarter is
/// for caches to fill.
double rise(std::vector<double> samples);
/// Prints the `rise` of these bytes, and in a long run fails if it is over `allowed`.
void expect_level(std::string_view what, const std::vector<double>& samples, double allowed);

}  // namespace toco::soak
