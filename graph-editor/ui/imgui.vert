#version 450

layout(push_constant) uniform Target { vec2 target_size; };

layout(location = 0) in vec2 in_pixel;
layout(location = 1) in vec2 in_uv;
layout(location = 2) in vec4 in_color;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main() {
  uv = in_uv;
  // A negative U marks a glyph that the atlas does not have yet.
  color = in_uv.x <= -1.0 ? vec4(0.0) : in_color;
  gl_Position = vec4(in_pixel / target_size * 2.0 - 1.0, 0.0, 1.0);
}
