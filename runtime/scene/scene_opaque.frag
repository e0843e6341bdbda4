#version 450
#extension GL_GOOGLE_include_directive : require
// Stores an opaque mesh's surface, as a surface function does.
#include "frame.glsl"
#include "texel.glsl"

layout(location = 0) out vec4 light;
layout(location = 1) out vec4 color_metallic;
layout(location = 2) out vec4 normal_roughness;

void main() {
  Texel t = material_texel();
  light = vec4(min(t.light, 4096.0), 1.0);
  color_metallic = vec4(t.color.rgb, t.metallic);
  normal_roughness = vec4(t.normal, t.roughness);
}
