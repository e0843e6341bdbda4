// The little vector arithmetic that importing needs, beyond vm/assets/pose.h.
#pragma once

#include <algorithm>
#include <cmath>

#include "vm/assets/model.h"

namespace toco::assets {

inline Float3 operator+(const Float3& a, const Float3& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Float3 operator-(const Float3& a, const Float3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Float3 operator*(const Float3& a, float k) { return {a[0] * k, a[1] * k, a[2] * k}; }
inline float dot(const Float3& a, const Float3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Float3 cross(const Float3& a, const Float3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline Float3 xyz(const Float4& a) { return {a[0], a[1], a[2]}; }

/// The vector at unit length, or all zeros if it has no direction.
template <std::size_t Size>
std::array<float, Size> unit(std::array<float, Size> vector) {
  double square = 0;
  for (const double part : vector) square += part * part;
  if (!std::isfinite(square) || square == 0) return {};
  for (float& part : vector) part = static_cast<float>(part / std::sqrt(square));
  return vector;
}

/// The quaternion at unit length, or no rotation if it has no direction.
inline Float4 unit_rotation(const Float4& rotation) {
  const Float4 scaled = unit(rotation);
  return scaled == Float4{} ? Float4{0, 0, 0, 1} : scaled;
}

/// From 0..1 to 0..255. NaN gives 0.
inline std::uint8_t to_byte(float amount) {
  return amount > 0 ? static_cast<std::uint8_t>(std::lround(std::min(amount, 1.0F) * 255)) : 0;
}

}  // namespace toco::assets
