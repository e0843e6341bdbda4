// A column for each number, updated in place.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "particles.glsl"

layout(binding = 0) restrict buffer State { float s[]; };

Particle load(uint i) {
  return Particle(vec3(s[i], s[n + i], s[2 * n + i]), vec3(s[3 * n + i], s[4 * n + i], s[5 * n + i]), s[6 * n + i]);
}

void store(uint i, Particle p) {
  s[i] = p.pos.x, s[n + i] = p.pos.y, s[2 * n + i] = p.pos.z;
  s[3 * n + i] = p.vel.x, s[4 * n + i] = p.vel.y, s[5 * n + i] = p.vel.z;
  s[6 * n + i] = p.life;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < n) store(i, advance(i, load(i)));
}
