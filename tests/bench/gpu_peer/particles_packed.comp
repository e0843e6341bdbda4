// Two vectors for each particle, updated in place.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "particles.glsl"

struct Packed { vec4 pos_life; vec3 vel; };
layout(binding = 0) restrict buffer State { Packed s[]; };

Particle load(uint i) {
  vec4 pos_life = s[i].pos_life;
  return Particle(pos_life.xyz, s[i].vel, pos_life.w);
}

void store(uint i, Particle p) {
  s[i].pos_life = vec4(p.pos, p.life);
  s[i].vel = p.vel;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < n) store(i, advance(i, load(i)));
}
