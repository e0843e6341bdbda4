#version 450

layout(location = 0) flat in vec3 disc;
layout(location = 1) flat in vec4 color;

layout(location = 0) out vec4 result;

void main() {
  result = color * clamp(disc.z + 0.5 - distance(gl_FragCoord.xy, disc.xy), 0.0, 1.0);
}
