// A column for each number, updated in place, four particles to an invocation.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "particles.glsl"

layout(binding = 0) restrict buffer State { vec4 s[]; };

const uint m = n / 4;

#define ADVANCE(k) { \
  Particle p = advance(4 * i + k, Particle(vec3(px[k], py[k], pz[k]), vec3(vx[k], vy[k], vz[k]), life[k])); \
  px[k] = p.pos.x, py[k] = p.pos.y, pz[k] = p.pos.z, vx[k] = p.vel.x, vy[k] = p.vel.y, vz[k] = p.vel.z, life[k] = p.life; \
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= m) return;
  vec4 px = s[i], py = s[m + i], pz = s[2 * m + i];
  vec4 vx = s[3 * m + i], vy = s[4 * m + i], vz = s[5 * m + i];
  vec4 life = s[6 * m + i];
  ADVANCE(0) ADVANCE(1) ADVANCE(2) ADVANCE(3)
  s[i] = px, s[m + i] = py, s[2 * m + i] = pz;
  s[3 * m + i] = vx, s[4 * m + i] = vy, s[5 * m + i] = vz;
  s[6 * m + i] = life;
}
