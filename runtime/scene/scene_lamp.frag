#version 450
#extension GL_GOOGLE_include_directive : require
// Adds one lamp's light to the stored surfaces.
#include "frame.glsl"
#include "lighting.glsl"
#include "stored.glsl"

layout(location = 0) flat in mat3x4 lamp;

layout(location = 0) out vec4 color;

void main() {
  Surface s = stored_surface();
  vec3 light = lamp_light(s, Lamp(lamp[0].xyz, lamp[0].w, lamp[1].xyz, lamp[1].w, lamp[2].xyz, lamp[2].w));
  color = vec4(bounded(light) * clearness(s.position), 0.0);
}
