// Measuring sounds of 48,000 samples a second.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <span>
#include <vector>

namespace toco {

using Samples = std::vector<float>;

inline std::span<const float> between(const Samples& samples, double from, double to) {
  const auto index = [&](double seconds) {
    return std::min(static_cast<std::size_t>(std::lround(seconds * 48000)), samples.size());
  };
  return std::span(samples).subspan(index(from), index(to) - index(from));
}

/// The amplitude of one frequency, through a Hann window.
inline double strength(std::span<const float> samples, double hz) {
  constexpr double turn = 2 * std::numbers::pi;
  const auto size = static_cast<double>(samples.size());
  std::complex<double> sum;
  double i = 0;
  for (const float sample : samples) {
    sum += std::polar(1.0, turn * hz * i / 48000) * (sample * (1 - std::cos(turn * i / size)));
    ++i;
  }
  return 2 * std::abs(sum) / size;
}

/// What is left by a notch at that frequency, which weighs clicks and high harmonics most.
inline double impurity(std::span<const float> samples, double hz) {
  double power = 0;
  const double twice_cosine = 2 * std::cos(2 * std::numbers::pi * hz / 48000);
  for (std::size_t i = 2; i < samples.size(); ++i)
    power += std::pow(samples[i] - twice_cosine * samples[i - 1] + samples[i - 2], 2);
  return std::sqrt(2 * power / static_cast<double>(samples.size()));
}

inline float peak(std::span<const float> samples) {
  float most = 0;
  for (const float sample : samples) most = std::max(most, std::abs(sample));
  return most;
}

/// The largest difference between neighbours. A click is a large one.
inline float steepest(std::span<const float> samples) {
  float most = 0;
  for (std::size_t i = 1; i < samples.size(); ++i)
    most = std::max(most, std::abs(samples[i] - samples[i - 1]));
  return most;
}

}  // namespace toco
