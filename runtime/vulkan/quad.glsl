// What the vertex shaders of quads and stamps hand to their fragment shaders. Define FLOW as `out` or `in` first.

// `Quad::Fill` of draw_list.h.
const uint SOLID = 0, GLYPH = 1, IMAGE = 2, SHARP = 3, SMOOTH = 4;

// `Push` of draw_pipelines.h.
layout(push_constant) uniform Push { vec2 target_size; vec2 texture_size; float last_level; };

layout(location = 0) flat FLOW vec4 box;      // centre, half size
layout(location = 1) flat FLOW vec4 to_own;   // from pixels to its own axes, as a matrix
layout(location = 2) flat FLOW vec4 form;     // radius, outline, the sine between its axes, mip level
layout(location = 3) flat FLOW vec4 mapping;
layout(location = 4) flat FLOW vec4 bounds;   // of the texture's part, or a glyph's or image's size
layout(location = 5) flat FLOW uvec3 source;  // first word, fill, gradient
layout(location = 6) flat FLOW vec4 color;    // alpha is multiplied in

vec4 premultiplied(uint rgba) {
  vec4 plain = unpackUnorm4x8(rgba).wzyx;
  return vec4(plain.rgb * plain.a, plain.a);
}

// The middles of the first and last texel of a mip level that lie wholly in a part of the texture.
vec4 middles(vec4 part, float level) {
  vec4 scale = (max(floor(texture_size * exp2(-level) + 0.0001), 1.0) / texture_size).xyxy;
  vec4 texels = part * scale;
  return vec4(ceil(texels.xy - 0.01) + 0.5, floor(texels.zw + 0.01) - 0.5) / scale;
}

// Where a part of the texture may be sampled, so that no neighbour bleeds in, and at which mip level.
// `footprint` is how many texels a pixel spans.
vec4 safe_bounds(vec4 part, vec2 footprint, out float level) {
  vec2 levels = log2(max(footprint, 1.0));
  vec2 size = max(part.zw - part.xy, 1.0);
  float coarsest = part == vec4(0.0, 0.0, texture_size) ? last_level : floor(log2(min(size.x, size.y)) + 0.001);
  level = max((levels.x + levels.y) * 0.5, max(levels.x, levels.y) - 1.0);
  level = clamp(level - 0.25, 0.0, min(coarsest, last_level));
  vec4 inside = middles(part, ceil(level));
  if (level > 0.0 && any(greaterThan(inside.xy, inside.zw + 0.01))) {
    level = ceil(level) - 1.0;
    inside = middles(part, level);
  }
  return inside;
}
