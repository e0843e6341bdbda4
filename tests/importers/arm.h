// A triangle on two joints that waves, in both Inter-Quake formats.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "vm/assets/form.h"

namespace toco::assets {

inline const std::string arm_iqe = R"(# Inter-Quake Export
joint "the base" -1
  pq 0 0 0
joint tip 0
  pq 1 0 0  0 0 0 1  1 1 1
mesh arm
  material "pale skin"
vp 0 0 0
  vb 0 1
vp 2 0 0
  vb 1 0.5  # Weights need not sum to 1.
vp 0 0 1
  vb 0 1
fm 0 -1 1
animation wave
  framerate 1
frame
  pa 0 0 0
  pm 1 0 0  1 0 0  0 1 0  0 0 1
frame
  pq 0 0 0
  pa 1 0 0  0 -1.5707963 0
comment
frame
)";

inline std::string arm_iqm() {
  using Words = std::vector<std::uint32_t>;
  std::string file(124, '\0');
  const auto put = [&](const auto& records) {
    const auto offset = static_cast<std::uint32_t>(file.size());
    file += bytes_of(records);
    return offset;
  };
  const auto f = [](float number) { return std::bit_cast<std::uint32_t>(number); };
  const std::uint32_t one = f(1);
  const std::uint32_t step = f(std::sqrt(0.5F));
  const std::uint32_t text = put(std::string("\0wave\0\0\0", 8));
  const std::uint32_t mesh = put(Words{0, 0, 0, 3, 0, 1});
  const std::uint32_t arrays =
      put(Words{0, 0, 7, 3, put(Words{0, 0, 0, f(2), 0, 0, 0, 0, one}),  // Positions.
                4, 0, 1, 4, put(Words{0, 1, 0}),                         // Joints.
                5, 0, 1, 4, put(Words{255, 255, 255})});                 // Weights.
  const std::uint32_t triangle = put(Words{0, 2, 1});
  const std::uint32_t joints = put(Words{0, ~0U, 0, 0, 0, 0, 0, 0, one, one, one, one});
  put(Words{0, 0, one, 0, 0, 0, 0, 0, one, one, one, one});
  const std::uint32_t poses =
      put(Words{~0U, 0, 0, 0, 0, 0, 0, 0, one, one, one, one, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  put(Words{0, 1 << 4, one, 0, 0, 0, 0, 0, step, one, one, one, 0, 0, 0, 0, step | 1U << 31, 0, 0, 0, 0, 0});
  const std::uint32_t animation = put(Words{1, 0, 2, one, 0});
  const std::uint32_t frames = put(std::vector<std::uint16_t>{0, 1});
  const Words header = {2,         static_cast<std::uint32_t>(file.size()),
                        0,         8,
                        text,      1,
                        mesh,      3,
                        3,         arrays,
                        1,         triangle,
                        0,         2,
                        joints,    2,
                        poses,     1,
                        animation, 2,
                        1,         frames};
  return file.replace(0, 15, "INTERQUAKEMODEL").replace(16, 4 * header.size(), bytes_of(header));
}

}  // namespace toco::assets
