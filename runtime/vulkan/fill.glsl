// What the fragment shaders of quads and tiles share.

#define FLOW in
#include "quad.glsl"

layout(constant_id = 1) const bool GRADIENT = false;

layout(set = 0, binding = 1, std430) readonly buffer Words { uint words[]; };
layout(set = 0, binding = 2, std430) readonly buffer Cells { uint cells[]; };
layout(set = 1, binding = 0) uniform sampler2D image;

layout(location = 0) out vec4 result;

// This pixel, from the quad's centre and along its axes.
vec2 own_position() { return mat2(to_own.xy, to_own.zw) * (gl_FragCoord.xy - box.xy); }

// How much of the pixel at p a rounded box around the origin covers. The overlap is exact along straight
// sides, so shapes thinner than a pixel fade rather than flicker; the distance rounds the corners.
float coverage(vec2 p, vec2 half_size, float radius) {
  vec2 overlap = clamp(min(p + 0.5, half_size) - max(p - 0.5, -half_size), 0.0, 1.0);
  float outside = length(max(abs(p) - half_size + radius, 0.0)) - radius;
  float rounded = radius > 0.5 ? clamp(0.5 - outside, 0.0, 1.0) : 1.0;
  return min(overlap.x * overlap.y, rounded);
}

// How far from the texel before the nearest border to the one after it a pixel's average lies. With a footprint
// below one texel, a magnified image has sharp cells with anti-aliased borders.
vec2 share(vec2 at, vec2 footprint) { return clamp((at - round(at)) / clamp(footprint, 1e-6, 1.0) + 0.5, 0.0, 1.0); }

vec4 sampled(vec2 at, vec2 footprint, vec4 inside, float level) {
  return textureLod(image, clamp(round(at) + share(at, footprint) - 0.5, inside.xy, inside.zw) / texture_size, level);
}

float number(uint word) { return uintBitsToFloat(words[word]); }
vec2 pair(uint word) { return vec2(number(word), number(word + 1u)); }

// The colour of the quad's `GradientHeader` at this pixel.
vec4 gradient() {
  if (!GRADIENT) return vec4(1.0);
  uint header = source.z;
  vec2 p = mat2(pair(header), pair(header + 2u)) * gl_FragCoord.xy + pair(header + 4u);
  float t = words[header + 6u] != 0u ? length(p) : p.x;
  uint end = header + 8u + 2u * words[header + 7u];
  float from = number(header + 8u);
  vec4 mixed = premultiplied(words[header + 9u]);
  for (uint stop = header + 10u; stop < end && t > from; stop += 2u) {
    float to = number(stop);
    mixed = mix(mixed, premultiplied(words[stop + 1u]), clamp((t - from) / max(to - from, 1e-9), 0.0, 1.0));
    from = to;
  }
  // An ordered dither of less than one level hides the bands of a slow gradient.
  ivec2 pixel = ivec2(gl_FragCoord.xy) & 1;
  return vec4(mixed.rgb + (float(2 * (pixel.x ^ pixel.y) + pixel.y) - 1.5) / 1020.0 * mixed.a, mixed.a);
}
