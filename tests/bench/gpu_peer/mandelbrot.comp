// workloads/mandelbrot.toco, in place.
#version 450

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(push_constant) uniform Given { int tick; };
layout(binding = 0) restrict buffer State { int image[]; };

void main() {
  uvec2 at = gl_GlobalInvocationID.xy;
  precise vec2 c = vec2(float(tick & 63) * 0.001 - 2.0, -1.25) + vec2(at) * (2.5 / 512.0);
  precise vec2 z = c;
  int steps = 0;
  for (; steps < 256; ++steps) {
    precise vec2 square = z * z;
    precise float length_squared = square.x + square.y;
    if (length_squared > 4.0) break;
    z = vec2(square.x - square.y, 2.0 * z.x * z.y) + c;
  }
  image[at.y * 512u + at.x] += steps;
}
