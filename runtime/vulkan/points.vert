#version 450

// Three vertices for each point: a triangle around its disc.

layout(push_constant) uniform Target { vec2 target_size; };
// `PointsHeader` of draw_list.h.
layout(set = 0, binding = 0, std140) uniform Header { vec4 steps; vec2 origin; uint tint; uint spacing; uint glow; };
layout(set = 0, binding = 2, std430) readonly buffer Columns { uint words[]; };

layout(location = 0) flat out vec3 disc;   // centre and radius, in pixels
layout(location = 1) flat out vec4 color;  // alpha is multiplied in

// A smaller disc could fall between pixels, so it takes this size and is fainter.
const float SMALLEST = 0.6;
const float LARGEST = 65536.0;

void main() {
  uint i = uint(gl_VertexIndex) / 3u;
  uint corner = uint(gl_VertexIndex) - 3u * i;
  vec2 centre = origin + mat2(steps.xy, steps.zw) * uintBitsToFloat(uvec2(words[i], words[spacing + i]));
  float scale = sqrt(length(steps.xy) * length(steps.zw));
  float radius = uintBitsToFloat(words[3u * spacing + i]) * scale;
  vec4 plain = unpackUnorm4x8(words[2u * spacing + i]).wzyx * unpackUnorm4x8(tint).wzyx;

  disc = vec3(centre, clamp(radius, SMALLEST, LARGEST));
  float part = min(radius / SMALLEST, 1.0);
  color = vec4(plain.rgb, glow != 0u ? 0.0 : 1.0) * (plain.a * part * part);

  float reach = disc.z + 0.5;
  vec2 outward = corner == 0u ? vec2(0.0, -2.0) : vec2(corner == 1u ? 1.7320508 : -1.7320508, 1.0);
  // A NaN fails these too.
  bool seen = radius > 0.0 && !isinf(radius) && all(lessThan(abs(centre - target_size * 0.5), target_size * 0.5 + reach));
  gl_Position = vec4(seen ? (centre + outward * reach) / target_size * 2.0 - 1.0 : vec2(-2.0), 0.0, 1.0);
}
