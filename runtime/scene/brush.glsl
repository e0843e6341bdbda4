// What a brush's vertex shader hands on. The first two are in the brush's own space, where its least half
// size is 1.

layout(location = 0) VARYING vec4 exit_distance;  // Where the ray leaves its box, and how far ahead that is.
layout(location = 1) VARYING vec4 ray_advance;    // The ray's direction, and how far ahead that vector goes.
layout(location = 2) flat VARYING vec4 core_glow;
layout(location = 3) flat VARYING vec4 corner_bevel_taper;  // And how near counts as a hit.
layout(location = 4) flat VARYING vec4 rotation;
layout(location = 5) flat VARYING vec4 scale_roughness;
layout(location = 6) flat VARYING vec4 color_metallic;

vec3 turn(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + v * q.w); }
