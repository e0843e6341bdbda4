#version 450
#extension GL_GOOGLE_include_directive : require

// Six vertices for each stamp: the two triangles of its quad.

#define FLOW out
#include "quad.glsl"
#include "corner.glsl"

layout(set = 0, binding = 1, std430) readonly buffer Words { uint words[]; };
layout(set = 0, binding = 2, std430) readonly buffer Columns { uint columns_of_stamps[]; };

#include "sheet.glsl"

uint column(uint k) { return columns_of_stamps[k * spacing + uint(gl_VertexIndex) / 6u]; }

void main() {
  float angle = uintBitsToFloat(column(0));
  vec2 at = uintBitsToFloat(uvec2(column(1), column(2)));
  int frame = int(column(4));
  vec2 size;
  vec4 part = part_of(clamp(frame, 0, max(frames - 1, 0)), size);
  size *= uintBitsToFloat(uvec2(column(5), column(6)));

  // Some GPUs' `sin` is good only near 0, and not exact even there.
  float near = angle - 6.2831853 * round(angle / 6.2831853);
  vec2 turn = angle == 0.0 ? vec2(1.0, 0.0) : vec2(cos(near), sin(near));
  mat2 to_pixels = mat2(steps.xy, steps.zw);
  mat2 sides = to_pixels * mat2(turn * size.x, vec2(-turn.y, turn.x) * size.y);
  vec2 lengths = vec2(length(sides[0]), length(sides[1]));

  box = vec4(origin + to_pixels * at + sides * (0.5 - anchor), lengths * 0.5);
  form = vec4(0.0);
  mapping = vec4((part.xy + part.zw) * 0.5, (part.zw - part.xy) / lengths);
  source = uvec3(0u, sheet_fill, 0u);
  color = premultiplied(column(3)) * premultiplied(tint);
  uint vertex = uint(gl_VertexIndex) % 6u;
  place_corner(vec2(0x32u >> vertex & 1u, 0x2cu >> vertex & 1u) * 2.0 - 1.0, sides[0] / lengths.x, sides[1] / lengths.y);
  bounds = safe_bounds(part, mapping.zw / form.z, form.w);

  // A NaN fails these too.
  bool seen = frame >= 0 && frame < frames && form.z > 1e-4 && all(lessThan(abs(box), vec4(1e9)));
  if (!seen) gl_Position = vec4(-2.0, -2.0, 0.0, 1.0);
}
