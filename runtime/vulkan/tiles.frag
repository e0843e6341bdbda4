#version 450
#extension GL_GOOGLE_include_directive : require

// A whole tile map is one quad, whose `mapping` counts cells. So it has no seams.

#include "fill.glsl"
#include "sheet.glsl"

// The bits of a cell, as in std.draw.
const uint FLIP_X = 1u << 28, FLIP_Y = 1u << 29, TRANSPOSE = 1u << 30;

// One cell's colour at the point of it that is nearest to `at`. `footprint` is how many cells a pixel spans.
vec4 tile(ivec2 place, vec2 at, vec2 footprint) {
  ivec2 inside = clamp(place, ivec2(0), ivec2(bounds.xy) - 1);
  uint word = cells[inside.y * int(bounds.x) + inside.x];
  int frame = int(word & ~(FLIP_X | FLIP_Y | TRANSPOSE));
  if (frame < 0 || frame >= frames) return vec4(0.0);

  vec2 within = clamp(at - vec2(inside), 0.0, 1.0);
  within = mix(within, 1.0 - within, bvec2(word & FLIP_X, word & FLIP_Y));
  if ((word & TRANSPOSE) != 0u) {
    within = within.yx;
    footprint = footprint.yx;
  }
  vec2 size;
  vec4 part = part_of(frame, size);
  footprint *= part.zw - part.xy;
  float level;
  vec4 safe = safe_bounds(part, footprint, level);
  return sampled(mix(part.xy, part.zw, within), sheet_fill == SMOOTH ? vec2(1.0) : footprint, safe, level);
}

void main() {
  vec2 p = own_position();
  vec2 at = mapping.xy + p * mapping.zw;
  vec2 footprint = abs(mapping.zw) / form.z;

  // Only a pixel on a border needs more than one cell.
  vec2 weight = share(at, footprint);
  ivec2 first = ivec2(greaterThan(weight, vec2(0.998)));
  ivec2 last = ivec2(greaterThan(weight, vec2(0.002)));
  weight = mix(weight, vec2(first), equal(first, last));
  vec4 sum = vec4(0.0);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      vec2 part = mix(1.0 - weight, weight, vec2(x, y));
      sum += tile(ivec2(round(at)) - 1 + ivec2(x, y), at, footprint) * (part.x * part.y);
    }
  }
  result = sum * color * coverage(p * form.z, box.zw * form.z, 0.0) * gradient();
}
