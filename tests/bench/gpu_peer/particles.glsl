// What the layouts of workloads/particles.toco share.
layout(local_size_x_id = 0) in;
layout(push_constant) uniform Given { int tick; };  // -1 makes the initial state.

const uint n = 1000000u;
const float dt = 1.0 / 60.0;
// -9.8 * dt in 32 bits. GLSL would fold that in 64.
const float fall = -0.163333341;

struct Particle { vec3 pos; vec3 vel; float life; };

float unit(uint seed) {
  uint a = seed * 747796405u + 2891336453u;
  uint b = ((a >> ((a >> 28) + 4u)) ^ a) * 277803737u;
  return float(((b >> 22) ^ b) >> 8) * (1.0 / 16777216.0);
}

Particle spawn(uint seed) {
  precise vec3 vel = vec3(unit(seed) * 4.0 - 2.0, unit(seed + 1u) * 8.0, unit(seed + 2u) * 4.0 - 2.0);
  return Particle(vec3(0, 1, 0), vel, unit(seed + 3u) * 3.0);
}

Particle fly(Particle p) {
  precise vec3 vel = vec3(p.vel.x, p.vel.y + fall, p.vel.z) * 0.999;
  precise vec3 pos = p.pos + vel * dt;
  if (pos.y < 0.0) {
    pos.y = -pos.y;
    vel.y *= -0.6;
  }
  return Particle(pos, vel, p.life - dt);
}

Particle advance(uint i, Particle p) {
  return tick < 0 || p.life <= 0.0 ? spawn(i * 4u + uint(max(tick, 0)) * 7919u) : fly(p);
}
