#version 450
#extension GL_GOOGLE_include_directive : require
// Lights the stored surfaces by the sky and the sun. Its alpha is how much of their own light gets through
// the fog.
#include "frame.glsl"
#include "cover.glsl"
#include "lighting.glsl"
#include "stored.glsl"
#include "sunlight.glsl"

void main() {
  Surface s = stored_surface();
  float clear = clearness(s.position);
  color = vec4(mix(frame.fog_color, bounded(daylight(s)), clear), clear);
}
