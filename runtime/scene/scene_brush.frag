#version 450
#extension GL_GOOGLE_include_directive : require
// Stores a brush's surface, as scene_opaque.frag does a mesh's.
#include "frame.glsl"
#include "trace.glsl"

layout(location = 0) out vec4 light;
layout(location = 1) out vec4 stored_color;
layout(location = 2) out vec4 normal_roughness;

void main() {
  normal_roughness = vec4(unit(turn(rotation, trace() / scale_roughness.xyz)), scale_roughness.w);
  light = vec4(to_linear(color_metallic.rgb) * core_glow.w, 1.0);
  stored_color = color_metallic;
}
