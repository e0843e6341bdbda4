#version 450
#extension GL_GOOGLE_include_directive : require

#include "fill.glsl"

layout(constant_id = 0) const bool TEXTURED = false;

// Alpha is multiplied in. A glyph is white, and clear beyond its edges; an image repeats its edges.
vec4 texel(ivec2 at) {
  ivec2 size = ivec2(bounds.xy);
  ivec2 inside = clamp(at, ivec2(0), size - 1);
  uint index = uint(inside.y * size.x + inside.x);
  uint word = cells[source.x + (source.y == GLYPH ? index >> 2 : index)];
  if (source.y == GLYPH) return vec4(at == inside ? float(word >> (index & 3u) * 8u & 255u) / 255.0 : 0.0);
  return premultiplied(word);
}

vec4 filtered(vec2 at, vec2 footprint) {
  vec2 weight = share(at, footprint);
  ivec2 high = ivec2(round(at));
  return mix(mix(texel(high - ivec2(1, 1)), texel(high - ivec2(0, 1)), weight.x),
             mix(texel(high - ivec2(1, 0)), texel(high), weight.x), weight.y);
}

void main() {
  vec2 p = own_position();
  float radius = form.x;
  float outline = form.y;
  float sine = form.z;

  float covered = coverage(p * sine, box.zw * sine, radius);
  if (outline > 0.0) covered -= coverage(p, box.zw - outline, max(radius - outline, 0.0));
  result = color * max(covered, 0.0) * gradient();
  if (source.y != SOLID) {
    vec2 at = mapping.xy + p * mapping.zw;
    vec2 footprint = source.y == GLYPH || source.y == SMOOTH ? vec2(1.0) : abs(mapping.zw) / sine;
    if (TEXTURED) {
      result *= sampled(at, footprint, bounds, form.w);
    } else {
      result *= filtered(at, footprint);
    }
  }
}
