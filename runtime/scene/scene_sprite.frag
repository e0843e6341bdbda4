#version 450
#extension GL_GOOGLE_include_directive : require
// A sprite's image, or a soft disc.
#include "frame.glsl"

layout(set = 1, binding = 1) uniform sampler2D image;

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 tint;
layout(location = 2) flat in vec3 haze;

layout(location = 0) out vec4 color;

void main() {
  float inner = max(1.0 - dot(uv, uv), 0.0);
  vec4 texel = vec4(1.0, 1.0, 1.0, inner * inner);
  if (has_color_map) {
    texel = texture(image, uv);
    texel.rgb = to_linear(texel.rgb);
  }
  color = vec4(tint.rgb * texel.rgb + haze, tint.a) * texel.a;
}
