#version 450
#extension GL_GOOGLE_include_directive : require
// Antialiasing in the manner of Lottes's FXAA: it follows an edge to both of its ends, and blends across it by where
// this pixel is between them.
#include "cover.glsl"

layout(set = 1, binding = 1) uniform sampler2D picture;

// Opacity counts, so that a dark thing on nothing has an edge.
float brightness(vec2 uv) { return dot(textureLod(picture, uv, 0.0), vec4(0.3, 0.55, 0.15, 0.25)); }

void main() {
  vec2 uv = uv_step.xy;
  vec2 pixel = uv_step.zw;
  float middle = brightness(uv);
  vec2 before = vec2(brightness(uv - vec2(pixel.x, 0.0)), brightness(uv - vec2(0.0, pixel.y))) - middle;
  vec2 after = vec2(brightness(uv + vec2(pixel.x, 0.0)), brightness(uv + vec2(0.0, pixel.y))) - middle;
  vec2 high = max(max(before, after), 0.0);
  vec2 low = min(min(before, after), 0.0);
  float contrast = max(high.x, high.y) - min(low.x, low.y);

  // A tie is not left to rounding, which differs between devices.
  vec2 bend = abs(before + after);
  bool level = bend.y + 0.002 > bend.x;
  vec2 sides = level ? vec2(before.y, after.y) : vec2(before.x, after.x);
  bool first = abs(sides.x) + 0.002 > abs(sides.y);
  float jump = first ? sides.x : sides.y;
  vec2 across = (level ? vec2(0.0, pixel.y) : vec2(pixel.x, 0.0)) * (first ? -1.0 : 1.0);
  vec2 along = level ? vec2(pixel.x, 0.0) : vec2(0.0, pixel.y);

  vec2 reach = vec2(0.0);
  vec2 ends = vec2(0.0);
  vec2 open = vec2(contrast > 0.05 ? 1.0 : 0.0);
  float blend = open.x;
  for (int trip = 0; trip < 6; ++trip) {
    reach += open * (trip < 2 ? 1.0 : float(trip));
    ends = vec2(brightness(uv + across * 0.5 - along * reach.x), brightness(uv + across * 0.5 + along * reach.y)) -
           (middle + jump * 0.5);
    open *= step(abs(ends), vec2(abs(jump) * 0.25));
    if (open.x + open.y == 0.0) break;
  }
  float nearer = reach.x < reach.y ? ends.x : ends.y;
  float stair = nearer * jump > 0.0 ? 0.5 - min(reach.x, reach.y) / max(reach.x + reach.y, 1.0) : 0.0;
  float speck = smoothstep(0.0, 1.0, abs(dot(before + after, vec2(0.25))) / max(contrast, 0.05));
  color = textureLod(picture, uv + across * (blend * max(stair, speck * speck * 0.75)), 0.0);
}
