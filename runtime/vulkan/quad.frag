#version 450

const uint SOLID = 0, GLYPH = 1, IMAGE = 2;

layout(set = 0, binding = 1, std430) readonly buffer Texels { uint words[]; };

layout(location = 0) flat in vec4 box;
layout(location = 1) flat in vec4 form;
layout(location = 2) flat in vec4 mapping;
layout(location = 3) flat in uvec4 source;
layout(location = 4) flat in vec4 color;

layout(location = 0) out vec4 result;

// How much of the pixel at p a rounded box around the origin covers. The overlap is exact along straight
// sides, so shapes thinner than a pixel fade rather than flicker; the distance rounds the corners.
float coverage(vec2 p, vec2 half_size, float radius) {
  vec2 overlap = clamp(min(p + 0.5, half_size) - max(p - 0.5, -half_size), 0.0, 1.0);
  float outside = length(max(abs(p) - half_size + radius, 0.0)) - radius;
  float rounded = radius > 0.5 ? clamp(0.5 - outside, 0.0, 1.0) : 1.0;
  return min(overlap.x * overlap.y, rounded);
}

// Alpha is multiplied in. A glyph is white, and clear beyond its edges; an image repeats its edges.
vec4 texel(ivec2 at) {
  ivec2 inside = clamp(at, ivec2(0), ivec2(source.xy) - 1);
  uint index = uint(inside.y) * source.x + uint(inside.x);
  uint word = words[source.z + (source.w == GLYPH ? index >> 2 : index)];
  if (source.w == GLYPH) return vec4(at == inside ? float(word >> (index & 3u) * 8u & 255u) / 255.0 : 0.0);
  vec4 plain = unpackUnorm4x8(word).wzyx;
  return vec4(plain.rgb * plain.a, plain.a);
}

// The average of the texels under a footprint of at most one texel, so that a magnified image has sharp
// cells with anti-aliased borders.
vec4 filtered(vec2 at, vec2 footprint) {
  vec2 border = round(at);
  vec2 weight = clamp((at - border) / footprint + 0.5, 0.0, 1.0);
  ivec2 high = ivec2(border);
  return mix(mix(texel(high - ivec2(1, 1)), texel(high - ivec2(0, 1)), weight.x),
             mix(texel(high - ivec2(1, 0)), texel(high), weight.x), weight.y);
}

void main() {
  vec2 offset = gl_FragCoord.xy - box.xy;
  vec2 p = vec2(dot(offset, form.xy), dot(offset, vec2(-form.y, form.x)));
  float radius = form.z;
  float outline = form.w;

  float covered = coverage(p, box.zw, radius);
  if (outline > 0.0) covered -= coverage(p, box.zw - outline, max(radius - outline, 0.0));
  result = color * max(covered, 0.0);
  if (source.w != SOLID) {
    vec2 footprint = source.w == GLYPH ? vec2(1.0) : clamp(abs(mapping.zw), 1e-6, 1.0);
    result *= filtered(mapping.xy + p * mapping.zw, footprint);
  }
}
