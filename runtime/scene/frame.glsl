// What all of a scene's shaders share. It mirrors plan.h. Positions are relative to the camera.

// Bits of `Feature`. A software device runs both sides of every branch, so what is unused must be folded
// away.
layout(constant_id = 0) const uint features = 0;
const bool has_color_map = (features & 1u) != 0u;
const bool has_normal_map = (features & 2u) != 0u;
const bool has_metallic_roughness_map = (features & 4u) != 0u;
const bool has_emission_map = (features & 8u) != 0u;
const bool has_cutout = (features & 16u) != 0u;
const bool is_unlit = (features & 32u) != 0u;
const bool is_skinned = (features & 64u) != 0u;
const bool has_sun = (features & 128u) != 0u;
const bool has_shadows = (features & 256u) != 0u;
const bool has_fog = (features & 512u) != 0u;
const bool has_lamps = (features & 1024u) != 0u;
const bool maps_tones = (features & 2048u) != 0u;

struct Lamp {
  vec3 position;
  float range;  // 0 for a sun.
  vec3 light;
  float cone_scale;
  vec3 direction;
  float cone_offset;
};

struct Cascade {
  vec2 offset;  // With `scale`, from along the sun's axes to a map, from 0 to 1.
  float scale;
  float texel;  // In units of the scene.
};

layout(set = 1, binding = 0, std140) uniform Frame {
  vec3 origin;
  float near;
  vec3 right;
  float half_width;
  vec3 up;
  float half_height;
  vec3 ahead;
  float orthographic;
  vec4 to_depth;
  vec4 from_depth;

  vec3 eye;
  float exposure;
  vec2 pixel;  // The size of one, where the picture's is 1.
  float fog_start;
  int lamp_count;
  vec3 fog_color;
  float fog_density;
  vec3 sky_top;
  float sky_light;
  vec3 sky_horizon;
  float shadow_reach;
  vec3 sky_ground;
  float shadow_texel;  // Where a map's side is 1.
  vec3 to_sun;
  float shadow_maps;
  vec4 sun_light;
  vec4 sun_axes[3];  // The last gives a depth.
  Cascade cascades[2];
  Lamp lamps[8];
} frame;

// Within 0.002 of the exact curve.
vec3 to_linear(vec3 c) { return c * (c * (c * 0.305306 + 0.682171) + 0.012523); }

float distance_ahead(vec3 position) { return dot(position - frame.origin, frame.ahead); }

// The z and w of clip space.
vec2 clip_depth(float distance) { return frame.to_depth.xz * distance + frame.to_depth.yw; }

vec4 project(vec3 position) {
  vec3 p = position - frame.origin;
  return vec4(dot(p, frame.right) / frame.half_width, -dot(p, frame.up) / frame.half_height,
              clip_depth(dot(p, frame.ahead)));
}

// Not of length 1.
vec3 toward_camera(vec3 position) { return mix(frame.origin - position, -frame.ahead, frame.orthographic); }

// How much of a position's light gets through the fog.
float clearness(vec3 position) {
  return has_fog ? exp2(-frame.fog_density * max(length(position) - frame.fog_start, 0.0)) : 1.0;
}

// What a 16-bit float can add up without overflow. NaN becomes 0.
vec3 bounded(vec3 light) { return clamp(mix(light, vec3(0.0), isnan(light)), 0.0, 4096.0); }

vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }
