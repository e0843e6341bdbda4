#version 450

// One instance for each `Quad` of draw_list.h, as a strip of four corners.

layout(push_constant) uniform Target { vec2 target_size; };

layout(location = 0) in vec4 in_box;     // centre, half size
layout(location = 1) in vec4 in_form;    // axis, radius, outline
layout(location = 2) in vec4 in_mapping;
layout(location = 3) in uvec4 in_data;   // texels across and down, first word, colour
layout(location = 4) in uint in_fill;

layout(location = 0) flat out vec4 box;
layout(location = 1) flat out vec4 form;
layout(location = 2) flat out vec4 mapping;
layout(location = 3) flat out uvec4 source;  // texels across and down, first word, fill
layout(location = 4) flat out vec4 color;    // alpha is multiplied in

void main() {
  box = in_box;
  form = in_form;
  mapping = in_mapping;
  source = uvec4(in_data.xyz, in_fill);
  vec4 plain = unpackUnorm4x8(in_data.w).wzyx;
  color = vec4(plain.rgb * plain.a, plain.a);

  // One pixel more on each side holds the anti-aliased edge.
  vec2 corner = (vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0) * (in_box.zw + 1.0);
  vec2 pixel = in_box.xy + corner.x * in_form.xy + corner.y * vec2(-in_form.y, in_form.x);
  gl_Position = vec4(pixel / target_size * 2.0 - 1.0, 0.0, 1.0);
}
