// Times, and what the benchmarks report of them.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <vector>

namespace toco {

template <class Work>
double milliseconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Of an even count, the higher of the two in the middle. There must be a sample.
inline double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

inline double percentile(std::vector<double> samples, std::size_t percent) {
  std::ranges::sort(samples);
  return samples[(samples.size() - 1) * percent / 100];
}

}  // namespace toco
