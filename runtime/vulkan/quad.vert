#version 450
#extension GL_GOOGLE_include_directive : require

// One instance for each `Quad` of draw_list.h, as a strip of four corners.

#define FLOW out
#include "quad.glsl"
#include "corner.glsl"

layout(constant_id = 0) const bool TEXTURED = false;

layout(location = 0) in vec4 in_box;     // centre, half size
layout(location = 1) in vec4 in_axes;
layout(location = 2) in vec4 in_mapping;
layout(location = 3) in uvec4 in_data;   // texels across and down, first word, colour
layout(location = 4) in uvec4 in_form;   // radius, outline, fill, gradient

void main() {
  box = in_box;
  form = vec4(uintBitsToFloat(in_form.xy), 1.0, 0.0);
  mapping = in_mapping;
  source = uvec3(in_data.z, in_form.zw);
  color = premultiplied(in_data.w);
  place_corner(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0, in_axes.xy, in_axes.zw);
  bounds = vec4(in_data.xy, 0.0, 0.0);
  if (TEXTURED) bounds = safe_bounds(vec4(in_data.xy & 0xffffu, in_data.xy >> 16), abs(mapping.zw) / form.z, form.w);
}
