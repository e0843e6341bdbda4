// Traces the ray through this pixel to a brush.

#define VARYING in
#include "brush.glsl"

// The direction away from the brush, and the distance to it. The core is a rounded rectangle in x and z,
// drawn up through y while it shrinks by the taper; the surface is the bevel away from that.
vec4 field(vec3 p) {
  vec3 core = core_glow.xyz;
  float corner = corner_bevel_taper.x;
  float taper = corner_bevel_taper.z;

  vec2 past = abs(p.xz) - core.xz + corner;
  vec2 beyond = max(past, 0.0);
  float reach = length(beyond);
  vec2 outward = reach > 0.0 ? beyond / reach : past.x > past.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
  vec2 q = vec2(reach + min(max(past.x, past.y), 0.0) - corner, p.y + core.y);

  vec2 slope = vec2(-taper, 2.0 * core.y);
  vec2 to_side = q - slope * clamp(dot(q, slope) / max(dot(slope, slope), 1e-12), 0.0, 1.0);
  vec2 to_cap = p.y > 0.0 ? vec2(max(q.x + taper, 0.0), p.y - core.y) : vec2(max(q.x, 0.0), q.y);
  vec2 away = dot(to_side, to_side) < dot(to_cap, to_cap) ? to_side : to_cap;
  bool inside = abs(p.y) < core.y && q.x * slope.y < q.y * slope.x;
  float distance = max(length(away), 1e-9) * (inside ? -1.0 : 1.0);
  away /= distance;
  outward *= away.x * sign(p.xz);
  return vec4(outward.x, away.y, outward.y, distance - corner_bevel_taper.y);
}

// Sets the pixel's depth and gives the normal in the brush's space, or discards the pixel. The field is
// convex, so Newton's steps never pass the surface, and a ray along which it rises has missed. A few steps
// do, where sphere tracing takes dozens.
vec3 trace() {
  float norm = inversesqrt(dot(ray_advance.xyz, ray_advance.xyz));
  vec3 direction = ray_advance.xyz * norm;
  float advance = ray_advance.w * norm;
  vec3 slabs = (core_glow.xyz + corner_bevel_taper.y + exit_distance.xyz * sign(direction)) /
               max(abs(direction), 1e-9);
  float entry = -min(min(slabs.x, slabs.y), slabs.z);
  float nearest = (frame.near - exit_distance.w) / advance;
  float t = max(entry, nearest);

  vec4 here;
  bool missed = false;
  for (int trip = 0; trip < 12; ++trip) {
    here = field(exit_distance.xyz + direction * t);
    // From inside, as with a mesh, there is nothing to see.
    missed = t == nearest && here.w < 0.0;
    if (here.w < corner_bevel_taper.w) break;
    float closing = -dot(here.xyz, direction);
    t += here.w / max(closing, 1e-9);
    missed = !(t < 1e-2);
    if (missed) break;
  }
  vec2 depth = clip_depth(exit_distance.w + t * advance);
  if (missed || !(depth.x > 0.0)) discard;
  gl_FragDepth = min(depth.x / depth.y, 1.0);
  return here.xyz;
}
