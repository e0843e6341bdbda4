#version 450

layout(set = 0, binding = 0) uniform sampler2D image;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;

layout(location = 0) out vec4 result;

void main() {
  vec4 plain = color * textureLod(image, uv, 0.0);
  result = vec4(plain.rgb * plain.a, plain.a);
}
