#version 450
#extension GL_GOOGLE_include_directive : require
// Antialiasing in the manner of Lottes's FXAA: it follows an edge to both of its ends, and blends across it
// by where this pixel is between them.
#include "cover.glsl"

layout(set = 1, binding = 1) uniform sampler2D picture;

// Opacity counts, so that a dark thing on nothing has an edge.
float brightness(vec4 c) { return dot(c, vec4(0.3, 0.55, 0.15, 0.25)); }

float brightness_at(int x, int y) {
  ivec2 last = ivec2(1.0 / uv_step.zw - 0.5);
  return brightness(texelFetch(picture, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), last), 0));
}

void main() {
  vec2 pixel = uv_step.zw;
  color = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
  float middle = brightness(color);
  vec2 before = vec2(brightness_at(-1, 0), brightness_at(0, -1)) - middle;
  vec2 after = vec2(brightness_at(1, 0), brightness_at(0, 1)) - middle;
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

  float speck = smoothstep(0.0, 1.0, abs(dot(before + after, vec2(0.25))) / max(contrast, 0.05));

  // A software device runs one trip even where there is no edge, and filtering is its main cost. So each trip
  // reads once: backward along the edge, then forward, and last for the blend.
  int phase = contrast > 0.05 ? 0 : 3;
  float reach = 1.0;
  vec2 back = vec2(0.0);  // How far the end behind is, and how it differs from the edge.
  vec2 offset = across * 0.5 - along;
  while (phase < 3) {
    vec4 read = textureLod(picture, uv_step.xy + offset, 0.0);
    float change = brightness(read) - (middle + jump * 0.5);
    bool is_end = abs(change) > abs(jump) * 0.25 || reach > 11.0;
    if (phase == 2) color = read;
    if (phase == 0) back = vec2(reach, change);
    float nearer = back.x < reach ? back.y : change;
    float stair = nearer * jump > jump * jump * 0.25 ? 0.5 - min(back.x, reach) / (back.x + reach) : 0.0;
    phase += is_end || phase == 2 ? 1 : 0;
    reach = is_end ? 1.0 : ceil(reach * 1.5);
    offset = phase == 2 ? across * max(stair, speck * speck * 0.75)
                        : across * 0.5 + along * (phase == 0 ? -reach : reach);
  }
}
